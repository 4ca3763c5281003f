"""The soft cosine measure, x'Sy / sqrt(x'Sx * y'Sy)."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from termwise.algorithms.similarity.dataset_terms import DatasetTerms
from termwise.algorithms.similarity.inputs import (
    as_document_pair,
    as_term_matrix,
    as_vectors,
    unit_rows,
)
from termwise.algorithms.similarity.scm_search import SoftCosineSearch, scale_rows
from termwise.core.arrays import MatrixLike
from termwise.core.checks import check_count
from termwise.core.errors import InputError
from termwise.core.threads import run_each


def soft_cosine(X: MatrixLike, Y: MatrixLike, S: MatrixLike) -> np.ndarray:
    """Return the soft cosine of each row of X with each row of Y, as a dense float64 array.

    That is `X S Y'`, normalized. X and Y are documents × terms and S is terms × terms, sparse or
    dense. Scores are not clipped. A document whose x'Sx is not positive, such as an empty one,
    scores 0 against every other.
    """
    left, right = as_document_pair(X=X, Y=Y)
    matrix = as_term_matrix(S, left.shape[1])
    if not np.isfinite(matrix.data).all():
        raise InputError("S holds NaN or infinity")
    if left.shape[0] == 0:
        return np.empty((0, right.shape[0]))
    # A search has its training documents on the left of S, and its queries on the right.
    terms = DatasetTerms(left, right, dtype=np.float64, checked=True)
    return SoftCosineSearch(right, left, terms=terms, checked=True).all_pairs(matrix)


def soft_cosine_neighbors(
    X_query: MatrixLike,
    X_train: MatrixLike,
    k: int,
    *,
    S: MatrixLike | None = None,
    vectors: ArrayLike | None = None,
    normalize: bool = True,
    threads: int = 1,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the `k` training documents most similar to each query, in float32 arithmetic.

    Parameters
    ----------
    X_query, X_train : documents × terms, sparse or dense.
    S : terms × terms, with the training document on its left.
    vectors : array of shape (terms, dimensions)
        Instead of `S`: the cosines of all pairs of vectors. Zero rows contribute nothing.
        With neither, the measure is the plain cosine.
    normalize : if false, rank by the inner product x'Sy, as BM25 does.
    threads : changes the speed, never the result.

    Returns
    -------
    similarities, indices : arrays of shape (queries, min(k, training documents))
        Most similar first; ties go to the lowest index. Scores are not clipped. A document whose
        x'Sx is not positive, such as an empty one, scores 0 against every other.
    """
    check_count("k", k, 1)
    check_count("threads", threads, 1)
    if vectors is not None and S is not None:
        raise InputError("give either S or vectors, not both")
    queries, train = as_document_pair(X_query=X_query, X_train=X_train)
    if vectors is not None:
        vectors = as_vectors(vectors, train.shape[1])
        queries = _sum_vectors(queries, vectors, normalize)
        train = _sum_vectors(train, vectors, normalize)
        queries, train = as_document_pair(X_query=queries, X_train=train)
    terms = DatasetTerms(train, queries, checked=True)
    # The documents and S are laid out independently, so two threads can do it at once.
    preparations: tuple[Callable[[], Any], ...] = (
        partial(SoftCosineSearch, queries, train, normalize=normalize, terms=terms, checked=True),
        partial(terms.restrict, S),
    )
    search, restricted = run_each(lambda prepare: prepare(), preparations, threads)
    return search.neighbors(k, restricted, threads=threads)


def _sum_vectors(X: sparse.csr_array, vectors: np.ndarray, rescale: bool) -> sparse.csr_array:
    """Return each document's weighted sum of unit vectors, as documents × dimensions.

    The plain cosine of two such sums is the dense soft cosine. With `rescale`, each row of X is
    first scaled in place so that its largest weight is 1.
    """
    if rescale:
        scale_rows(X)
    used = np.flatnonzero(np.bincount(X.indices, minlength=X.shape[1]))
    sums = X[:, used].astype(np.float32) @ unit_rows(vectors[used])
    # SciPy would search the array for its entries, which is slow.
    n_documents, dimensions = sums.shape
    columns = np.tile(np.arange(dimensions, dtype=np.int32), n_documents)
    starts = np.arange(n_documents + 1, dtype=sparse.get_index_dtype(maxval=sums.size)) * dimensions
    return sparse.csr_array((sums.ravel(), columns, starts), shape=sums.shape)
