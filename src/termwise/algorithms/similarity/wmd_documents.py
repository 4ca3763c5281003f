"""Checked documents, as distributions of integer mass over the words in use."""

from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.similarity.transport import TOTAL_MASS
from termwise.algorithms.similarity.wmd_costs import ORIGIN, WordSpace
from termwise.core.checks import first_bad_entry
from termwise.core.errors import InputError

Bag = tuple[np.ndarray, np.ndarray]  # sorted words and their masses


def bag(documents: sparse.csr_array, row: int) -> Bag:
    entries = slice(documents.indptr[row], documents.indptr[row + 1])
    return documents.indices[entries], documents.data[entries]


def prepare(vectors: Any, **matrices: Any) -> tuple[WordSpace, list[sparse.csr_array]]:
    """Check the inputs, named as the caller knows them, and drop the terms that none uses."""
    vectors = _checked_vectors(vectors)
    weights = [_checked_weights(name, matrix, len(vectors)) for name, matrix in matrices.items()]
    used = np.zeros(len(vectors), bool)
    for matrix in weights:
        used[matrix.indices] = True
    terms = np.flatnonzero(used & vectors.any(axis=1))
    word_of = np.full(len(vectors), ORIGIN, np.int32)
    word_of[terms] = np.arange(1, len(terms) + 1)
    documents = []
    for matrix in weights:
        parts = _masses(matrix), word_of[matrix.indices], matrix.indptr
        merged = sparse.csr_array(parts, shape=(matrix.shape[0], len(terms) + 1))
        merged.sum_duplicates()
        merged.indices = merged.indices.astype(np.int32, copy=False)
        documents.append(merged)
    return WordSpace(vectors, terms), documents


def _checked_vectors(vectors: Any) -> np.ndarray:
    vectors = np.asarray(vectors)
    if vectors.ndim != 2 or vectors.shape[1] == 0 or vectors.dtype.kind not in "biuf":
        raise InputError(
            "vectors must be a terms × dimensions array of real numbers, "
            f"but has shape {vectors.shape} and type {vectors.dtype}"
        )
    if vectors.dtype != np.float32:
        vectors = vectors.astype(np.float64, copy=False)
    if not np.isfinite([vectors.min(initial=0), vectors.max(initial=0)]).all():
        row = np.argmin(np.isfinite(vectors).all(axis=1))
        raise InputError(f"vectors, row {row}: values must be finite")
    return vectors


def _checked_weights(name: str, matrix: Any, terms: int) -> sparse.csr_array:
    matrix = matrix if sparse.issparse(matrix) else np.asarray(matrix)
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError(
            f"{name} must be a documents × terms matrix of real numbers, "
            f"but has shape {matrix.shape} and type {matrix.dtype}"
        )
    if matrix.shape[1] != terms:
        raise InputError(f"{name} has {matrix.shape[1]} columns, but vectors has {terms} rows")
    weights = sparse.csr_array(matrix.astype(np.float64))
    weights.sum_duplicates()
    weights.eliminate_zeros()
    if bad := first_bad_entry(weights, signed=False):
        row, column, value = bad
        raise InputError(
            f"{name}, row {row}, column {column}: "
            f"weights must be finite and not negative, but this one is {value}"
        )
    return weights


def _masses(weights: sparse.csr_array) -> np.ndarray:
    """Scale each row to integers that sum to `TOTAL_MASS` exactly."""
    lengths = np.diff(weights.indptr)
    starts, lengths = weights.indptr[:-1][lengths > 0], lengths[lengths > 0]
    # Dividing by the largest weight first keeps the sum finite.
    shares = weights.data / np.repeat(np.maximum.reduceat(weights.data, starts), lengths)
    shares /= np.repeat(np.add.reduceat(shares, starts), lengths)
    masses = (shares * TOTAL_MASS).astype(np.int64)
    missing = TOTAL_MASS - np.add.reduceat(masses, starts)
    place = np.arange(len(masses)) - np.repeat(starts, lengths)
    return masses + (place < np.repeat(missing, lengths))
