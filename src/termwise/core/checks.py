"""Checks on arguments that several methods share."""

from __future__ import annotations

from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from termwise.core.errors import InputError
from termwise.core.lazy import sparse

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

    from termwise.core.arrays import MatrixLike, Sparse
    from termwise.core.sparse_rows import RowMatrix


def check_count(name: str, value: object, least: int) -> None:
    """Raise an InputError unless the argument `name` is a whole number of at least `least`."""
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")


def first_bad_entry(matrix: RowMatrix, *, signed: bool) -> tuple[int, int, float] | None:
    """Return the row, column and value of a CSR matrix's first bad entry, or None if it has none.

    An entry is bad if it is not finite or, unless `signed`, if it is negative.
    """
    is_bad = ~np.isfinite(matrix.data)
    if not signed:
        is_bad |= matrix.data < 0
    bad = np.flatnonzero(is_bad)
    if not len(bad):
        return None
    row = np.searchsorted(matrix.indptr, bad[0], side="right") - 1
    return int(row), int(matrix.indices[bad[0]]), float(matrix.data[bad[0]])


def checked_csr(name: str, matrix: MatrixLike) -> sparse.csr_array:
    """Return any matrix of real numbers as a CSR array whose structure compiled code can trust.

    It may share memory with `matrix`, and hold unsorted or repeated entries, NaN and infinity.
    """
    return checked_matrix(name, matrix).tocsr()


def checked_if_sparse(name: str, X: MatrixLike) -> MatrixLike:
    """Return a sparse X as a checked CSR array, and any other X as it is.

    scikit-learn validates an estimator's input, but trusts a sparse matrix's indices.
    """
    return checked_csr(name, X) if sparse.issparse(X) else X


def checked_matrix(name: str, matrix: MatrixLike) -> sparse.csr_array | sparse.csc_array:
    """Return what `checked_csr` does, but leave a CSC matrix CSC, which saves a conversion."""
    array: Sparse = matrix if sparse.issparse(matrix) else real_array(name, matrix)
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError(
            f"{name} must be a matrix of real numbers, not {array.dtype} of shape {array.shape}"
        )
    # SciPy computes neither in half precision nor in a foreign byte order.
    dtype = np.float32 if array.dtype.char == "e" else array.dtype.newbyteorder("=")
    if not sparse.issparse(array):
        return sparse.csr_array(array.astype(dtype, copy=False))
    try:
        return _rebuilt(array, dtype)
    except (ValueError, TypeError, OverflowError) as error:
        raise InputError(f"{name} is a damaged sparse matrix: {error}") from error


def real_array(name: str, values: ArrayLike) -> np.ndarray:
    """Return `values` as an array of real numbers, which is no copy if they already are one."""
    try:
        array = np.asarray(values)
        array = array.astype(np.float64) if array.dtype in (object, np.longdouble) else array
    except (ValueError, TypeError, OverflowError) as error:
        raise InputError(f"{name} must be an array of real numbers: {error}") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must be an array of real numbers, not of {array.dtype}")
    return array


def _rebuilt(matrix: Sparse, dtype: DTypeLike) -> sparse.csr_array | sparse.csc_array:
    """Return the matrix built anew from its arrays, which raises an error if they are damaged.

    SciPy's constructors check the arrays' lengths, and all of a COO or DIA matrix.
    """
    if matrix.format == "lil":
        lengths = [len(row) for row in matrix.rows]
        if len(lengths) != matrix.shape[0] or lengths != [len(row) for row in matrix.data]:
            raise ValueError("its rows and their values differ in length")
    if matrix.format in ("lil", "dok"):
        matrix = matrix.tocsr()
    data, shape = matrix.data.astype(dtype, copy=False), matrix.shape
    if matrix.format == "dia":
        return sparse.dia_array((data, matrix.offsets), shape=shape).tocsr()
    index_arrays = matrix.coords if matrix.format == "coo" else (matrix.indices, matrix.indptr)
    if any(array.dtype.kind not in "iu" for array in index_arrays):
        raise ValueError("its indices are not integers")
    if matrix.format == "coo":
        return sparse.coo_array((data, index_arrays), shape=shape).tocsr()
    # `check_format` skips this if the last offset is 0, and its differences can overflow.
    if (matrix.indptr[1:] < matrix.indptr[:-1]).any():
        raise ValueError("indptr must be a non-decreasing sequence")
    matrix = getattr(sparse, f"{matrix.format}_array")((data, *index_arrays), shape=shape)
    matrix.check_format(full_check=True)
    if matrix.format == "bsr" and np.remainder(shape, matrix.blocksize).any():
        raise ValueError("its blocks do not fill its shape")
    return matrix.tocsr() if matrix.format == "bsr" else matrix
