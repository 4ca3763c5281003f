"""Checks on arguments that several methods share."""

from __future__ import annotations

from numbers import Integral
from typing import Any

import numpy as np

from termwise.core.errors import InputError
from termwise.core.lazy import sparse


def check_count(name: str, value: Any, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")


def first_bad_entry(matrix: Any, *, signed: bool) -> tuple[int, int, float] | None:
    """Row, column and value of a CSR entry that is not finite or, unless `signed`, is negative."""
    bad = np.flatnonzero(~np.isfinite(matrix.data) | ((matrix.data < 0) & (not signed)))
    if not len(bad):
        return None
    row = np.searchsorted(matrix.indptr, bad[0], side="right") - 1
    return int(row), int(matrix.indices[bad[0]]), float(matrix.data[bad[0]])


def checked_csr(name: str, matrix: Any) -> sparse.csr_array:
    """Any dense or sparse matrix of real numbers, with a structure that compiled code can trust.

    It may share memory with `matrix`, and hold unsorted or repeated entries, NaN and infinity.
    """
    return checked_matrix(name, matrix).tocsr()


def checked_matrix(name: str, matrix: Any) -> Any:
    """As `checked_csr`, but a sparse array by columns if `matrix` is, which saves a conversion."""
    if not sparse.issparse(matrix):
        matrix = real_array(name, matrix)
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError(
            f"{name} must be a matrix of real numbers, not {matrix.dtype} of shape {matrix.shape}"
        )
    # SciPy computes neither in half precision nor in a foreign byte order.
    dtype = np.float32 if matrix.dtype.char == "e" else matrix.dtype.newbyteorder("=")
    if not sparse.issparse(matrix):
        return sparse.csr_array(matrix.astype(dtype, copy=False))
    try:
        return _rebuilt(matrix, dtype)
    except (ValueError, TypeError, OverflowError) as error:
        raise InputError(f"{name} is a damaged sparse matrix: {error}") from error


def real_array(name: str, values: Any) -> np.ndarray:
    """`values` as an array of real numbers; not copied if it already is one."""
    try:
        array = np.asarray(values)
        array = array.astype(np.float64) if array.dtype == object else array
    except (ValueError, TypeError, OverflowError) as error:
        raise InputError(f"{name} must be an array of real numbers: {error}") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must be an array of real numbers, not of {array.dtype}")
    return array


def _rebuilt(matrix: Any, dtype: Any) -> Any:
    """SciPy's constructors check the arrays' lengths, and all of a COO or DIA matrix."""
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
