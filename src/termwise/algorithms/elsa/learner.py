"""eLSA's batch algorithms: learn word weights w' from the error of a classifier on LSA features."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from termwise.algorithms.elsa.checks import (
    Diverged,
    as_matrix,
    check_penalty,
    check_rate,
    check_weights,
)
from termwise.algorithms.elsa.warm import WarmSolver
from termwise.algorithms.logistic import class_targets, sigmoid
from termwise.core.arrays import MatrixLike
from termwise.core.checks import check_count
from termwise.core.errors import InputError, unknown_choice

if TYPE_CHECKING:
    from termwise.algorithms.elsa.cold import ColdSolver

SOLVERS = ("warm", "gensim")


class Learner:
    """LSA and logistic regression on M diag(w'), with w' = 1 until the first `step`.

    M is a weighted documents × terms matrix and y holds class indices. Rows of `unlabelled` join
    the SVD only. With `shared_scale`, all words share one learned weight.

    The margins of new rows are `M_new @ coef + intercept`, with one column for two classes and
    one per class for more. `seconds` holds the CPU time spent so far, by stage.
    """

    def __init__(
        self,
        M: MatrixLike,
        y: ArrayLike,
        *,
        n_components: int = 200,
        C: float = 1.0,
        solver: str = "warm",
        seed: int = 0,
        shared_scale: bool = False,
        unlabelled: MatrixLike | None = None,
    ) -> None:
        check_count("n_components", n_components, 1)
        solver_class = _solver_class(solver)
        self.M = as_matrix("M", M)
        self.targets = _as_targets(y, self.M.shape[0])
        self.n_components = n_components
        self._shared_scale = shared_scale
        rows = self.M
        if unlabelled is not None:
            extra = as_matrix("unlabelled", unlabelled)
            if extra.shape[1] != rows.shape[1]:
                raise InputError(f"unlabelled has {extra.shape[1]} terms, M has {rows.shape[1]}")
            rows = sparse.vstack([rows, extra], format="csr")
        self.svd_rows = rows
        self._largest_entry = np.abs(rows.data).max(initial=1)

        self.word_weights = np.ones(rows.shape[1])
        self.seconds = {"svd": 0.0, "classifier": 0.0, "gradient": 0.0}
        with timed(self.seconds, "svd"):
            self._solver = solver_class(rows, self.targets, n_components, seed)
            self._solver.decompose(self.word_weights)
        self.refit_classifier(C)

    @property
    def coef(self) -> np.ndarray:
        """Return the terms × outputs coefficients of M's columns, word weights included."""
        return self.word_weights[:, None] * self._direction

    @property
    def singular_values(self) -> np.ndarray:
        """Return the top singular values of M diag(w'), one for each component."""
        return abs(self._scale) * self._solver.singular_values

    @property
    def gradient_norm(self) -> float:
        """Return the L2 norm of the gradient that the next step will follow."""
        return float(np.linalg.norm(self._gradient))

    def right_vectors(self) -> np.ndarray:
        """Return the terms × components right singular vectors, which each call forms anew."""
        return self._solver.right_vectors()

    def step(self, learning_rate: float, steps: int = 1) -> None:
        """Run one epoch: `steps` gradient steps on w', then a new SVD and a new classifier."""
        check_rate("learning_rate", learning_rate)
        check_count("steps", steps, 1)
        with timed(self.seconds, "gradient"):
            weights = self.word_weights
            for steps_done in range(steps):
                with np.errstate(over="ignore"):
                    gradient = self._gradient_at(weights) if steps_done else self._gradient
                    weights = weights - learning_rate * gradient
                check_weights(weights, self._largest_entry)
            self.word_weights = weights
        if not self._shared_scale:
            with timed(self.seconds, "svd"):
                self._solver.decompose(weights, tracking=True)
        self.refit_classifier(self.C)

    def refit_classifier(self, C: float) -> None:
        """Fit the classifier again on the present SVD. Later epochs keep this C."""
        check_penalty(C)
        self.C = C
        with timed(self.seconds, "classifier"):
            self._direction, self.intercept = self._solver.classify(C, self._scale)
        if not np.isfinite(self._direction).all():
            raise Diverged
        with timed(self.seconds, "gradient"):
            self._gradient = self._gradient_at(self.word_weights)

    @property
    def _scale(self) -> float:
        """Return the weight that all words share, or else 1.

        It only scales the features, and leaves the singular vectors as they are.
        """
        return float(self.word_weights[0]) if self._shared_scale else 1.0

    def _gradient_at(self, weights: np.ndarray) -> np.ndarray:
        """Return the error's derivative by each weight, or by the one weight that all share."""
        gradient = weight_gradient(self.M, self.targets, weights, self._direction, self.intercept)
        return gradient.sum(keepdims=True) if self._shared_scale else gradient


def weight_gradient(
    M: sparse.csr_array,
    targets: np.ndarray,
    weights: np.ndarray,
    direction: np.ndarray,
    intercept: np.ndarray,
) -> np.ndarray:
    """Return dE/dw', a number per term, for the error E = sum((p - targets)^2) / 2.

    M is documents × terms and `targets` is documents × outputs. The probabilities are p = sigmoid(M
    diag(weights) direction + intercept). As in the thesis, `direction` (terms × outputs) is held
    constant, although the SVD and the classifier behind it depend on the weights.
    """
    p = sigmoid(M @ (weights[:, None] * direction) + intercept)
    return np.sum(direction * (M.T @ ((p - targets) * p * (1 - p))), axis=1)


@contextmanager
def timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    """Add the CPU time of the `with` block to `seconds[stage]`."""
    start = time.process_time()
    yield
    seconds[stage] += time.process_time() - start


def _solver_class(name: str) -> "type[WarmSolver | ColdSolver]":
    if name not in SOLVERS:
        raise InputError(unknown_choice("solver", name, SOLVERS))
    if name == "warm":
        return WarmSolver
    from termwise.algorithms.elsa.cold import ColdSolver  # brings in gensim

    return ColdSolver


def _as_targets(y: ArrayLike, n_documents: int) -> np.ndarray:
    """Check the class indices y, and return them as documents × outputs targets of 0 and 1."""
    y = np.asarray(y)
    if y.shape != (n_documents,) or y.dtype.kind not in "biu" or (y < 0).any():
        raise InputError(f"y must hold one class index (0, 1, ...) for each of {n_documents} rows")
    if len(np.unique(y)) < 2:
        raise InputError("eLSA needs documents of at least two classes, but got only one class")
    return class_targets(y, int(y.max()) + 1)
