"""Checked documents, as distributions of integer mass over the words in use."""

from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.similarity.inputs import as_documents, as_vectors
from termwise.algorithms.similarity.transport import TOTAL_MASS
from termwise.algorithms.similarity.wmd_costs import ORIGIN, WordSpace
from termwise.core.errors import InputError

Bag = tuple[np.ndarray, np.ndarray]  # sorted words and their masses


def bag(documents: sparse.csr_array, row: int) -> Bag:
    entries = slice(documents.indptr[row], documents.indptr[row + 1])
    return documents.indices[entries], documents.data[entries]


def prepare(vectors: Any, **matrices: Any) -> tuple[WordSpace, list[sparse.csr_array]]:
    """Check the inputs, named as the caller knows them, and drop the terms that none uses."""
    vectors = as_vectors(vectors)
    if vectors.shape[1] == 0:
        raise InputError("vectors has no dimensions")
    if vectors.dtype != np.float32:
        vectors = vectors.astype(np.float64, copy=False)
    weights = [_checked_weights(name, matrix, len(vectors)) for name, matrix in matrices.items()]
    counts = [np.bincount(matrix.indices, minlength=len(vectors)) for matrix in weights]
    terms = np.flatnonzero(np.any(counts, axis=0) & vectors.any(axis=1))
    # The last matrix is searched: its words come first, and its commonest share the cache.
    terms = terms[np.argsort(-counts[-1][terms], kind="stable")]
    word_of = np.full(len(vectors), ORIGIN, np.int32)
    word_of[terms] = np.arange(1, len(terms) + 1)
    documents = []
    for matrix in weights:
        parts = _masses(matrix), word_of[matrix.indices], matrix.indptr
        merged = sparse.csr_array(parts, shape=(matrix.shape[0], len(terms) + 1))
        merged.sum_duplicates()
        documents.append(merged)
    return WordSpace(vectors, terms), documents


def _checked_weights(name: str, matrix: Any, terms: int) -> sparse.csr_array:
    weights = as_documents(name, matrix, signed=False)
    if weights.shape[1] != terms:
        raise InputError(f"{name} has {weights.shape[1]} columns, but vectors has {terms} rows")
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
