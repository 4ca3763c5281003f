"""The linear classifiers that wordsum mixes. Each, with its features, is called a view."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import linalg, sparse

from termwise.algorithms.wordsum.problems import Folds, Problems, smooth_idf
from termwise.algorithms.wordsum.svm import fit_svms
from termwise.core.arrays import Matrix

WORD_C = 2.0
PIECE_C = 0.5
CAUTIOUS_C = 0.2
# Added to the scatter matrix, in units of one document's scatter.
_SHRINKAGE = 5.0

# Columns × problems, and an intercept for each problem.
Fitted = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class View:
    """A linear classifier and its features: `fit` learns weights for `X`, texts × columns.

    Without a `basis`, those columns are the words and pairs. With one, they are derived from the
    words alone, and a word's weight is its row of the basis times the columns' weights.
    """

    X: Matrix
    fit: Callable[[Matrix, Problems], Fitted]
    basis: Matrix | None = None


def document_frequency(X: sparse.csr_array) -> np.ndarray:
    """Return the number of rows that have an entry in each column."""
    return np.bincount(X.indices, minlength=X.shape[1])


def naive_bayes(X: sparse.csr_array, problems: Problems) -> Fitted:
    """Return naive Bayes' log ratios as the weights, with intercepts of 0."""
    return problems.ratios(X), np.zeros(len(problems.folds))


def guided_svm(
    X: sparse.csr_array, problems: Problems, C: float = WORD_C, class_ratios: bool = True
) -> Fitted:
    """Return the weights and intercepts of an SVM for each problem.

    A feature's weight is penalized less, the rarer it is and the more it leans to one side.
    """
    variances = problems.idf(X)
    variances *= problems.ratios(X) if class_ratios else variances
    np.abs(variances, out=variances)
    seed, passes = problems.training.seed, problems.training.passes
    return fit_svms(X, problems.positive, problems.weights, variances, C, seed, passes)


def discriminant(X: np.ndarray, problems: Problems, shrinkage: float = _SHRINKAGE) -> Fitted:
    """Return Fisher's linear discriminant of dense rows, shrunk towards the nearest class mean."""
    training = problems.training
    folds = range(training.weights.shape[1])
    solve = partial(_discriminant, X, training, shrinkage)
    fitted = training.once(id(X), lambda: np.stack([solve(fold) for fold in folds], axis=1))
    by_problem = fitted[:, problems.folds, problems.outputs]
    return by_problem[:-1], by_problem[-1]


def _discriminant(X: np.ndarray, training: Folds, shrinkage: float, fold: int) -> np.ndarray:
    """Return one fold's discriminant, as (columns, then the intercept) × outputs."""
    corpus = training.corpus
    weights = training.weights[:, fold]
    classes = len(corpus.classes)
    rows = float(weights.sum())
    if corpus.label_sets is None:
        members = sparse.csr_array((weights, (corpus.labels, range(len(X)))), (classes, len(X)))
    else:
        members = sparse.csr_array(corpus.label_sets.T) * weights
    sizes = members.sum(axis=1).clip(1e-9)
    centre = weights @ X / rows
    centred = X - centre
    offsets = (members @ centred).T / sizes
    if corpus.label_sets is None:
        centred -= offsets.T[corpus.labels]
    else:
        # Labels overlap, so each is set against the rest under the scatter of all.
        offsets *= rows / (rows - sizes).clip(1e-9)
    centred *= np.sqrt(weights)[:, None]
    scatter = (centred.T @ centred).astype(np.float64)
    floor = 1e-3 * np.mean((offsets.T + centre) ** 2)
    ridge = shrinkage * np.trace(scatter) / rows + floor or 1.0
    coef = rows * linalg.solve(scatter + ridge * np.eye(len(scatter)), offsets, assume_a="pos")
    intercept = -np.sum((centre[:, None] + offsets / 2) * coef, axis=0)
    by_class = np.vstack([coef, intercept])
    has_single_output = len(corpus.outputs) < classes
    return (np.diff(by_class) if has_single_output else by_class).astype(np.float32)


def vector_view(words: sparse.csr_array, vectors: np.ndarray) -> View:
    """Return the view of a text as the sum of its words' unit vectors, each times its idf."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    scales = smooth_idf(document_frequency(words), words.shape[0]) / np.where(lengths, lengths, 1)
    basis = np.multiply(vectors, scales[:, None], out=np.empty(vectors.shape, np.float32))
    return View(words @ basis, discriminant, basis)
