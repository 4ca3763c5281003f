"""eLSA's stochastic algorithm: one document at a time, on an incrementally updated SVD."""

import numpy as np
from scipy import sparse

from termwise.algorithms.elsa.checks import Diverged, check_rate, check_weights
from termwise.algorithms.elsa.eigen import significant_eigenpairs
from termwise.algorithms.elsa.learner import Learner, timed, weight_gradient
from termwise.algorithms.logistic import sigmoid
from termwise.core.checks import check_count
from termwise.core.errors import InputError


class StochasticLearner:
    """Takes over from an untrained `Learner`, has its attributes, and is driven by `train` too.

    An epoch visits the documents in a fresh random order. Each is added to the SVD, on top of its
    earlier copies; then its squared error moves the classifier (by `classifier_rate`) and w'.
    The SVD takes `batch_size` documents at once, and 1 is the thesis's algorithm to the letter.
    The solver and the unlabelled documents of `start` act on the first SVD only.
    """

    def __init__(
        self, start: Learner, *, seed: int = 0, classifier_rate: float = 0.01, batch_size: int = 64
    ) -> None:
        check_rate("classifier_rate", classifier_rate)
        check_count("batch_size", batch_size, 1)
        self._M, self._targets = start.M, start.targets
        self._largest_entry = np.abs(start.M.data).max(initial=1)
        self._n_components, self._batch_size = start.n_components, batch_size
        self._classifier_rate = classifier_rate
        self._rng = np.random.default_rng(seed)
        self.word_weights, self.intercept = start.word_weights, start.intercept
        self.seconds = dict(start.seconds)
        with timed(self.seconds, "svd"):
            # Updates take U's orthonormality on trust, so make it exact.
            basis = np.linalg.qr(start.right_vectors())[0]
            features = start.svd_rows @ basis
            values, rotation = significant_eigenpairs(features.T @ features)
            self._right_vectors, self.singular_values = basis @ rotation, np.sqrt(values)
            self._theta = self._right_vectors.T @ start.coef

    @property
    def coef(self) -> np.ndarray:
        return self.word_weights[:, None] * (self._right_vectors @ self._theta)

    @property
    def gradient_norm(self) -> float:
        """Of the whole training part's gradient, which training itself never forms."""
        direction = self._right_vectors @ self._theta
        gradient = weight_gradient(
            self._M, self._targets, self.word_weights, direction, self.intercept
        )
        return float(np.linalg.norm(gradient))

    def step(self, learning_rate: float, steps: int = 1) -> None:
        """One pass over the documents."""
        check_rate("learning_rate", learning_rate)
        if steps != 1:
            raise InputError(f"the stochastic algorithm takes one step per document, not {steps}")
        self.word_weights, self.intercept = self.word_weights.copy(), self.intercept.copy()
        order = self._rng.permutation(self._M.shape[0])
        for start in range(0, len(order), self._batch_size):
            batch = order[start : start + self._batch_size]
            with timed(self.seconds, "svd"):
                self._fold_in(batch)
            with np.errstate(over="ignore", invalid="ignore"):
                for document in batch:
                    self._learn_from(document, learning_rate)
            check_weights(self.word_weights, self._largest_entry)
            if not np.isfinite(self._theta).all():
                raise Diverged

    def _fold_in(self, batch: np.ndarray) -> None:
        rows = self._M[batch]
        rows.data *= self.word_weights[rows.indices]
        direction = self._right_vectors @ self._theta
        self._right_vectors, self.singular_values = add_rows(
            self._right_vectors, self.singular_values, rows, self._n_components
        )
        # The signs and order of the new vectors are arbitrary; the classifier must follow them.
        self._theta = self._right_vectors.T @ direction

    def _learn_from(self, document: int, learning_rate: float) -> None:
        entries = slice(*self._M.indptr[document : document + 2])
        words, values = self._M.indices[entries], self._M.data[entries]
        vectors = self._right_vectors[words]
        features = (values * self.word_weights[words]) @ vectors
        with timed(self.seconds, "classifier"):
            change = self._classifier_rate * self._error_slope(features, document)
            self._theta -= np.outer(features, change)
            self.intercept -= change
        with timed(self.seconds, "gradient"):
            pull = vectors @ (self._theta @ self._error_slope(features, document))
            self.word_weights[words] -= learning_rate * values * pull

    def _error_slope(self, features: np.ndarray, document: int) -> np.ndarray:
        """The derivative of one document's squared error by its margins."""
        p = sigmoid(features @ self._theta + self.intercept)
        return (p - self._targets[document]) * p * (1 - p)


def add_rows(
    right_vectors: np.ndarray, singular_values: np.ndarray, rows: sparse.csr_array, rank: int
) -> tuple[np.ndarray, np.ndarray]:
    """Brand's update: the top right singular vectors and values once `rows` are appended.

    The old matrix acts as diag(s) U'. Stacked on the rows, that has a small Gram matrix, whose
    eigenvectors mix the old vectors and the rows into the new vectors.
    """
    old = len(singular_values)
    cross = rows @ right_vectors * singular_values
    gram = np.block([[np.diag(singular_values**2), cross.T], [cross, (rows @ rows.T).toarray()]])
    values, vectors = significant_eigenpairs(gram)
    new_values = np.sqrt(values[:rank])
    mixing = vectors[:, :rank] / new_values
    new_vectors = right_vectors @ (singular_values[:, None] * mixing[:old])
    words = np.unique(rows.indices)
    new_vectors[words] += rows[:, words].T @ mixing[old:]
    return new_vectors, new_values
