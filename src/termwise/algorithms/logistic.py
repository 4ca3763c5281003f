"""The thesis's classifier: logistic regression with liblinear's objective, by Newton's method.

Each output minimises (|coef|^2 + intercept^2) / 2 + C * (the summed log loss).
"""

from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.elsa.checks import NotConverged, check_penalty
from termwise.core.checks import checked_csr
from termwise.core.errors import InputError

_MAX_NEWTON_STEPS = 200
_MAX_CG_STEPS = 250
# With a guess at the inverse Hessian the start is near the minimum, and rougher steps do.
_CG_REDUCTION, _GUIDED_CG_REDUCTION = 0.1, 0.3


def class_targets(y: np.ndarray, n_classes: int) -> np.ndarray:
    """Documents x outputs of 0 and 1: one output for two classes, else one against the rest."""
    outputs = [1] if n_classes <= 2 else np.arange(n_classes)
    return np.equal.outer(y, outputs).astype(np.float64)


def predict_classes(margins: np.ndarray) -> np.ndarray:
    """Class indices from documents x outputs margins."""
    return (margins[:, 0] > 0).astype(np.intp) if margins.shape[1] == 1 else margins.argmax(axis=1)


def sigmoid(margins: np.ndarray) -> np.ndarray:
    # Several times faster than scipy.special.expit, which is not vectorized.
    return 0.5 + 0.5 * np.tanh(0.5 * margins)


def fit_logistic(X: Any, y: np.ndarray, C: float = 1.0) -> tuple[np.ndarray, np.ndarray]:
    """Fit a sparse or dense X to class indices: the margins are `X @ coef + intercept`."""
    return fit_targets(X, class_targets(y, int(np.max(y)) + 1), C)


def fit_targets(X: Any, targets: np.ndarray, C: float) -> tuple[np.ndarray, np.ndarray]:
    """`fit_logistic` for `class_targets`."""
    check_penalty(C)
    if sparse.issparse(X):
        X = checked_csr("X", X).astype(np.float64, copy=False)
        squared_norms = X.multiply(X).sum(axis=0)
    else:
        X = np.asarray(X, dtype=np.float64)
        squared_norms = np.einsum("ij,ij->j", X, X)
    if not np.isfinite(squared_norms).all():
        raise InputError("the features hold a value that is infinite, NaN or too large to square")
    solutions = np.column_stack(
        [minimize_log_loss(X, target, C, squared_norms, tolerance=1e-11) for target in targets.T]
    )
    return solutions[:-1], solutions[-1]


def minimize_log_loss(
    X: Any,
    target: np.ndarray,
    C: float,
    squared_norms: np.ndarray,
    *,
    tolerance: float,
    start: np.ndarray | None = None,
    inverse: np.ndarray | None = None,
) -> np.ndarray:
    """The coefficients of one output, followed by its intercept.

    X only needs `X @ v` and `X.T @ v`; the `squared_norms` of its columns precondition the steps.
    It stops once the estimated distance to the minimum is `tolerance` times the objective.
    `inverse` preconditions them further. It guesses the inverse Hessian, with rows and columns
    scaled so that this would be the identity if all documents had the same curvature.
    """
    problem = _Problem(X, target, C, inverse)
    squared_norms = np.append(squared_norms, len(target))
    theta, margins = np.zeros(len(squared_norms)), np.zeros(len(target))
    value = C * len(target) * np.log(2)
    if start is not None:
        start_margins = problem.margins(start)
        if (start_value := problem.objective(start, start_margins)) < value:
            theta, margins, value = start, start_margins, start_value

    for _ in range(_MAX_NEWTON_STEPS):
        p = sigmoid(margins)
        gradient = theta + problem.pull_back(C * (p - target))
        curvature = C * p * (1 - p)
        diagonal = 1 + curvature.mean() * squared_norms
        if gradient @ problem.precondition(gradient, diagonal) <= tolerance * value:
            return theta
        step, margin_step = problem.newton_step(gradient, curvature, diagonal)
        for length in 0.5 ** np.arange(40):
            trial = theta + length * step, margins + length * margin_step
            trial_value = problem.objective(*trial)
            if trial_value < value + 1e-4 * length * (gradient @ step):
                break
        else:
            return theta  # rounding hides any further gain
        (theta, margins), value = trial, trial_value
    raise NotConverged(f"logistic regression did not converge at C = {C:g}; try a smaller C")


class _Problem:
    """The objective and its derivatives, with the intercept as a last column of ones."""

    def __init__(self, X: Any, target: np.ndarray, C: float, inverse: np.ndarray | None) -> None:
        self.X, self.transposed = X, X.T
        self.wrong_side = 1 - 2 * target
        self.C, self.inverse = C, inverse

    def precondition(self, residual: np.ndarray, diagonal: np.ndarray) -> np.ndarray:
        if self.inverse is None:
            return residual / diagonal
        roots = np.sqrt(diagonal)
        return self.inverse @ (residual / roots).astype(np.float32) / roots

    def margins(self, theta: np.ndarray) -> np.ndarray:
        return self.X @ theta[:-1] + theta[-1]

    def pull_back(self, per_document: np.ndarray) -> np.ndarray:
        return np.concatenate([self.transposed @ per_document, [per_document.sum()]])

    def objective(self, theta: np.ndarray, margins: np.ndarray) -> float:
        losses = np.maximum(self.wrong_side * margins, 0) + np.log1p(np.exp(-np.abs(margins)))
        return 0.5 * (theta @ theta) + self.C * losses.sum()

    def newton_step(
        self, gradient: np.ndarray, curvature: np.ndarray, diagonal: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """An inexact step by conjugate gradients, and what it adds to the margins."""
        step, margin_step = np.zeros_like(gradient), np.zeros_like(curvature)
        residual = -gradient
        direction = self.precondition(residual, diagonal)
        size = residual @ direction
        goal = (_CG_REDUCTION if self.inverse is None else _GUIDED_CG_REDUCTION) ** 2 * size
        for _ in range(_MAX_CG_STEPS):
            along = self.margins(direction)
            product = direction + self.pull_back(curvature * along)
            length = size / (direction @ product)
            step += length * direction
            margin_step += length * along
            residual -= length * product
            scaled = self.precondition(residual, diagonal)
            previous, size = size, residual @ scaled
            if size <= goal:
                break
            direction = scaled + size / previous * direction
        return step, margin_step
