"""LSA with logistic regression, for word weights that the caller sets."""

import numpy as np
from scipy import sparse

from termwise.algorithms.elsa.warm import WarmSolver
from termwise.algorithms.logistic import class_targets


class ReweightedLSA:
    """The SVD of M diag(word_weights), and a logistic regression on its features.

    M is the weighted documents × terms matrix, and y holds class indices. The weights start at 1
    unless given. Once `classify` has run, the margins are `M @ coef + intercept`.
    """

    def __init__(
        self,
        M: sparse.csr_array,
        y: np.ndarray,
        n_components: int,
        seed: int,
        weights: np.ndarray | None = None,
    ) -> None:
        self.M = M
        self.targets = class_targets(y, int(y.max()) + 1)
        self.solver = WarmSolver(M, self.targets, n_components, seed)
        self.decompose(np.ones(M.shape[1]) if weights is None else weights)

    def decompose(self, weights: np.ndarray) -> None:
        """Adopt these word weights and update the SVD. The classifier stays until `classify`."""
        self.word_weights = weights
        self.solver.decompose(weights)

    def classify(self, C: float) -> None:
        """Fit the classifier on the present SVD, and set `direction` and `intercept`.

        `direction` is U theta, terms × outputs: the coefficients of the reweighted terms.
        """
        self.direction, self.intercept = self.solver.classify(C, scale=1.0)

    @property
    def coef(self) -> np.ndarray:
        """Return the terms × outputs coefficients of M's columns, word weights included."""
        return self.word_weights[:, None] * self.direction

    def log_loss(self, rows: sparse.csr_array, targets: np.ndarray) -> float:
        """Return the summed log loss of documents × terms `rows` with these 0/1 `targets`."""
        margins = rows @ self.coef + self.intercept
        return float(np.logaddexp(0, (1 - 2 * targets) * margins).sum())
