"""The solvers that eLSA's warm one is compared with. Both start from scratch each epoch."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from termwise.algorithms.elsa.cold import ColdSolver


class RandomizedSolver(ColdSolver):
    """The thesis's solver with scikit-learn's SVD, at its defaults, in place of gensim's."""

    def decompose(self, weights: np.ndarray, *, tracking: bool = False) -> None:
        Z = self._M.copy()
        Z.data *= weights[Z.indices]
        seed = int(self._rng.integers(2**31))
        _, self.singular_values, rows = randomized_svd(Z, self._n_components, random_state=seed)
        self._right_vectors = rows.T
        self._features = Z[: len(self._targets)] @ self._right_vectors


SOLVERS = {"cold gensim solver": ColdSolver, "`randomized_svd` every epoch": RandomizedSolver}
