"""A model file's content, checked as it is taken out. A fault is a ValueError that names it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from termwise.core.checks import checked_csr
from termwise.core.lazy import sparse
from termwise.text.columns import HashedColumns

# No fit comes near it, and products of two such numbers stay far inside float32.
_LARGEST = 1e9
_CSR_PARTS = ("data", "indices", "indptr")


class ModelContent:
    """The header and the arrays of a model file, with methods that return them checked."""

    def __init__(self, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
        self.header = header
        self.arrays = arrays
        self.classes = self.names("classes")
        if len(self.classes) < 2:
            raise ValueError("there must be two classes or more")

    def names(self, key: str) -> list[str]:
        """Return the header's list of distinct texts under this key."""
        names = self.header[key]
        if not isinstance(names, list) or not set(map(type, names)) <= {str}:
            raise ValueError(f"the {key} must be a list of texts")
        if len(set(names)) < len(names):
            raise ValueError(f"the {key} must differ from each other")
        return names

    def numbers(self, name: str, *shape: int | None) -> np.ndarray:
        """Return an array of moderate, finite floats. None in `shape` stands for any length."""
        array = self._array(name, "f", shape)
        # NumPy is slow at float16, whose only bad values have all exponent bits set.
        if array.dtype == np.float16:
            sound = (array.view(np.uint16) & 0x7C00).max(initial=0) < 0x7C00
        else:
            sound = -_LARGEST <= array.min(initial=0) <= array.max(initial=0) <= _LARGEST
        if not sound:
            raise ValueError(f"{name} holds NaN or a number beyond ±{_LARGEST:g}")
        return array

    def bytes(self, name: str, *shape: int | None) -> np.ndarray:
        """Return an array of signed bytes, of this shape."""
        array = self._array(name, "i", shape)
        if array.dtype != np.int8:
            raise ValueError(f"{name} must hold int8, as it has scales")
        return array

    def indices(self, name: str, below: int, *shape: int | None) -> np.ndarray:
        """Return an array of this shape, whose whole numbers go from 0 to `below` - 1."""
        array = self._array(name, "iu", shape)
        if array.size and not 0 <= array.min() <= array.max() < below:
            raise ValueError(f"{name} must hold whole numbers from 0 to {below - 1}")
        return array.astype(np.int32, copy=False)

    def hashes(self, name: str) -> np.ndarray:
        """Return a vector of 64-bit hashes."""
        array = self._array(name, "u", (None,))
        if array.dtype != np.uint64:
            raise ValueError(f"{name} must hold uint64")
        return array

    def columns(self, name: str, has_pairs: bool = False) -> HashedColumns:
        """Return the columns that a vector of distinct hashes names."""
        columns = HashedColumns(self.hashes(name), has_pairs)
        if not columns.are_distinct():
            raise ValueError(f"the {name} must differ from each other")
        return columns

    def matrix(self, name: str, rows: int, columns: int) -> sparse.csr_array:
        """Return the rows × columns matrix that `matrix_arrays` stored under this name."""
        data = self.numbers(f"{name}_data", None).astype(np.float32, copy=False)
        indices = self.indices(f"{name}_indices", columns, len(data))
        ends = self.indices(f"{name}_indptr", len(data) + 1, rows + 1)
        if ends[-1] != len(data):
            raise ValueError(f"{name}_indptr must end at the number of entries")
        return checked_csr(name, sparse.csr_array((data, indices, ends), (rows, columns)))

    def _array(self, name: str, kinds: str, shape: tuple[int | None, ...]) -> np.ndarray:
        """Return an array of this shape, whose type is of one of NumPy's `kinds`, such as "f"."""
        array = self.arrays[name]
        lengths = zip(array.shape, shape, strict=False)
        if array.ndim != len(shape) or any(want not in (None, has) for has, want in lengths):
            raise ValueError(f"{name} has the shape {array.shape}, which does not fit the rest")
        if array.dtype.kind not in kinds or not array.dtype.isnative or array.itemsize > 8:
            raise ValueError(f"{name} holds values of the type {array.dtype}")
        return array


def matrix_arrays(name: str, matrix: sparse.csr_array) -> dict[str, np.ndarray]:
    """Return a sparse matrix's three arrays, by their names in a model file."""
    return {f"{name}_{part}": getattr(matrix, part) for part in _CSR_PARTS}
