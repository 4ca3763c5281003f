"""Sprinkling (Chakraborti et al., 2006): class labels join the SVD as extra terms."""

import numpy as np
from scipy import sparse

from termwise.algorithms.elsa.subspace import TrackedSVD


def sprinkled_basis(
    M: sparse.csr_array, y: np.ndarray, n_components: int, strength: float, seed: int
) -> np.ndarray:
    """Return a terms × components basis from the SVD of M with a column added for each class.

    M is documents × terms, and y holds class indices. A document has `strength` in its class's
    column. The result is the right singular vectors without those columns' entries. Adding n class
    terms of weight a acts on the SVD as one of `strength` a sqrt(n).
    """
    class_terms = sparse.csr_array((np.full(len(y), strength), (np.arange(len(y)), y)))
    sprinkled = sparse.hstack([M, class_terms], format="csr")
    svd = TrackedSVD(sprinkled, n_components, np.random.default_rng(seed))
    svd.update(np.ones(sprinkled.shape[1]))
    return svd.to_words(np.eye(len(svd.singular_values)))[: M.shape[1]]
