"""The soft cosine with a threshold, an exponent and self-matches, but no sparsity.

Its matrix has an entry for every pair of words, so it is only ever computed in blocks.
"""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.similarity.scm_search import inverse_roots

_TABLE_CELLS = 2**27
_TERMS_AT_ONCE = 128


def powered_neighbors(
    X_query: Any, X_train: Any, units: np.ndarray, k: int, threshold: float, exponent: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the soft cosines and indices of each query's `k` nearest training documents.

    Two words have the similarity cos^exponent where their cosine is above the threshold, and
    every word matches itself.
    """
    entries = partial(_entries, threshold=threshold, exponent=exponent)
    queries, train = (sparse.csr_array(X, dtype=np.float32) for X in (X_query, X_train))
    # A word without a vector has no cosine with itself, so its match is added apart.
    unembedded = sparse.diags_array((~units.any(axis=1)).astype(np.float32))
    alone = train @ unembedded

    def inverse_norms(X: sparse.csr_array) -> np.ndarray:
        squares = (X @ unembedded).power(2).sum(axis=1)
        for row, (start, end) in enumerate(pairwise(X.indptr)):
            words, weights = units[X.indices[start:end]], X.data[start:end]
            squares[row] += weights @ entries(words @ words.T) @ weights
        return inverse_roots(squares).astype(np.float32)

    query_scales, scales = inverse_norms(queries), inverse_norms(train)
    train, train_units = _embedded_columns(train, units)
    step = max(_TABLE_CELLS // max(*train.shape), 1)
    nearest = np.empty((queries.shape[0], min(k, train.shape[0])), np.intp)
    cosines = np.empty(nearest.shape, np.float32)
    for start in range(0, queries.shape[0], step):
        block = queries[start : start + step]
        scores = (block @ alone.T).toarray()
        block, query_units = _embedded_columns(block, units)
        table = np.empty((len(train_units), block.shape[0]), np.float32)
        for first in range(0, len(table), _TERMS_AT_ONCE):
            terms = slice(first, first + _TERMS_AT_ONCE)
            table[terms] = (block @ entries(query_units @ train_units[terms].T)).T
        scores += (train @ table).T
        scores *= scales
        for query, row in enumerate(scores, start):
            nearest[query] = _largest(row, k)
            cosines[query] = row[nearest[query]] * query_scales[query]
    return cosines, nearest


def _embedded_columns(X: sparse.csr_array, units: np.ndarray) -> tuple[Any, np.ndarray]:
    used = np.flatnonzero((np.bincount(X.indices, minlength=len(units)) > 0) & units.any(axis=1))
    return X[:, used], units[used]


def _entries(cosines: np.ndarray, threshold: float, exponent: int) -> np.ndarray:
    if threshold > -1:
        cosines *= cosines > threshold
    entries = cosines
    for _ in range(exponent - 1):
        entries = entries * cosines
    return entries


def _largest(scores: np.ndarray, k: int) -> np.ndarray:
    """Ties go to the lowest index."""
    k = min(k, len(scores))
    candidates = np.flatnonzero(scores >= np.partition(scores, -k)[-k])
    return candidates[np.argsort(-scores[candidates], kind="stable")[:k]]
