"""eLSA's batch algorithms: learn word weights w' from the error of a classifier on LSA features."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse

from termwise.elsa.logistic import class_targets, sigmoid
from termwise.elsa.warm import WarmSolver
from termwise.errors import InputError, unknown_choice

SOLVERS = ("warm", "gensim")
# Past this, products with a weighted entry overflow float32 (ours) or stall liblinear.
_LARGEST_ENTRY = 1e15


class Diverged(ArithmeticError):
    """The weights or features overflowed. `train` leaves the finished epochs in `history`."""

    def __init__(self, message: str = "eLSA diverged: try a smaller learning rate") -> None:
        super().__init__(message)
        self.history: list[dict[str, float]] = []


class Learner:
    """LSA and logistic regression on M diag(w'), with w' = 1 until the first `step`.

    M is a weighted documents x terms matrix and y holds class indices. Rows of `unlabelled` join
    the SVD only. With `shared_scale`, all words share one learned weight.

    The margins of new rows are `M_new @ coef + intercept`, with one column for two classes and
    one per class for more. `seconds` holds the CPU time spent so far, by stage.
    """

    def __init__(
        self,
        M: Any,
        y: Any,
        *,
        n_components: int = 200,
        C: float = 1.0,
        solver: str = "warm",
        seed: int = 0,
        shared_scale: bool = False,
        unlabelled: Any = None,
    ) -> None:
        check_count("n_components", n_components, 1)
        solver_class = _solver_class(solver)
        self._M = _as_matrix(M)
        self._targets = _as_targets(y, self._M.shape[0])
        self._shared_scale = shared_scale
        rows = self._M
        if unlabelled is not None:
            extra = _as_matrix(unlabelled)
            if extra.shape[1] != rows.shape[1]:
                raise InputError(f"unlabelled has {extra.shape[1]} terms, M has {rows.shape[1]}")
            rows = sparse.vstack([rows, extra], format="csr")
        self._largest_entry = np.abs(rows.data).max(initial=1)

        self.word_weights = np.ones(rows.shape[1])
        self.seconds = {"svd": 0.0, "classifier": 0.0, "gradient": 0.0}
        with timed(self.seconds, "svd"):
            self._solver = solver_class(rows, self._targets, n_components, seed)
            self._solver.decompose(self.word_weights)
        self.refit_classifier(C)

    @property
    def coef(self) -> np.ndarray:
        """Terms x outputs: w' o U theta."""
        return self.word_weights[:, None] * self._direction

    @property
    def singular_values(self) -> np.ndarray:
        return abs(self._scale) * self._solver.singular_values

    @property
    def gradient_norm(self) -> float:
        """Of the gradient at the present weights, which the next step will follow."""
        return float(np.linalg.norm(self._gradient))

    def right_vectors(self) -> np.ndarray:
        """U, terms x components. Training never needs it, so it is formed on each call."""
        return self._solver.right_vectors()

    def step(self, learning_rate: float, steps: int = 1) -> None:
        """One epoch: `steps` gradient steps on w', then a new SVD and a new classifier."""
        check_rate("learning_rate", learning_rate)
        check_count("steps", steps, 1)
        with timed(self.seconds, "gradient"):
            weights = self.word_weights
            for done in range(steps):
                with np.errstate(over="ignore"):
                    gradient = self._gradient_at(weights) if done else self._gradient
                    weights = weights - learning_rate * gradient
                check_weights(weights, self._largest_entry)
            self.word_weights = weights
        if not self._shared_scale:
            with timed(self.seconds, "svd"):
                self._solver.decompose(weights)
        self.refit_classifier(self.C)

    def refit_classifier(self, C: float) -> None:
        """Fit the classifier again on the present SVD. Later epochs keep this C."""
        if not 0 < C < np.inf:
            raise InputError(f"C must be positive and finite, not {C!r}")
        self.C = C
        with timed(self.seconds, "classifier"):
            self._direction, self.intercept = self._solver.classify(C, self._scale)
        if not np.isfinite(self._direction).all():
            raise Diverged
        with timed(self.seconds, "gradient"):
            self._gradient = self._gradient_at(self.word_weights)

    @property
    def _scale(self) -> float:
        """A weight that all words share leaves the singular vectors as they are."""
        return float(self.word_weights[0]) if self._shared_scale else 1.0

    def _gradient_at(self, weights: np.ndarray) -> np.ndarray:
        gradient = weight_gradient(self._M, self._targets, weights, self._direction, self.intercept)
        return gradient.sum(keepdims=True) if self._shared_scale else gradient


def weight_gradient(
    M: sparse.csr_matrix,
    targets: np.ndarray,
    weights: np.ndarray,
    direction: np.ndarray,
    intercept: np.ndarray,
) -> np.ndarray:
    """dE/dw' for E = sum((p - targets)^2) / 2, with `direction` = U theta held constant."""
    p = sigmoid(M @ (weights[:, None] * direction) + intercept)
    return np.sum(direction * (M.T @ ((p - targets) * p * (1 - p))), axis=1)


def check_weights(weights: np.ndarray, largest_entry: float) -> None:
    if not np.abs(weights).max() <= _LARGEST_ENTRY / largest_entry:
        raise Diverged


def check_count(name: str, value: Any, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")


def check_rate(name: str, value: float) -> None:
    if not 0 <= value < np.inf:
        raise InputError(f"{name} must be finite and at least 0, not {value!r}")


@contextmanager
def timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    start = time.process_time()
    yield
    seconds[stage] += time.process_time() - start


def _solver_class(name: str) -> Any:
    if name not in SOLVERS:
        raise InputError(unknown_choice("solver", name, SOLVERS))
    if name == "warm":
        return WarmSolver
    from termwise.elsa.cold import ColdSolver  # brings in gensim and scikit-learn

    return ColdSolver


def _as_matrix(M: Any) -> sparse.csr_matrix:
    matrix = sparse.csr_matrix(M, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if not matrix.shape[1]:
        raise InputError("the weighted matrix has no terms")
    if not np.abs(matrix.data).max(initial=0) <= _LARGEST_ENTRY:
        raise InputError(f"the weighted matrix holds NaN or a value beyond {_LARGEST_ENTRY:g}")
    return matrix


def _as_targets(y: Any, n_documents: int) -> np.ndarray:
    y = np.asarray(y)
    if y.shape != (n_documents,) or y.dtype.kind not in "biu" or (y < 0).any():
        raise InputError(f"y must hold one class index (0, 1, ...) for each of {n_documents} rows")
    if len(np.unique(y)) < 2:
        raise InputError("eLSA needs documents of at least two classes, but got only one class")
    return class_targets(y, int(y.max()) + 1)
