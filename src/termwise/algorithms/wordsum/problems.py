"""A training as two-class problems: each output against the rest, in each fold and on all rows."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from termwise.algorithms.wordsum.svm import frequencies, lanes
from termwise.core.simd import LANES, aligned_empty
from termwise.text.corpus import Corpus

_SMOOTHING = 2.0


@dataclass(frozen=True, eq=False)
class Folds:
    """The texts of a training, and how much each counts in each fold.

    `weights` is texts × folds, with 0 for a text that a fold is not fitted on.
    """

    corpus: Corpus
    weights: np.ndarray
    seed: int
    passes: int
    _kept: dict[Hashable, np.ndarray] = field(default_factory=dict)

    def once(self, key: Hashable, make: Callable[[], np.ndarray]) -> np.ndarray:
        """Return what `make` gives, and keep it under this key for all other problems."""
        return self._kept[key] if key in self._kept else self._kept.setdefault(key, make())

    def frequencies(self, X: sparse.csr_array) -> np.ndarray:
        """Return the summed weights of the texts that hold each column, as columns × folds."""

        def count() -> np.ndarray:
            texts, folds = self.weights.shape
            padded = lanes(texts)
            padded[:, :folds] = self.weights
            return frequencies(X, padded)[:, :folds].copy()

        return self.once(id(X), count)

    def blocks(self) -> Iterator["Problems"]:
        """Yield all problems, `LANES` at a time.

        A class's folds stay together, as the same rows lie near their margins.
        """
        outputs, folds = np.indices((len(self.corpus.outputs), self.weights.shape[1]))
        for start in range(0, folds.size, LANES):
            block = np.arange(start, start + LANES).clip(max=folds.size - 1)
            yield Problems(self, outputs.flat[block], folds.flat[block], folds.size - start)


@dataclass(frozen=True, eq=False)
class Problems:
    """`LANES` problems, each with its output and fold. Those from `count` on only fill up."""

    training: Folds
    outputs: np.ndarray
    folds: np.ndarray
    count: int
    _ratios: dict[int, np.ndarray] = field(default_factory=dict)

    @cached_property
    def positive(self) -> np.ndarray:
        """Return whether each text has each problem's class, as texts × problems."""
        corpus = self.training.corpus
        return np.ascontiguousarray(corpus.has(corpus.outputs[self.outputs]))

    @cached_property
    def weights(self) -> np.ndarray:
        """Return how much each text counts in each problem, as texts × problems."""
        return self.training.weights.take(self.folds, axis=1)

    def forget(self) -> None:
        """Free the large arrays, as a thread pool holds all blocks to the end."""
        self._ratios.clear()
        for name in ("positive", "weights"):
            vars(self).pop(name, None)

    def idf(self, X: sparse.csr_array) -> np.ndarray:
        """Return each column's idf among each problem's texts, as a new columns × problems."""

        def of_folds() -> np.ndarray:
            return smooth_idf(self.training.frequencies(X), self.training.weights.sum(axis=0))

        by_fold = self.training.once(("idf", id(X)), of_folds)
        # The solver reads rows at random, and an aligned one is a single cache line. In its usual
        # mode, `take` would fill a buffer first.
        by_problem = aligned_empty((len(by_fold), LANES), np.float32)
        return by_fold.take(self.folds, axis=1, out=by_problem, mode="clip")

    def ratios(self, X: sparse.csr_array) -> np.ndarray:
        """Return naive Bayes' log ratios of class against rest, as columns × problems.

        The pseudo-counts follow the classes' sizes, so no rare word leans to a small class.
        """
        if id(X) not in self._ratios:
            class_weights = self.weights * self.positive
            sizes = np.diff(X.indptr).astype(np.float32)
            share = (sizes @ class_weights + 1) / (sizes @ self.weights + 2)
            inside = frequencies(X, class_weights)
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


def smooth_idf(frequency: np.ndarray, texts: int | np.ndarray) -> np.ndarray:
    """Return 1 + log((1 + texts) / (1 + frequency)), in single precision."""
    return 1 + np.log(np.asarray(1 + texts, np.float32) / (1 + frequency).astype(np.float32))
