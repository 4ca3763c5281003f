"""The soft cosine with a threshold, an exponent and self-matches, but no sparsity.

Its matrix has an entry for every pair of words, so it is only ever computed in blocks.
"""

from functools import partial
from itertools import pairwise

import numpy as np
from scipy import sparse

from termwise.algorithms.similarity.scm_search import inverse_roots
from termwise.core.arrays import Matrix

_TABLE_CELLS = 2**27  # the most floats in a block's table, and in its scores
_TERMS_AT_ONCE = 128


def powered_neighbors(
    X_query: Matrix, X_train: Matrix, units: np.ndarray, k: int, threshold: float, exponent: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the soft cosines and indices of each query's `k` nearest training documents.

    Both are queries × min(k, training documents), nearest first. The inputs are documents × terms,
    and `units` is terms × dimensions, with rows of length 1 or of zeros. Two words have the
    similarity cos^exponent where their cosine is above the threshold, and every word matches
    itself.
    """
    similarities = partial(_similarities, threshold=threshold, exponent=exponent)
    queries = sparse.csr_array(X_query, dtype=np.float32)
    train = sparse.csr_array(X_train, dtype=np.float32)
    # A word without a vector has no cosine with itself, so its match is added apart.
    keep_unembedded = sparse.diags_array((~units.any(axis=1)).astype(np.float32))
    unembedded_train = train @ keep_unembedded

    def inverse_norms(X: sparse.csr_array) -> np.ndarray:
        """Return 1 / sqrt(x'Sx) for each row x."""
        squares = (X @ keep_unembedded).power(2).sum(axis=1)
        for row, (start, end) in enumerate(pairwise(X.indptr)):
            word_units, weights = units[X.indices[start:end]], X.data[start:end]
            squares[row] += weights @ similarities(word_units @ word_units.T) @ weights
        return inverse_roots(squares).astype(np.float32)

    query_scales, train_scales = inverse_norms(queries), inverse_norms(train)
    embedded_train, train_units = _embedded_columns(train, units)
    block_size = max(_TABLE_CELLS // max(*embedded_train.shape), 1)
    nearest = np.empty((queries.shape[0], min(k, train.shape[0])), np.intp)
    cosines = np.empty(nearest.shape, np.float32)
    for start in range(0, queries.shape[0], block_size):
        block = queries[start : start + block_size]
        scores = (block @ unembedded_train.T).toarray()
        embedded_block, query_units = _embedded_columns(block, units)
        # The table is S times the queries: the training documents' terms × the block's queries.
        table = np.empty((len(train_units), block.shape[0]), np.float32)
        for first in range(0, len(table), _TERMS_AT_ONCE):
            terms = slice(first, first + _TERMS_AT_ONCE)
            table[terms] = (embedded_block @ similarities(query_units @ train_units[terms].T)).T
        scores += (embedded_train @ table).T
        scores *= train_scales
        for query, row in enumerate(scores, start):
            nearest[query] = _largest(row, k)
            cosines[query] = row[nearest[query]] * query_scales[query]
    return cosines, nearest


def _embedded_columns(
    X: sparse.csr_array, units: np.ndarray
) -> tuple[sparse.csr_array, np.ndarray]:
    """Return X's columns for the words that it uses and that have a vector, and their vectors."""
    used = np.flatnonzero((np.bincount(X.indices, minlength=len(units)) > 0) & units.any(axis=1))
    return X[:, used], units[used]


def _similarities(cosines: np.ndarray, threshold: float, exponent: int) -> np.ndarray:
    """Return cos^exponent above the threshold, and 0 elsewhere. It may overwrite `cosines`."""
    if threshold > -1:
        cosines *= cosines > threshold
    powers = cosines
    for _ in range(exponent - 1):
        powers = powers * cosines
    return powers


def _largest(scores: np.ndarray, k: int) -> np.ndarray:
    """Return the indices of the k largest scores, largest first. Ties go to the lowest index."""
    k = min(k, len(scores))
    candidates = np.flatnonzero(scores >= np.partition(scores, -k)[-k])
    return candidates[np.argsort(-scores[candidates], kind="stable")[:k]]
