"""The thesis's classifier: logistic regression with liblinear's objective, by Newton's method.

Each output minimises (|coef|^2 + intercept^2) / 2 + C * (the summed log loss). Two classes have one
output, and more classes have one each, against the rest. A document's margin is its log odds, x @
coef + intercept. `theta` is an output's coefficients, followed by its intercept.
"""

from typing import Protocol

import numpy as np
from scipy import sparse

from termwise.algorithms.elsa.checks import NotConverged, check_penalty
from termwise.core.arrays import MatrixLike
from termwise.core.checks import checked_csr
from termwise.core.errors import InputError

_MAX_NEWTON_STEPS = 200
_MAX_CG_STEPS = 250
# Conjugate gradients (CG) stop once the residual has shrunk by this factor.
_CG_REDUCTION = 0.1
# With a guess at the inverse Hessian the start is near the minimum, and rougher steps do.
_GUIDED_CG_REDUCTION = 0.3


class _Multiplies(Protocol):
    def __matmul__(self, vector: np.ndarray, /) -> np.ndarray: ...


class LinearMap(_Multiplies, Protocol):
    """A documents × features matrix, of which only `X @ v` and `X.T @ v` are needed."""

    @property
    def T(self) -> _Multiplies:
        """Return the transposed matrix."""


def class_targets(y: np.ndarray, n_classes: int) -> np.ndarray:
    """Return documents × outputs targets of 0 and 1 for the class indices y.

    Two classes have one output, which is 1 for class 1. More classes have one output each.
    """
    outputs = [1] if n_classes <= 2 else np.arange(n_classes)
    return np.equal.outer(y, outputs).astype(np.float64)


def predict_classes(margins: np.ndarray) -> np.ndarray:
    """Return each document's class index, from documents × outputs margins."""
    if margins.shape[1] == 1:
        return (margins[:, 0] > 0).astype(np.intp)
    return margins.argmax(axis=1)


def sigmoid(margins: np.ndarray) -> np.ndarray:
    """Return the probabilities 1 / (1 + exp(-margins))."""
    # Several times faster than scipy.special.expit, which is not vectorized.
    return 0.5 + 0.5 * np.tanh(0.5 * margins)


def fit_logistic(X: MatrixLike, y: np.ndarray, C: float = 1.0) -> tuple[np.ndarray, np.ndarray]:
    """Return `coef` (features × outputs) and `intercept` (outputs), fitted to class indices y.

    X is documents × features, sparse or dense. The margins are `X @ coef + intercept`.
    """
    return fit_targets(X, class_targets(y, int(np.max(y)) + 1), C)


def fit_targets(X: MatrixLike, targets: np.ndarray, C: float) -> tuple[np.ndarray, np.ndarray]:
    """Return `coef` (features × outputs) and `intercept` (outputs), fitted to 0/1 `targets`.

    X is documents × features, sparse or dense, and `targets` is documents × outputs.
    """
    check_penalty(C)
    if sparse.issparse(X):
        features = checked_csr("X", X).astype(np.float64, copy=False)
        squared_norms = features.multiply(features).sum(axis=0)
    else:
        features = np.asarray(X, dtype=np.float64)
        squared_norms = np.einsum("ij,ij->j", features, features)
    if not np.isfinite(squared_norms).all():
        raise InputError("the features hold a value that is infinite, NaN or too large to square")
    thetas = [
        minimize_log_loss(features, target, C, squared_norms, tolerance=1e-11)
        for target in targets.T
    ]
    stacked = np.column_stack(thetas)
    return stacked[:-1], stacked[-1]


def minimize_log_loss(
    X: LinearMap,
    target: np.ndarray,
    C: float,
    squared_norms: np.ndarray,
    *,
    tolerance: float,
    start: np.ndarray | None = None,
    inverse: np.ndarray | None = None,
) -> np.ndarray:
    """Return the coefficients of one output, followed by its intercept.

    X is documents × features, and `target` is 0 or 1 for each document. Newton's method stops once
    the estimated distance to the minimum is `tolerance` times the objective. It begins at `start`
    if that is better than all zeros.

    The `squared_norms` of X's columns precondition the steps, and `inverse` does so further. It
    guesses the inverse Hessian, with rows and columns scaled so that this would be the identity
    if X's columns were orthogonal and all documents had the same curvature.
    """
    problem = _Problem(X, target, C, inverse)
    squared_norms = np.append(squared_norms, len(target))  # the intercept's column of ones
    theta = np.zeros(len(squared_norms))
    margins = np.zeros(len(target))
    objective = C * len(target) * np.log(2)
    if start is not None:
        start_margins = problem.margins(start)
        start_objective = problem.objective(start, start_margins)
        if start_objective < objective:
            theta, margins, objective = start, start_margins, start_objective

    for _ in range(_MAX_NEWTON_STEPS):
        p = sigmoid(margins)
        gradient = theta + problem.pull_back(C * (p - target))
        curvature = C * p * (1 - p)
        # The Hessian's diagonal, if every document had the mean curvature.
        diagonal = 1 + curvature.mean() * squared_norms
        if gradient @ problem.precondition(gradient, diagonal) <= tolerance * objective:
            return theta
        step, margin_step = problem.newton_step(gradient, curvature, diagonal)
        # Halve the step until the objective falls by enough (Armijo's rule).
        for length in 0.5 ** np.arange(40):
            trial_theta = theta + length * step
            trial_margins = margins + length * margin_step
            trial_objective = problem.objective(trial_theta, trial_margins)
            if trial_objective < objective + 1e-4 * length * (gradient @ step):
                break
        else:
            return theta  # rounding hides any further gain
        theta, margins, objective = trial_theta, trial_margins, trial_objective
    raise NotConverged(f"logistic regression did not converge at C = {C:g}; try a smaller C")


class _Problem:
    """The objective and its derivatives, with the intercept as a last column of ones."""

    def __init__(
        self, X: LinearMap, target: np.ndarray, C: float, inverse: np.ndarray | None
    ) -> None:
        self.X = X
        self.transposed = X.T
        self.wrong_side = 1 - 2 * target  # the sign of a margin that misclassifies the document
        self.C = C
        self.inverse = inverse

    def precondition(self, residual: np.ndarray, diagonal: np.ndarray) -> np.ndarray:
        """Return a cheap estimate of the inverse Hessian times `residual`."""
        if self.inverse is None:
            return residual / diagonal
        roots = np.sqrt(diagonal)
        return self.inverse @ (residual / roots).astype(np.float32) / roots

    def margins(self, theta: np.ndarray) -> np.ndarray:
        """Return each document's log odds under the coefficients and intercept `theta`."""
        return self.X @ theta[:-1] + theta[-1]

    def pull_back(self, per_document: np.ndarray) -> np.ndarray:
        """Return the derivatives by theta, given those by each document's margin."""
        return np.concatenate([self.transposed @ per_document, [per_document.sum()]])

    def objective(self, theta: np.ndarray, margins: np.ndarray) -> float:
        """Return the penalty on `theta` plus C times the summed log loss of its `margins`."""
        # This is log(1 + exp(wrong_side * margins)), in a form that cannot overflow.
        losses = np.maximum(self.wrong_side * margins, 0) + np.log1p(np.exp(-np.abs(margins)))
        return 0.5 * (theta @ theta) + self.C * losses.sum()

    def newton_step(
        self, gradient: np.ndarray, curvature: np.ndarray, diagonal: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return an inexact Newton step for theta, and what it adds to the margins.

        Preconditioned conjugate gradients solve H step = -gradient for the Hessian H = I + X'
        diag(curvature) X, which is never formed.
        """
        step, margin_step = np.zeros_like(gradient), np.zeros_like(curvature)
        residual = -gradient
        direction = self.precondition(residual, diagonal)
        squared_residual = residual @ direction
        reduction = _CG_REDUCTION if self.inverse is None else _GUIDED_CG_REDUCTION
        goal = reduction**2 * squared_residual
        for _ in range(_MAX_CG_STEPS):
            margin_direction = self.margins(direction)
            hessian_times_direction = direction + self.pull_back(curvature * margin_direction)
            length = squared_residual / (direction @ hessian_times_direction)
            step += length * direction
            margin_step += length * margin_direction
            residual -= length * hessian_times_direction
            preconditioned = self.precondition(residual, diagonal)
            previous = squared_residual
            squared_residual = residual @ preconditioned
            if squared_residual <= goal:
                break
            direction = preconditioned + squared_residual / previous * direction
        return step, margin_step
