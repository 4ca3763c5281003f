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
    """The first `len(targets)` rows of M are labelled; any others only shape the SVD."""

    def __init__(
        self, M: sparse.csr_array, targets: np.ndarray, n_components: int, seed: int
    ) -> None:
        # n copies of a row act on the SVD as one copy times sqrt(n).
        first, place, copies = _distinct_rows(M)
        merged = sparse.csr_array(sparse.diags_array(np.sqrt(copies)) @ M[first])
        self._svd = TrackedSVD(merged, n_components, np.random.default_rng(seed))
        self._place = place[: len(targets)]
        self._share = 1 / np.sqrt(copies[self._place])
        self._targets = np.ascontiguousarray(targets.T)
        self._previous: dict[int, tuple[np.ndarray, float]] = {}
        self._inverses: dict[int, np.ndarray] = {}
        self._steps = 0

    @property
    def singular_values(self) -> np.ndarray:
        return self._svd.singular_values

    def right_vectors(self) -> np.ndarray:
        return self._svd.to_words(np.eye(len(self.singular_values)))

    def decompose(self, weights: np.ndarray, *, tracking: bool = False) -> None:
        """`tracking` says that this is one of many small steps, which allows some shortcuts."""
        rotations = self._svd.update(weights, in_bands=tracking)
        self._steps = self._steps + 1 if tracking else 0
        if not tracking or self._steps % _HESSIAN_LIFE == 1:
            self._inverses.clear()
        for output in self._inverses:
            self._inverses[output] = reduce(_rotated, rotations, self._inverses[output])

    def classify(self, C: float, scale: float) -> tuple[np.ndarray, np.ndarray]:
        """U theta and the intercepts of a classifier on `scale` times the features."""
        norms = scale * self.singular_values
        X = _Features(self._svd.left_vectors, norms, self._place, self._share)
        loose = _TRACKING_SHARE * self._svd.tolerance if self._steps else 0
        tolerance = max(_CLASSIFIER_TOLERANCE, loose)
        solutions = []
        for output, target in enumerate(self._targets):
            start = None
            if output in self._previous and scale:
                # The columns are orthogonal, so this is the closest match to the old margins.
                margins, intercept = self._previous[output]
                start = np.append(X.T @ margins / norms**2, intercept)
                if self._steps and output not in self._inverses:
                    p = sigmoid(margins + intercept)
                    self._inverses[output] = X.inverse_hessian(C * p * (1 - p))
            inverse = self._inverses.get(output)
            theta = minimize_log_loss(
                X, target, C, norms**2, tolerance=tolerance, start=start, inverse=inverse
            )
            self._previous[output] = X @ theta[:-1], theta[-1]
            solutions.append(theta)
        stacked = np.column_stack(solutions)
        return self._svd.to_words(stacked[:-1]), stacked[-1]


class _Features:
    """Z U for the labelled documents, as products with the SVD's own float32 block."""

    def __init__(
        self, left: np.ndarray, norms: np.ndarray, place: np.ndarray, share: np.ndarray
    ) -> None:
        self.left, self.norms, self.place, self.share = left, norms, place, share

    def __matmul__(self, theta: np.ndarray) -> np.ndarray:
        return (self.left @ (self.norms * theta).astype(np.float32)).take(self.place) * self.share

    def inverse_hessian(self, curvature: np.ndarray) -> np.ndarray:
        """Of the classifier, scaled as `minimize_log_loss` takes it."""
        merged = np.bincount(self.place, curvature * self.share**2, len(self.left))
        rows, edge = self.left * np.sqrt(merged, dtype=np.float32)[:, None], self.T @ curvature
        inner = rows.T @ rows * np.outer(self.norms, self.norms)
        hessian = np.block([[inner, edge[:, None]], [edge, curvature.sum()]])
        diagonal = 1 + curvature.mean() * np.append(self.norms**2, len(curvature))
        scaled = hessian / np.sqrt(np.outer(diagonal, diagonal)) + np.diag(1 / diagonal + _RIDGE)
        return np.linalg.inv(scaled).astype(np.float32)

    @property
    def T(self) -> "_TransposedFeatures":
        return _TransposedFeatures(self)


class _TransposedFeatures:
    def __init__(self, features: _Features) -> None:
        self.features = features

    def __matmul__(self, per_document: np.ndarray) -> np.ndarray:
        X = self.features
        merged = np.bincount(X.place, per_document * X.share, len(X.left))
        return merged.astype(np.float32) @ X.left * X.norms


def _rotated(inverse: np.ndarray, rotation: np.ndarray) -> np.ndarray:
    """An `inverse_hessian` in the new basis. What is new to the SVD gets the identity's rows."""
    turn = np.pad(rotation.astype(np.float32), (0, 1))
    turn[-1, -1] = 1  # the intercept stays
    old, new = (np.eye(size, dtype=np.float32) for size in turn.shape)
    return turn.T @ (inverse - old) @ turn + new


def _distinct_rows(M: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each distinct row's first index, each row's place among those, and the numbers of copies."""
    entries = np.column_stack([M.indices, M.data]).astype(np.float64).tobytes()
    bounds = (16 * M.indptr.astype(np.int64)).tolist()
    seen: dict[bytes, int] = {}
    earliest = [seen.setdefault(entries[bounds[i] : bounds[i + 1]], i) for i in range(M.shape[0])]
    return np.unique(earliest, return_inverse=True, return_counts=True)
