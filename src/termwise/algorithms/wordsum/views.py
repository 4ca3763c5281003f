"""The linear classifiers that wordsum mixes. Each, with its features, is called a view."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg, sparse

from termwise.algorithms.wordsum.svm import fit_svm
from termwise.core.threads import run_each

_SMOOTHING = 1.0
WORD_C = 2.0
PIECE_C = 0.5
# Added to the scatter matrix, in units of one document's scatter.
_SHRINKAGE = 5.0


@dataclass(frozen=True, eq=False)
class Sample:
    """The training rows of one fit. `labels` covers all rows, and every class is among these."""

    rows: np.ndarray
    labels: np.ndarray
    seed: int
    threads: int

    @cached_property
    def members(self) -> list[np.ndarray]:
        own = self.labels[self.rows]
        return [self.rows[own == label] for label in range(self.labels.max() + 1)]

    @property
    def outputs(self) -> range:
        """The classes that get a weight: with two, the second stands for both."""
        return range(1 if len(self.members) == 2 else 0, len(self.members))


# Columns × outputs, and one intercept per output.
Fitted = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class View:
    """`fit` learns weights for the columns of `X`, which has a row per text.

    Without a `basis`, those columns are the words and pairs. With one, they are derived from the
    words alone, and a word's weight is its row of the basis times the columns' weights.
    """

    X: Any
    fit: Callable[[Any, Sample], Fitted]
    basis: Any = None


def smooth_idf(frequency: np.ndarray, texts: int) -> np.ndarray:
    return 1 + np.log(np.float32(1 + texts) / (1 + frequency).astype(np.float32))


def document_frequency(X: sparse.csr_array) -> np.ndarray:
    return np.bincount(X.indices, minlength=X.shape[1])


def class_ratios(X: sparse.csr_array, sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    """Outputs × columns of naive Bayes log ratios, class against rest, and each column's df.

    The pseudo-counts follow the classes' sizes, so a rare word leans to no class for being small.
    """
    counts = np.empty((len(sample.members), X.shape[1]), np.float32)
    for label, rows in enumerate(sample.members):
        counts[label] = document_frequency(X[rows])
    total, sizes = counts.sum(axis=0), counts.sum(axis=1, dtype=float) + 1
    for label in sample.outputs:
        share = float(sizes[label] / sizes.sum())
        inside, outside = counts[label] / share, (total - counts[label]) / (1 - share)
        counts[label] = np.log((inside + 2 * _SMOOTHING) / (outside + 2 * _SMOOTHING))
    return counts[sample.outputs.start :], total


def naive_bayes(X: sparse.csr_array, sample: Sample) -> Fitted:
    ratios, _ = class_ratios(X, sample)
    return ratios.T, np.zeros(len(ratios))


def guided_svm(X: sparse.csr_array, sample: Sample, C: float = WORD_C) -> Fitted:
    """A feature's weight is penalized less, the rarer it is and the more it leans to one side."""
    ratios, frequency = class_ratios(X, sample)
    variances = np.abs(ratios, out=ratios)
    variances *= smooth_idf(frequency, len(sample.rows))
    return one_against_rest(X, sample, variances, C)


def piece_svm(X: sparse.csr_array, sample: Sample) -> Fitted:
    return guided_svm(X, sample, PIECE_C)


def one_against_rest(
    X: sparse.csr_array, sample: Sample, variances: np.ndarray, C: float
) -> Fitted:
    """`variances` is outputs × columns. The weights overwrite it, which halves the memory."""
    labels = sample.labels[sample.rows]

    def fit_one(output: int) -> float:
        positive = labels == sample.outputs[output]
        variances[output], intercept = fit_svm(
            X, sample.rows, positive, variances[output], C, sample.seed
        )
        return intercept

    return variances.T, np.array(run_each(fit_one, range(len(variances)), sample.threads))


def discriminant(X: np.ndarray, sample: Sample) -> Fitted:
    """Fisher's linear discriminant of dense rows, shrunk towards the nearest class mean."""
    means = np.stack([X[rows].mean(axis=0) for rows in sample.members])
    centred = X[sample.rows] - means[sample.labels[sample.rows]]
    scatter = (centred.T @ centred).astype(np.float64)
    ridge = _SHRINKAGE * np.trace(scatter) / len(centred) + 1e-3 * np.mean(means**2) or 1.0
    centre = X[sample.rows].mean(axis=0)
    offsets = (means - centre).T
    coef = len(centred) * linalg.solve(
        scatter + ridge * np.eye(len(scatter)), offsets, assume_a="pos"
    )
    intercept = -np.sum((centre[:, None] + offsets / 2) * coef, axis=0)
    if len(sample.outputs) == 1:
        coef, intercept = np.diff(coef), np.diff(intercept)
    return coef.astype(np.float32), intercept


def vector_view(words: sparse.csr_array, vectors: np.ndarray) -> View:
    """A text as the sum of its words' unit vectors, each times the word's idf."""
    lengths = np.linalg.norm(vectors.astype(np.float64), axis=1)
    scales = smooth_idf(document_frequency(words), words.shape[0]) / np.where(lengths, lengths, 1)
    basis = np.multiply(vectors, scales[:, None], out=np.empty(vectors.shape, np.float32))
    return View(words @ basis, discriminant, basis)
