"""Checks and conversions of what the similarity functions are given."""

from typing import Any

import numpy as np
from scipy import sparse

from termwise.core.checks import checked_csr, checked_matrix, first_bad_entry, real_array
from termwise.core.errors import InputError

# Products of three such numbers, and their sums, stay within float32.
_LARGEST = 1e9
_ROWS_AT_ONCE = 256


def check_magnitude(name: str, values: np.ndarray) -> None:
    if not -_LARGEST <= values.min(initial=0) <= values.max(initial=0) <= _LARGEST:
        raise InputError(f"{name} holds NaN, infinity or a number beyond ±{_LARGEST:.0e}")


def as_documents(name: str, X: Any, *, signed: bool = True) -> sparse.csr_array:
    """A float64 copy of a documents × terms matrix, without repeated entries or stored zeros."""
    X = checked_csr(name, X)
    X = sparse.csr_array((X.data, X.indices, X.indptr), X.shape, np.float64, copy=True)
    X.sum_duplicates()
    X.eliminate_zeros()
    if bad := first_bad_entry(X, signed=signed):
        rule = "finite" if signed else "finite and not negative"
        raise InputError(
            f"{name}, row {bad[0]}, column {bad[1]}: weights must be {rule}, but this is {bad[2]}"
        )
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
    S = checked_matrix("S", S)
    if S.shape != (n_terms, n_terms):
        raise InputError(f"S must be terms × terms, {n_terms} × {n_terms}, not {S.shape}")
    return S.tocsc()


def as_vectors(vectors: Any, n_terms: int | None = None) -> np.ndarray:
    vectors = real_array("vectors", vectors)
    if vectors.ndim != 2:
        raise InputError(
            "vectors must be a terms × dimensions array (see align_vectors), "
            f"not of shape {vectors.shape}"
        )
    if n_terms is not None and len(vectors) != n_terms:
        raise InputError(f"vectors has {len(vectors)} rows, but there are {n_terms} terms")
    if not np.isfinite(vectors).all():
        row = np.isfinite(vectors).all(axis=1).argmin()
        raise InputError(f"vectors: row {row} holds NaN or infinity")
    return vectors


def is_one_bit(vectors: np.ndarray) -> bool:
    """Whether every entry is +c or -c."""
    parts = (vectors[at : at + _ROWS_AT_ONCE] for at in range(0, len(vectors), _ROWS_AT_ONCE))
    return all((np.abs(part) == abs(vectors[0, 0])).all() for part in parts)


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1, as float32. Zero rows stay zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    lengths[lengths == 0] = 1
    return np.divide(vectors, lengths[:, None], out=np.empty(vectors.shape, np.float32))
