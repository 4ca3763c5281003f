"""The thesis's solver: gensim's SVD and a fit from scratch. The warm one is tested against it."""

import numpy as np
from gensim.models.lsimodel import Projection
from scipy import sparse

from termwise.algorithms.logistic import fit_targets


class ColdSolver:
    """Computes a new SVD and a new classifier every time.

    M is documents × terms. Its first `len(targets)` rows are labelled; others only shape the SVD.
    """

    def __init__(
        self, M: sparse.csr_array, targets: np.ndarray, n_components: int, seed: int
    ) -> None:
        self._M = M
        self._targets = targets
        self._n_components = n_components
        self._rng = np.random.default_rng(seed)

    def decompose(self, weights: np.ndarray, *, tracking: bool = False) -> None:
        """Compute the randomized SVD of M diag(weights). `tracking` makes no difference here."""
        Z = self._M.copy()
        Z.data *= weights[Z.indices]
        # This is all that LsiModel does with a sparse matrix, except that it drops the seed.
        projection = Projection(
            Z.shape[1],
            self._n_components,
            sparse.csc_matrix(Z.T),  # gensim multiplies matrices with `*`
            extra_dims=200,
            power_iters=3,
            random_seed=int(self._rng.integers(1, 2**31)),
        )
        self._right_vectors = projection.u
        self.singular_values = projection.s
        self._features = Z[: len(self._targets)] @ projection.u

    def classify(self, C: float, scale: float) -> tuple[np.ndarray, np.ndarray]:
        """Fit a classifier on `scale` times the features; return its direction and intercepts.

        The direction is terms × outputs: the right singular vectors times the coefficients.
        """
        X = self._features if scale == 1 else scale * self._features
        theta, intercept = fit_targets(X, self._targets, C)
        return self._right_vectors @ theta, intercept

    def right_vectors(self) -> np.ndarray:
        """Return U, the right singular vectors, as terms × components."""
        return self._right_vectors
