"""The soft cosine measure, x'Sy / sqrt(x'Sx * y'Sy)."""

from functools import partial
from operator import call
from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.similarity.dataset_terms import DatasetTerms
from termwise.algorithms.similarity.inputs import (
    as_document_pair,
    as_term_matrix,
    as_vectors,
    unit_rows,
)
from termwise.algorithms.similarity.scm_search import SoftCosineSearch, scale_rows
from termwise.core.checks import check_count
from termwise.core.errors import InputError
from termwise.core.threads import run_each


def soft_cosine(X: Any, Y: Any, S: Any) -> np.ndarray:
    """All soft cosines, `X S Y'` normalized, as a dense float64 array.

    X and Y are documents × terms and S is terms × terms, sparse or dense. Scores are not clipped.
    A document whose x'Sx is not positive, such as an empty one, scores 0 against every other.
    """
    X, Y = as_document_pair(X=X, Y=Y)
    S = as_term_matrix(S, X.shape[1])
    if not np.isfinite(S.data).all():
        raise InputError("S holds NaN or infinity")
    if X.shape[0] == 0:
        return np.empty((0, Y.shape[0]))
    terms = DatasetTerms(X, Y, dtype=np.float64, checked=True)
    return SoftCosineSearch(Y, X, terms=terms, checked=True).all_pairs(S)


def soft_cosine_neighbors(
    X_query: Any,
    X_train: Any,
    k: int,
    *,
    S: Any = None,
    vectors: Any = None,
    normalize: bool = True,
    threads: int = 1,
) -> tuple[np.ndarray, np.ndarray]:
    """The `k` training documents most similar to each query, in float32 arithmetic.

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
    X_query, X_train = as_document_pair(X_query=X_query, X_train=X_train)
    if vectors is not None:
        vectors = as_vectors(vectors, X_train.shape[1])
        X_query, X_train = (_sum_vectors(X, vectors, normalize) for X in (X_query, X_train))
        X_query, X_train = as_document_pair(X_query=X_query, X_train=X_train)
    terms = DatasetTerms(X_train, X_query, checked=True)
    preparations = (
        partial(SoftCosineSearch, X_query, X_train, normalize=normalize, terms=terms, checked=True),
        partial(terms.restrict, S),
    )
    search, restricted = run_each(call, preparations, threads)
    return search.neighbors(k, restricted, threads=threads)


def _sum_vectors(X: sparse.csr_array, vectors: np.ndarray, rescale: bool) -> sparse.csr_array:
    """Each document's weighted sum of unit vectors, whose plain cosine is the dense measure."""
    if rescale:
        scale_rows(X)
    used = np.flatnonzero(np.bincount(X.indices, minlength=X.shape[1]))
    sums = X[:, used].astype(np.float32) @ unit_rows(vectors[used])
    # SciPy would search the array for its entries, which is slow.
    count, width = sums.shape
    columns = np.tile(np.arange(width, dtype=np.int32), count)
    starts = np.arange(count + 1, dtype=sparse.get_index_dtype(maxval=sums.size)) * width
    return sparse.csr_array((sums.ravel(), columns, starts), shape=sums.shape)
