"""Checks and conversions of what the soft cosine functions are given."""

from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse

from termwise.core.errors import InputError

# Products of three such numbers, and their sums, stay within float32.
_LARGEST = 1e9


def check_count(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")


def check_magnitude(name: str, values: np.ndarray) -> None:
    if not -_LARGEST <= values.min(initial=0) <= values.max(initial=0) <= _LARGEST:
        raise InputError(f"{name} holds NaN, infinity or a number beyond ±{_LARGEST:.0e}")


def as_documents(name: str, X: Any) -> sparse.csr_array:
    """A float64 copy of a documents × terms matrix, without repeated entries or stored zeros."""
    if np.ndim(X) != 2:
        raise InputError(f"{name} must be a documents × terms matrix, not of shape {np.shape(X)}")
    X = sparse.csr_array(X, dtype=np.float64, copy=True)
    X.sum_duplicates()
    X.eliminate_zeros()
    if not (finite := np.isfinite(X.data)).all():
        row = np.searchsorted(X.indptr, finite.argmin(), side="right") - 1
        raise InputError(f"{name}: row {row} holds NaN or infinity")
    return X


def as_document_pair(**matrices: Any) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Two matrices over the same terms. Errors call them by their keywords."""
    X, Y = (as_documents(name, matrix) for name, matrix in matrices.items())
    if X.shape[1] != Y.shape[1]:
        first, second = matrices
        raise InputError(f"{first} has {X.shape[1]} terms, but {second} has {Y.shape[1]}")
    return X, Y


def as_term_matrix(S: Any, n_terms: int) -> sparse.csc_array:
    """`S` by columns; not copied if it already is."""
    if np.shape(S) != (n_terms, n_terms):
        raise InputError(f"S must be terms × terms, {n_terms} × {n_terms}, not {np.shape(S)}")
    return sparse.csc_array(S)


def as_vectors(vectors: Any, n_terms: int | None = None) -> np.ndarray:
    vectors = np.asarray(vectors)
    if vectors.ndim != 2 or vectors.dtype.kind not in "fiub":
        raise InputError(
            "vectors must be a terms × dimensions array of numbers (see align_vectors), "
            f"not {vectors.dtype} of shape {vectors.shape}"
        )
    if n_terms is not None and len(vectors) != n_terms:
        raise InputError(f"vectors has {len(vectors)} rows, but there are {n_terms} terms")
    if not (finite := np.isfinite(vectors).all(axis=1)).all():
        raise InputError(f"vectors: row {finite.argmin()} holds NaN or infinity")
    return vectors


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1, as float32. Zero rows stay zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    lengths[lengths == 0] = 1
    return np.divide(vectors, lengths[:, None], out=np.empty(vectors.shape, np.float32))
