"""A training as two-class problems: each output against the rest, in each fold and on all rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.wordsum.svm import frequencies, lanes
from termwise.core.simd import LANES
from termwise.text.corpus import Corpus

_SMOOTHING = 2.0


@dataclass(frozen=True, eq=False)
class Folds:
    """`weights` is texts × folds, with 0 for a text that a fold is not fitted on."""

    corpus: Corpus
    weights: np.ndarray
    seed: int
    passes: int
    _kept: dict[Any, Any] = field(default_factory=dict)

    def once(self, key: Any, make: Any) -> Any:
        """Work that all problems share."""
        return self._kept[key] if key in self._kept else self._kept.setdefault(key, make())

    def frequencies(self, X: sparse.csr_array) -> np.ndarray:
        """Columns × folds."""

        def count() -> np.ndarray:
            padded, folds = lanes(len(self.weights)), self.weights.shape[1]
            padded[:, :folds] = self.weights
            return frequencies(X, padded)[:, :folds].copy()

        return self.once(id(X), count)

    def blocks(self) -> Iterator["Problems"]:
        """A class's folds stay together, as the same rows lie near their margins."""
        outputs, folds = np.indices((len(self.corpus.outputs), self.weights.shape[1]))
        for start in range(0, folds.size, LANES):
            own = np.arange(start, start + LANES).clip(max=folds.size - 1)
            yield Problems(self, outputs.flat[own], folds.flat[own], folds.size - start)


@dataclass(frozen=True, eq=False)
class Problems:
    """`LANES` of them, each with its output and fold. Those from `count` on only fill the block."""

    training: Folds
    outputs: np.ndarray
    folds: np.ndarray
    count: int
    _ratios: dict[int, np.ndarray] = field(default_factory=dict)

    @cached_property
    def positive(self) -> np.ndarray:
        corpus = self.training.corpus
        return np.ascontiguousarray(corpus.has(corpus.outputs[self.outputs]))

    @cached_property
    def weights(self) -> np.ndarray:
        return self.training.weights.take(self.folds, axis=1)

    def forget(self) -> None:
        """Free the large arrays, as a thread pool holds all blocks to the end."""
        self._ratios.clear()
        for name in ("positive", "weights"):
            vars(self).pop(name, None)

    def idf(self, X: sparse.csr_array) -> np.ndarray:
        def of_folds() -> np.ndarray:
            return smooth_idf(self.training.frequencies(X), self.training.weights.sum(axis=0))

        return self.training.once(("idf", id(X)), of_folds).take(self.folds, axis=1)

    def ratios(self, X: sparse.csr_array) -> np.ndarray:
        """Naive Bayes log ratios of each column, class against rest.

        The pseudo-counts follow the classes' sizes, so no rare word leans to a small class.
        """
        if id(X) not in self._ratios:
            own, sizes = self.weights * self.positive, np.diff(X.indptr).astype(np.float32)
            share = (sizes @ own + 1) / (sizes @ self.weights + 2)
            inside = frequencies(X, own)
            outside = self.training.frequencies(X).take(self.folds, axis=1)
            outside -= inside
            # Rounding can leave a share of 1, or a count below 0.
            outside.clip(0, out=outside)
            outside /= (1 - share).clip(1e-6)
            inside /= share
            inside += _SMOOTHING
            outside += _SMOOTHING
            inside /= outside
            self._ratios[id(X)] = np.log(inside, out=inside)
        return self._ratios[id(X)]


def smooth_idf(frequency: np.ndarray, texts: Any) -> np.ndarray:
    return 1 + np.log(np.float32(1 + texts) / (1 + frequency).astype(np.float32))
