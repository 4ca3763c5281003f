"""Sprinkling (Chakraborti et al., 2006): class labels join the SVD as extra terms."""

import numpy as np
from scipy import sparse

from termwise.algorithms.elsa.subspace import TrackedSVD


def sprinkled_basis(
    M: sparse.csr_array, y: np.ndarray, n_components: int, strength: float, seed: int
) -> np.ndarray:
    """Terms x components: the right singular vectors, less the class terms' entries.

    n class terms of weight a act on the SVD as one of weight `strength` = a sqrt(n).
    """
    class_terms = sparse.csr_array((np.full(len(y), strength), (np.arange(len(y)), y)))
    sprinkled = sparse.hstack([M, class_terms], format="csr")
    svd = TrackedSVD(sprinkled, n_components, np.random.default_rng(seed))
    svd.update(np.ones(sprinkled.shape[1]))
    return svd.to_words(np.eye(len(svd.singular_values)))[: M.shape[1]]
