"""The word mover's distance, and exact nearest neighbours under it."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from termwise.errors import InputError


def wmd(X: Any, Y: Any, vectors: Any, *, threads: int = 1) -> np.ndarray:
    """All distances between the rows of X and Y. Two empty documents are infinitely far apart."""
    import ot

    X, Y = sparse.csr_array(X, dtype=float), sparse.csr_array(Y, dtype=float)
    vectors = np.asarray(vectors)
    if not X.shape[1] == Y.shape[1] == len(vectors):
        raise InputError("both matrices need one column for each row of vectors")
    for matrix in (X, Y):
        if not np.isfinite(matrix.data).all() or (matrix.data < 0).any():
            raise InputError("word weights must be finite and not negative")

    def bags(matrix: Any) -> list[tuple[np.ndarray, np.ndarray]]:
        rows = [slice(*ends) for ends in zip(matrix.indptr, matrix.indptr[1:], strict=False)]
        pairs = [(matrix.indices[row], matrix.data[row]) for row in rows]
        return [(vectors[terms[w > 0]], w[w > 0] / w.sum()) for terms, w in pairs]

    distances = np.full((X.shape[0], Y.shape[0]), np.inf)
    others = bags(Y)
    for i, (x, a) in enumerate(bags(X)):
        for j, (y, b) in enumerate(others):
            if len(a) and len(b):
                distances[i, j], log = ot.emd2(a, b, cdist(x, y), numItermax=10**8, log=True)
                if log["warning"]:
                    raise RuntimeError(log["warning"])
            elif len(a) or len(b):
                words = x if len(a) else y
                distances[i, j] = cdist(words, words).max()
    return distances


def wmd_neighbors(
    X_query: Any, X_train: Any, vectors: Any, k: int, *, threads: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Distances and indices of each query's k nearest training documents, nearest first."""
    distances = wmd(X_query, X_train, vectors)
    nearest = np.argsort(distances, axis=1, kind="stable")[:, :k]
    return np.take_along_axis(distances, nearest, axis=1), nearest
