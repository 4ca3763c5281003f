"""Sparse matrices for prediction. Small ones do without SciPy, which is slow to import."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, TypeAlias, Union

import numpy as np

from termwise.core.lazy import sparse

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

# A matrix in compressed sparse rows, from SciPy or not.
RowMatrix: TypeAlias = Union["FewRows", "sparse.csr_array"]

_MOST_ENTRIES = 2000


@dataclass(eq=False)
class FewRows:
    """A small CSR matrix, with as much of SciPy's `csr_array` as a model's prediction uses."""

    data: np.ndarray
    indices: np.ndarray
    indptr: np.ndarray
    shape: tuple[int, int]

    def tocsr(self) -> sparse.csr_array:
        """Return the same matrix as SciPy's array."""
        return sparse.csr_array((self.data, self.indices, self.indptr), self.shape)

    def astype(self, dtype: DTypeLike) -> FewRows:
        """Return the matrix with a copy of its values in this type."""
        return replace(self, data=self.data.astype(dtype))

    def eliminate_zeros(self) -> None:
        """Remove the entries that are 0, in place."""
        kept = self.data != 0
        self.indptr = np.append(0, np.cumsum(kept))[self.indptr].astype(np.int32)
        self.data, self.indices = self.data[kept], self.indices[kept]

    def __matmul__(self, dense: np.ndarray) -> np.ndarray:
        sums = np.zeros((self.shape[0], *dense.shape[1:]), np.result_type(dense, self.data))
        rows = row_of_entries(self)
        for start in range(0, len(rows), _MOST_ENTRIES):
            block = slice(start, start + _MOST_ENTRIES)
            products = (dense[self.indices[block]].T * self.data[block]).T
            np.add.at(sums, rows[block], products)  # in SciPy's order, so to the same bits
        return sums


@cache
def _has_scipy() -> bool:
    """Return whether SciPy is installed, which an exported model does not require."""
    return find_spec("scipy") is not None


def gather(
    values: np.ndarray, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]
) -> RowMatrix:
    """Return the matrix that has `values[i]` at `rows[i], columns[i]`, with repeats added up."""
    if len(values) > _MOST_ENTRIES and _has_scipy():
        places = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
        return sparse.csr_array((values, places), shape)
    # A key holds the row above the column, so that sorted keys are in the order of CSR.
    keys, key_of = np.unique(rows.astype(np.int64) << 32 | columns, return_inverse=True)
    sums = np.bincount(key_of, values, len(keys)).astype(values.dtype)
    indptr = np.searchsorted(keys >> 32, np.arange(shape[0] + 1)).astype(np.int32)
    return FewRows(sums, (keys & 0xFFFFFFFF).astype(np.int32), indptr, shape)


def row_of_entries(matrix: RowMatrix) -> np.ndarray:
    """Return the row of each stored entry, in step with the matrix's `data` and `indices`."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))
