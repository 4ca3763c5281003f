"""What the contest asks of a method."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from termwise.text.corpus import Corpus

Setting = Mapping[str, Any]
# From documents to their class indices.
Predictor = Callable[[Corpus], np.ndarray]


@dataclass(frozen=True, eq=False)
class Training:
    """All that a fit may see. It never holds a test document."""

    corpus: Corpus  # `terms` covers the whole dataset, so some occur in none of these documents
    seed: int
    vectors: np.ndarray | None = None  # one pretrained row per term; zeros where there is none


@dataclass(frozen=True)
class Contender:
    """Validation data picks one setting from `grid`, and a fresh fit with it is tested once.

    `prepare` does the work that all settings share, and returns the function that fits one.
    """

    grid: Sequence[Setting]
    prepare: Callable[[Training], Callable[[Setting], Predictor]]
