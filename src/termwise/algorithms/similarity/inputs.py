"""Checks and conversions of what the similarity functions are given."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from termwise.core.arrays import MatrixLike
from termwise.core.checks import checked_csr, checked_matrix, first_bad_entry, real_array
from termwise.core.errors import InputError

# Products of three such numbers, and their sums, stay within float32.
_LARGEST = 1e9
_ROWS_AT_ONCE = 256


def check_magnitude(name: str, values: np.ndarray) -> None:
    """Refuse values that are NaN or too large for float32 products. Errors call them `name`."""
    if not -_LARGEST <= values.min(initial=0) <= values.max(initial=0) <= _LARGEST:
        raise InputError(f"{name} holds NaN, infinity or a number beyond ±{_LARGEST:.0e}")


def as_documents(name: str, X: MatrixLike, *, signed: bool = True) -> sparse.csr_array:
    """Return a float64 copy of a documents × terms matrix, without repeats or stored zeros.

    Weights must be finite and, unless `signed`, not negative. Errors call the matrix `name`.
    """
    checked = checked_csr(name, X)
    arrays = checked.data, checked.indices, checked.indptr
    documents = sparse.csr_array(arrays, checked.shape, np.float64, copy=True)
    documents.sum_duplicates()
    documents.eliminate_zeros()
    if bad_entry := first_bad_entry(documents, signed=signed):
        row, column, value = bad_entry
        rule = "finite" if signed else "finite and not negative"
        raise InputError(
            f"{name}, row {row}, column {column}: weights must be {rule}, but this is {value}"
        )
    return documents


def as_document_pair(**matrices: MatrixLike) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Return checked float64 copies of two documents × terms matrices over the same terms.

    Errors call the matrices by their keywords.
    """
    first_name, second_name = matrices
    X = as_documents(first_name, matrices[first_name])
    Y = as_documents(second_name, matrices[second_name])
    if X.shape[1] != Y.shape[1]:
        raise InputError(f"{first_name} has {X.shape[1]} terms, but {second_name} has {Y.shape[1]}")
    return X, Y


def as_term_matrix(S: MatrixLike, n_terms: int) -> sparse.csc_array:
    """Return the checked terms × terms S, stored by columns. It is not copied if it already is."""
    matrix: sparse.sparray = checked_matrix("S", S)
    if matrix.shape != (n_terms, n_terms):
        raise InputError(f"S must be terms × terms, {n_terms} × {n_terms}, not {matrix.shape}")
    return matrix.tocsc()


def as_vectors(vectors: ArrayLike, n_terms: int | None = None) -> np.ndarray:
    """Return the vectors as a finite terms × dimensions array, with `n_terms` rows if given."""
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
    """Return whether every entry is +c or -c, for a single number c."""
    parts = (vectors[at : at + _ROWS_AT_ONCE] for at in range(0, len(vectors), _ROWS_AT_ONCE))
    return all((np.abs(part) == abs(vectors[0, 0])).all() for part in parts)


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Return the rows scaled to length 1, as float32. Zero rows stay zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    lengths[lengths == 0] = 1
    return np.divide(vectors, lengths[:, None], out=np.empty(vectors.shape, np.float32))
