"""Sparse matrices for prediction. Small ones do without SciPy, which is slow to import."""

from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from termwise.core.lazy import sparse

_MOST_ENTRIES = 2000


@dataclass(eq=False)
class FewRows:
    """As much of `csr_array` as a model's prediction uses. `tocsr` gives the real one."""

    data: np.ndarray
    indices: np.ndarray
    indptr: np.ndarray
    shape: tuple[int, int]

    def tocsr(self) -> Any:
        return sparse.csr_array((self.data, self.indices, self.indptr), self.shape)

    def astype(self, dtype: Any) -> "FewRows":
        return replace(self, data=self.data.astype(dtype))

    def eliminate_zeros(self) -> None:
        kept = self.data != 0
        self.indptr = np.append(0, np.cumsum(kept))[self.indptr].astype(np.int32)
        self.data, self.indices = self.data[kept], self.indices[kept]

    def __matmul__(self, dense: np.ndarray) -> np.ndarray:
        sums = np.zeros((self.shape[0], *dense.shape[1:]), np.result_type(dense, self.data))
        rows = row_of_entries(self)
        for start in range(0, len(rows), _MOST_ENTRIES):
            own = slice(start, start + _MOST_ENTRIES)
            terms = (dense[self.indices[own]].T * self.data[own]).T
            np.add.at(sums, rows[own], terms)  # in SciPy's order, so to the same bits
        return sums


@cache
def _has_scipy() -> bool:
    """An exported model does without it."""
    return find_spec("scipy") is not None


def gather(
    values: np.ndarray, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]
) -> Any:
    """The matrix with these entries, repeats added up: a `FewRows` or a `csr_array`."""
    if len(values) > _MOST_ENTRIES and _has_scipy():
        places = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
        return sparse.csr_array((values, places), shape)
    keys, key_of = np.unique(rows.astype(np.int64) << 32 | columns, return_inverse=True)
    sums = np.bincount(key_of, values, len(keys)).astype(values.dtype)
    ends = np.searchsorted(keys >> 32, np.arange(shape[0] + 1)).astype(np.int32)
    return FewRows(sums, (keys & 0xFFFFFFFF).astype(np.int32), ends, shape)


def row_of_entries(matrix: Any) -> np.ndarray:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))
