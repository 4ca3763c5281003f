"""The settings of CBOW training and their defaults. Planning imports them, so no numba is here."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from termwise.core.errors import InputError, unknown_choice

_MOST = {"dimensions": 100_000, "window": 10**9, "negative": 10_000, "threads": 1024}


@dataclass(frozen=True)
class CbowSettings:
    """The checked keywords of `train_cbow`. The defaults are the soft cosine paper's."""

    dimensions: int = 200  # the length of a vector
    window: int = 10  # the largest distance between a word and its context
    negative: int = 24  # noise words drawn for each word
    epochs: int = 10
    min_count: int = 5  # rarer words are dropped
    bits: int = 32  # or 1, to quantize during training
    threads: int = 1
    seed: int = 0
    subsample: float = 1e-4  # words above about this relative frequency are thinned out
    learning_rate: float = 0.05  # of the first step

    def __post_init__(self) -> None:
        for name in ("dimensions", "window", "negative", "epochs", "min_count", "threads", "seed"):
            value = getattr(self, name)
            least = 0 if name == "seed" else 1
            if not isinstance(value, Integral) or int(value) < least:
                raise InputError(f"{name} must be an integer of at least {least}, not {value!r}")
            if int(value) > _MOST.get(name, math.inf):
                raise InputError(f"{name} must be at most {_MOST[name]:,}, not {value!r}")
            # NumPy's narrow integers would overflow in the sizes that the kernel trusts.
            object.__setattr__(self, name, int(value))
        if self.bits not in (1, 32):
            raise InputError(unknown_choice("number of bits", self.bits, (1, 32)))
        if not (isinstance(self.subsample, Real) and 0 <= self.subsample < 1):
            raise InputError(f"subsample must be at least 0 and below 1, not {self.subsample!r}")
        if not (isinstance(self.learning_rate, Real) and 0 < self.learning_rate < 1e38):
            raise InputError(
                f"learning_rate must be positive and below 1e38, not {self.learning_rate!r}"
            )
