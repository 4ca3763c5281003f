"""The gradient of eLSA's error through the truncated SVD and through the classifier's refit.

With Z = M diag(w'), the classifier sees the documents only through K_k, the best rank-k part of K =
Z Z'. The error changes by s' dK_k a, where a holds the classifier's dual coefficients and s is the
adjoint of its optimality condition. An eigenvector l of K with eigenvalue v turns towards the
discarded ones by (v - K)^-1 dK l, so only s and a need solving for, with one shift v per component.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from termwise.algorithms.latent.reweighted import ReweightedLSA
from termwise.algorithms.latent.shifted import solve_shifted
from termwise.algorithms.logistic import sigmoid

DAMPING = 0.05
TOLERANCE = 1e-2
# The error is far steeper through the SVD than past it, and unclipped steps overshoot.
MAX_STEP = 0.03
# One update can leave out a direction that has overtaken a kept one, which makes a false pole.
SVD_UPDATES = 5


def train_exact(model: ReweightedLSA, C: float, learning_rate: float, epochs: int) -> None:
    """Train `model` in place by the thesis's batch algorithm, but with the exact gradient.

    No word weight moves by more than `MAX_STEP` in an epoch.
    """
    M = model.M
    model.classify(C)
    for _ in range(epochs):
        weights = model.word_weights
        features = M @ (weights[:, None] * model.solver.right_vectors())
        p = sigmoid(M @ model.coef + model.intercept)
        gradient = exact_gradient(M, weights, features, p, model.targets, C, DAMPING, TOLERANCE)
        weights = weights - np.clip(learning_rate * gradient, -MAX_STEP, MAX_STEP)
        for _ in range(SVD_UPDATES):
            model.decompose(weights)
        model.classify(C)


def exact_gradient(
    M: sparse.csr_array,
    weights: np.ndarray,
    features: np.ndarray,
    p: np.ndarray,
    targets: np.ndarray,
    C: float,
    damping: float,
    tolerance: float,
) -> np.ndarray:
    """Return dE/dw', a number per term, for the error E = sum((p - targets)^2) / 2.

    M is documents × terms, and `weights` is w'. `features` (documents × components) are the LSA
    features of M diag(w'), and p (documents × outputs) the probabilities fitted on them.

    The gradient has a pole wherever the last kept and first discarded singular values meet.
    `damping` raises each shift by that share to bound it; 0 gives the true derivative.
    `tolerance` is the relative residual to which the shifted systems are solved.
    """
    eigenvalues = np.einsum("ij,ij->j", features, features)
    left = features / np.sqrt(eigenvalues)  # the kept eigenvectors of K
    # Documents × twice the outputs: every output's adjoint s, then its dual coefficients a.
    adjoints_and_duals = np.hstack([_adjoint(features, p, targets, C), C * (targets - p)])
    kept_part = left.T @ adjoints_and_duals
    discarded_part = adjoints_and_duals - left @ kept_part
    # Rolling by half the columns sets each output's s against its a, and its a against its s.
    partners = np.roll(kept_part, targets.shape[1], axis=1)
    multiply = _discarded_gram(M, weights, left)
    shifts = (1 + damping) * eigenvalues
    turns = solve_shifted(multiply, discarded_part, shifts, partners, tolerance)
    # The error changes by the sum over components i of left[:, i]' dK responses[:, i].
    responses = turns * eigenvalues + left @ (kept_part @ partners.T / 2)
    return 2 * weights * np.einsum("ij,ij->i", M.T @ left, M.T @ responses)


def _adjoint(features: np.ndarray, p: np.ndarray, targets: np.ndarray, C: float) -> np.ndarray:
    """Return dE/dmargins (documents × outputs), less what a refitted classifier takes back."""
    X = np.column_stack([features, np.ones(len(features))])
    adjoint = (p - targets) * p * (1 - p)
    # Each `slope` is a view of one output's column, so `adjoint` changes in place.
    for slope, curvature in zip(adjoint.T, (C * p * (1 - p)).T, strict=True):
        scaled = X * np.sqrt(curvature)[:, None]
        hessian = scaled.T @ scaled + np.eye(X.shape[1])
        slope -= curvature * (X @ np.linalg.solve(hessian, slope @ X))
    return adjoint


def _discarded_gram(
    M: sparse.csr_array, weights: np.ndarray, left: np.ndarray
) -> Callable[[np.ndarray], np.ndarray]:
    """Return the function that multiplies by K = Z Z', with the kept vectors `left` taken out."""
    squares = weights[:, None] ** 2
    transposed = M.T

    def multiply(block: np.ndarray) -> np.ndarray:
        # Projecting on both sides keeps this symmetric, though `left` is only approximate.
        product = M @ (squares * (transposed @ (block - left @ (left.T @ block))))
        return product - left @ (left.T @ product)

    return multiply
