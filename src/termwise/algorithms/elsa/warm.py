"""The fast solver: the SVD and the classifier both start from the last epoch's answer."""

from functools import reduce

import numpy as np
from scipy import sparse

from termwise.algorithms.elsa.subspace import TrackedSVD
from termwise.algorithms.logistic import minimize_log_loss, sigmoid

_CLASSIFIER_TOLERANCE = 1e-6
# While tracking, this share of the SVD's tolerance will do: the SVD's error then still dominates.
_TRACKING_SHARE = 0.01
# Steps for which one Hessian, turned along with the SVD, preconditions the classifier.
_HESSIAN_LIFE = 8
# Keeps that Hessian's inverse positive definite in float32.
_RIDGE = 0.05


class WarmSolver:
    """Updates the SVD of M diag(w') and the classifier on it, each from its last answer.

    M is documents × terms. Its first `len(targets)` rows are labelled; others only shape the SVD.
    """

    def __init__(
        self, M: sparse.csr_array, targets: np.ndarray, n_components: int, seed: int
    ) -> None:
        # n copies of a row act on the SVD as one copy times sqrt(n).
        first_copies, merged_row_of, copies = _distinct_rows(M)
        merged = sparse.csr_array(sparse.diags_array(np.sqrt(copies)) @ M[first_copies])
        self._svd = TrackedSVD(merged, n_components, np.random.default_rng(seed))
        # A labelled document is its row of `merged`, times its share.
        self._merged_rows = merged_row_of[: len(targets)]
        self._shares = 1 / np.sqrt(copies[self._merged_rows])
        self._targets = np.ascontiguousarray(targets.T)
        # Both go by output. A fit is its margins without the intercept, and the intercept.
        self._last_fits: dict[int, tuple[np.ndarray, float]] = {}
        self._inverse_hessians: dict[int, np.ndarray] = {}
        self._tracking_steps = 0

    @property
    def singular_values(self) -> np.ndarray:
        """Return the top singular values of M diag(w'), one for each component."""
        return self._svd.singular_values

    def right_vectors(self) -> np.ndarray:
        """Return U, the right singular vectors, as terms × components."""
        return self._svd.to_words(np.eye(len(self.singular_values)))

    def decompose(self, weights: np.ndarray, *, tracking: bool = False) -> None:
        """Update the SVD to that of M diag(weights).

        `tracking` says that this is one of many small steps, which allows some shortcuts.
        """
        rotations = self._svd.update(weights, in_bands=tracking)
        self._tracking_steps = self._tracking_steps + 1 if tracking else 0
        if not tracking or self._tracking_steps % _HESSIAN_LIFE == 1:
            self._inverse_hessians.clear()
        for output, inverse in self._inverse_hessians.items():
            self._inverse_hessians[output] = reduce(_rotated, rotations, inverse)

    def classify(self, C: float, scale: float) -> tuple[np.ndarray, np.ndarray]:
        """Fit a classifier on `scale` times the features; return its direction and intercepts.

        The direction is terms × outputs: the right singular vectors times the coefficients.
        """
        norms = scale * self.singular_values
        X = _Features(self._svd.left_vectors, norms, self._merged_rows, self._shares)
        is_tracking = self._tracking_steps > 0
        tolerance = _CLASSIFIER_TOLERANCE
        if is_tracking:
            tolerance = max(tolerance, _TRACKING_SHARE * self._svd.tolerance)
        thetas = []
        for output, target in enumerate(self._targets):
            start = None
            if output in self._last_fits and scale:
                # The columns are orthogonal, so this is the closest match to the old margins.
                margins, intercept = self._last_fits[output]
                start = np.append(X.T @ margins / norms**2, intercept)
                if is_tracking and output not in self._inverse_hessians:
                    p = sigmoid(margins + intercept)
                    self._inverse_hessians[output] = X.inverse_hessian(C * p * (1 - p))
            inverse = self._inverse_hessians.get(output)
            theta = minimize_log_loss(
                X, target, C, norms**2, tolerance=tolerance, start=start, inverse=inverse
            )
            self._last_fits[output] = X @ theta[:-1], theta[-1]
            thetas.append(theta)
        stacked = np.column_stack(thetas)
        return self._svd.to_words(stacked[:-1]), stacked[-1]


class _Features:
    """The labelled documents × components features Z U, never formed but only multiplied.

    Document i's row is `left[merged_rows[i]] * norms * shares[i]`, where `left` is the SVD's own
    float32 block of left singular vectors.
    """

    def __init__(
        self, left: np.ndarray, norms: np.ndarray, merged_rows: np.ndarray, shares: np.ndarray
    ) -> None:
        self.left = left
        self.norms = norms
        self.merged_rows = merged_rows
        self.shares = shares

    def __matmul__(self, theta: np.ndarray) -> np.ndarray:
        per_merged_row = self.left @ (self.norms * theta).astype(np.float32)
        return per_merged_row.take(self.merged_rows) * self.shares

    def inverse_hessian(self, curvature: np.ndarray) -> np.ndarray:
        """Return the classifier's inverse Hessian, given each document's `curvature` C p (1 - p).

        The last row and column are the intercept's. As `minimize_log_loss` expects, the Hessian
        is first scaled by the diagonal that it would have with the mean curvature everywhere.
        """
        merged_curvature = np.bincount(self.merged_rows, curvature * self.shares**2, len(self.left))
        rows = self.left * np.sqrt(merged_curvature, dtype=np.float32)[:, None]
        among_features = rows.T @ rows * np.outer(self.norms, self.norms)
        with_intercept = self.T @ curvature
        hessian = np.block(
            [[among_features, with_intercept[:, None]], [with_intercept, curvature.sum()]]
        )
        diagonal = 1 + curvature.mean() * np.append(self.norms**2, len(curvature))
        # The penalty adds the identity to the Hessian, which the scaling makes 1 / diagonal.
        scaled = hessian / np.sqrt(np.outer(diagonal, diagonal)) + np.diag(1 / diagonal + _RIDGE)
        return np.linalg.inv(scaled).astype(np.float32)

    @property
    def T(self) -> "_TransposedFeatures":
        """Return the components × documents transpose."""
        return _TransposedFeatures(self)


class _TransposedFeatures:
    def __init__(self, features: _Features) -> None:
        self.features = features

    def __matmul__(self, per_document: np.ndarray) -> np.ndarray:
        X = self.features
        per_merged_row = np.bincount(X.merged_rows, per_document * X.shares, len(X.left))
        return per_merged_row.astype(np.float32) @ X.left * X.norms


def _rotated(inverse: np.ndarray, rotation: np.ndarray) -> np.ndarray:
    """Return an inverse Hessian in the SVD's new basis, given the old × new `rotation`.

    Along directions that are new to the SVD, the result acts as the identity.
    """
    turn = np.pad(rotation.astype(np.float32), (0, 1))
    turn[-1, -1] = 1  # the intercept stays
    old_identity = np.eye(turn.shape[0], dtype=np.float32)
    new_identity = np.eye(turn.shape[1], dtype=np.float32)
    return turn.T @ (inverse - old_identity) @ turn + new_identity


def _distinct_rows(M: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each distinct row's first index, each row's place among those, and their copies."""
    # A row's key is the bytes of its entries, 16 each: the column and the value as float64.
    entries = np.column_stack([M.indices, M.data]).astype(np.float64).tobytes()
    bounds = (16 * M.indptr.astype(np.int64)).tolist()
    first_row_with: dict[bytes, int] = {}
    first_copies = [
        first_row_with.setdefault(entries[bounds[row] : bounds[row + 1]], row)
        for row in range(M.shape[0])
    ]
    return np.unique(first_copies, return_inverse=True, return_counts=True)
