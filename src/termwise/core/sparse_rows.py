"""Sparse matrices for prediction. Small ones do without SciPy, which is slow to import."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from math import prod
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
        width = prod(dense.shape[1:])
        row_starts = row_of_entries(self).astype(np.intp) * width
        for start in range(0, len(row_starts), _MOST_ENTRIES):
            block = slice(start, start + _MOST_ENTRIES)
            products = dense.take(self.indices[block], axis=0).T * self.data[block]
            places = np.arange(width)[:, None] + row_starts[block]
            # This adds in SciPy's order, so to the same bits. It is fast only on flat arrays.
            np.add.at(sums.ravel(), places.ravel(), products.ravel())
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
    # Sorted keys are in the order of CSR.
    keys, key_of = distinct_keys(rows.astype(np.int64) * shape[1] + columns)
    sums = np.bincount(key_of, values, len(keys)).astype(values.dtype)
    indptr = np.searchsorted(keys, np.arange(shape[0] + 1) * shape[1]).astype(np.int32)
    return FewRows(sums, (keys % shape[1]).astype(np.int32), indptr, shape)


def distinct_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct ones of some int64 keys, ascending, and each key's index among them.

    No key may be negative. This is `np.unique(keys, return_inverse=True)`, but where it can, it
    sorts each key with its place in its low bits, which is several times as fast as `argsort`.
    """
    place_bits = len(keys).bit_length()
    if not len(keys) or int(keys.max()).bit_length() + place_bits > 63:
        return np.unique(keys, return_inverse=True)
    tagged = np.sort(keys << place_bits | np.arange(len(keys)))
    ascending = tagged >> place_bits
    is_new = np.ones(len(keys), bool)
    is_new[1:] = ascending[1:] != ascending[:-1]
    index_of = np.empty(len(keys), np.intp)
    index_of[tagged & ((1 << place_bits) - 1)] = is_new.cumsum() - 1
    return ascending[is_new], index_of


def row_of_entries(matrix: RowMatrix) -> np.ndarray:
    """Return the row of each stored entry, in step with the matrix's `data` and `indices`."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))
