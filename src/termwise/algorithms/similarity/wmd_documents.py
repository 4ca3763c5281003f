"""Checked documents, as distributions of integer mass over the words in use."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from termwise.algorithms.similarity.inputs import as_documents, as_vectors
from termwise.algorithms.similarity.transport import TOTAL_MASS
from termwise.algorithms.similarity.wmd_costs import ORIGIN, WordSpace
from termwise.core.arrays import MatrixLike
from termwise.core.errors import InputError

Bag = tuple[np.ndarray, np.ndarray]  # sorted words and their masses


def bag(documents: sparse.csr_array, row: int) -> Bag:
    """Return one document's sorted words and their integer masses."""
    entries = slice(documents.indptr[row], documents.indptr[row + 1])
    return documents.indices[entries], documents.data[entries]


def prepare(vectors: ArrayLike, **matrices: MatrixLike) -> tuple[WordSpace, list[sparse.csr_array]]:
    """Return the space of the words in use, and each matrix as documents × words integer masses.

    `vectors` is terms × dimensions. The matrices are documents × terms, and errors call them by
    their keywords. Terms that no matrix uses are dropped, and all terms without a vector become the
    one word `ORIGIN`. The masses of a document sum to `TOTAL_MASS`, unless it is empty.
    """
    vectors = as_vectors(vectors)
    if vectors.shape[1] == 0:
        raise InputError("vectors has no dimensions")
    if vectors.dtype != np.float32:
        vectors = vectors.astype(np.float64, copy=False)
    weights = [_checked_weights(name, matrix, len(vectors)) for name, matrix in matrices.items()]
    frequencies = [np.bincount(matrix.indices, minlength=len(vectors)) for matrix in weights]
    terms = np.flatnonzero(np.any(frequencies, axis=0) & vectors.any(axis=1))
    # The last matrix is searched: its words come first, and its commonest share the cache.
    terms = terms[np.argsort(-frequencies[-1][terms], kind="stable")]
    word_of = np.full(len(vectors), ORIGIN, np.int32)
    word_of[terms] = np.arange(1, len(terms) + 1)
    documents = []
    for matrix in weights:
        arrays = _masses(matrix), word_of[matrix.indices], matrix.indptr
        merged = sparse.csr_array(arrays, shape=(matrix.shape[0], len(terms) + 1))
        merged.sum_duplicates()  # of the terms at the origin
        documents.append(merged)
    return WordSpace(vectors, terms), documents


def _checked_weights(name: str, matrix: MatrixLike, n_terms: int) -> sparse.csr_array:
    """Return a float64 copy of the matrix, which must have `n_terms` columns and no negatives."""
    weights = as_documents(name, matrix, signed=False)
    if weights.shape[1] != n_terms:
        raise InputError(f"{name} has {weights.shape[1]} columns, but vectors has {n_terms} rows")
    return weights


def _masses(weights: sparse.csr_array) -> np.ndarray:
    """Return the entries as integers, scaled so that each row sums to `TOTAL_MASS` exactly."""
    lengths = np.diff(weights.indptr)
    starts, lengths = weights.indptr[:-1][lengths > 0], lengths[lengths > 0]
    # Dividing by the largest weight first keeps the sum finite.
    shares = weights.data / np.repeat(np.maximum.reduceat(weights.data, starts), lengths)
    shares /= np.repeat(np.add.reduceat(shares, starts), lengths)
    masses = (shares * TOTAL_MASS).astype(np.int64)
    # What rounding down has lost goes to the row's first entries, one unit each.
    missing = TOTAL_MASS - np.add.reduceat(masses, starts)
    place_in_row = np.arange(len(masses)) - np.repeat(starts, lengths)
    return masses + (place_in_row < np.repeat(missing, lengths))
