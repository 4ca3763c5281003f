"""What passes between `fit` and a method."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy import sparse

from termwise.algorithms.weighting.schemes import Weighting
from termwise.models.scorer import Scorer
from termwise.models.weighted_scorer import Classifier

Settings = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Part:
    """Some documents of the corpus, weighted."""

    rows: np.ndarray
    X: sparse.csr_matrix
    y: np.ndarray


@dataclass(frozen=True)
class Trial:
    """How one setting did on the validation rows. The loss settles ties."""

    settings: Settings
    accuracy: float
    loss: float = 0.0


@dataclass(frozen=True, eq=False)
class Fitted:
    scorer: Scorer
    settings: Settings
    strengths: Callable[[], Iterator[np.ndarray]]  # for each class, how telling each term is


class Method(Protocol):
    """One that works on a weighted bag of words. `weighted_trainer.py` lists them."""

    trials: int  # how many `search` yields
    default: Settings  # for data too small to hold any out

    def restrict(self, weighting: Weighting) -> Weighting:
        """Set the weight of each term that the method cannot use to zero."""

    def search(self, train: Part, valid: Part) -> Iterator[Trial]: ...

    def fit(self, train: Part, settings: Settings) -> Classifier: ...
