"""LSA with logistic regression, for word weights that the caller sets."""

import numpy as np
from scipy import sparse

from termwise.algorithms.elsa.warm import WarmSolver
from termwise.algorithms.logistic import class_targets


class ReweightedLSA:
    """The margins are `M @ coef + intercept`, once `classify` has run."""

    def __init__(
        self,
        M: sparse.csr_array,
        y: np.ndarray,
        n_components: int,
        seed: int,
        weights: np.ndarray | None = None,
    ) -> None:
        self.M, self.targets = M, class_targets(y, int(y.max()) + 1)
        self.solver = WarmSolver(M, self.targets, n_components, seed)
        self.decompose(np.ones(M.shape[1]) if weights is None else weights)

    def decompose(self, weights: np.ndarray) -> None:
        self.word_weights = weights
        self.solver.decompose(weights)

    def classify(self, C: float) -> None:
        self.direction, self.intercept = self.solver.classify(C, 1.0)

    @property
    def coef(self) -> np.ndarray:
        return self.word_weights[:, None] * self.direction

    def log_loss(self, rows: sparse.csr_array, targets: np.ndarray) -> float:
        margins = rows @ self.coef + self.intercept
        return float(np.logaddexp(0, (1 - 2 * targets) * margins).sum())
