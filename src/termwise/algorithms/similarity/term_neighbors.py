"""Each word's nearest words by cosine: found once, reused by every matrix of a grid."""

from contextlib import nullcontext
from dataclasses import dataclass
from threading import Lock
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from termwise.algorithms.similarity.bit_neighbors import fill_from_bits
from termwise.algorithms.similarity.inputs import as_vectors, is_one_bit, unit_rows
from termwise.core.checks import check_count
from termwise.core.errors import InputError
from termwise.core.files import PathLike, load_arrays, reading, save_arrays
from termwise.core.jit import kernel
from termwise.core.simd import (
    LANES,
    WIDE,
    aligned_empty,
    count_bits,
    greater,
    higher,
    load,
    load_wide,
    lower,
    lowest_bit,
    padded,
    pointers,
    repeat,
    repeat_wide,
    shifted,
)
from termwise.core.threads import run_each

_KIND, _VERSION = "term neighbours", 1
_TILE = 512
_NO_KEY = np.iinfo(np.int64).min


@dataclass(frozen=True)
class TermNeighbors:
    """Row r lists the nearest other words of term `embedded[r]`, nearest first.

    `indices` are positions in `embedded`. A row has `limit` entries, or all other words if fewer.
    """

    n_terms: int
    limit: int
    embedded: np.ndarray
    indices: np.ndarray
    cosines: np.ndarray

    def save(self, path: PathLike) -> None:
        arrays = {"embedded": self.embedded, "indices": self.indices, "cosines": self.cosines}
        save_arrays(path, _KIND, _VERSION, {"n_terms": self.n_terms, "limit": self.limit}, arrays)

    @classmethod
    def load(cls, path: PathLike) -> "TermNeighbors":
        header, arrays = load_arrays(path, _KIND, _VERSION)
        with reading(path, _KIND):
            neighbors = cls(header["n_terms"], header["limit"], **arrays)
            if not neighbors._is_consistent():
                raise InputError(f"{path}: damaged: its neighbour lists do not fit its terms")
        return neighbors

    def _is_consistent(self) -> bool:
        n, arrays = len(self.embedded), (self.embedded, self.indices, self.cosines)
        if not (
            type(self.n_terms) is type(self.limit) is int
            and [array.dtype for array in arrays] == [np.intp, np.int32, np.float32]
            and all(array.flags.c_contiguous for array in arrays)
            and self.embedded.ndim == 1
            and self.indices.shape == self.cosines.shape == (n, _width(n, self.limit))
        ):
            return False
        # A column has room for each other word only once.
        words = np.sort(np.column_stack([self.indices, np.arange(n, dtype=np.int32)]))
        terms = np.hstack([-1, self.embedded, self.n_terms])
        return bool(
            (terms[1:] > terms[:-1]).all()
            and (words[:, 1:] > words[:, :-1]).all()
            and ((words[:, 0] >= 0) & (words[:, -1] < n)).all()
            and np.isfinite(self.cosines).all()
        )


def find_term_neighbors(vectors: Any, limit: int, *, threads: int = 1) -> TermNeighbors:
    """The `limit` nearest words of each word with a nonzero vector. Ties go to the lowest index.

    Vectors whose entries are all +c or -c are compared exactly, by counting bits.
    """
    check_count("limit", limit, 0)
    check_count("threads", threads, 1)
    vectors = as_vectors(vectors)
    embedded = np.flatnonzero(vectors.any(axis=1))
    n, k = len(embedded), _width(len(embedded), limit)
    indices, cosines = np.empty((n, k), np.int32), np.empty((n, k), np.float32)
    words = np.ascontiguousarray(vectors[embedded] if n < len(vectors) else vectors)
    if k and is_one_bit(words):
        fill_from_bits(words > 0, indices, cosines, threads)
    elif k:
        with threadpool_limits(1, "blas") if threads > 1 else nullcontext():
            _fill_from_floats(words, indices, cosines, threads)
    return TermNeighbors(len(vectors), int(limit), embedded, indices, cosines)


def _width(n: int, limit: int) -> int:
    return max(min(int(limit), n - 1), 0)


def _fill_from_floats(
    vectors: np.ndarray, indices: np.ndarray, cosines: np.ndarray, threads: int
) -> None:
    """Each word collects keys: integers that grow with the cosine and then fall with the index."""
    n, k = indices.shape
    unit, tops = np.zeros((padded(n, _TILE), vectors.shape[1]), np.float32), range(0, n, _TILE)
    keys = np.empty((n, padded(k + max(k // 2, 128))), np.int64)
    counts, bars = np.zeros(n, np.int64), np.full(len(unit), -np.inf, np.float32)
    locks = {top: Lock() for top in tops}

    def prepare(top: int) -> None:
        rows = slice(top, min(top + _TILE, n))
        unit[rows], keys[rows] = unit_rows(vectors[rows]), _NO_KEY

    def compare(top: int) -> None:
        # The copy keeps NumPy from rounding diagonal tiles differently, by another BLAS routine.
        own, tile = unit[top : top + _TILE].copy(), aligned_empty((_TILE, _TILE), np.float32)
        arrays = tile, tile.view(np.int32), keys, counts, bars, bars.view(np.int32)
        for left in range(top, n, _TILE):
            np.matmul(own, unit[left : left + _TILE].T, out=tile)
            with locks[top], locks[left] if left > top else nullcontext():
                _collect(arrays, top, left, k, *keys.shape)

    def decode(top: int) -> None:
        rows = slice(top, top + _TILE)
        best = np.sort(keys[rows])[:, : -k - 1 : -1]
        signed = (best >> 32).astype(np.int32)
        indices[rows], cosines[rows] = ~best, np.copysign(abs(signed).view(np.float32), signed)

    for stage in prepare, compare, decode:
        run_each(stage, tops, threads)


@kernel()
def _collect(arrays: Any, top: int, left: int, k: int, n: int, capacity: int) -> None:
    """Offer each cosine above the diagonal to both of its words, if it reaches that word's bar."""
    tile, tile_bits, keys, counts, bars, bar_bits = pointers(arrays)
    for i in range(top, lower(top + _TILE, n)):
        row = (i - top) * _TILE - left
        for first in range(left, left + _TILE, WIDE):
            wanted = (1 << lower(higher(n - first, 0), WIDE)) - 1
            wanted &= -1 << lower(higher(i + 1 - first, 0), WIDE)
            cosines = load_wide(tile, row + first)
            offers = ~greater(repeat_wide(bars[i]), cosines) & wanted
            offers |= (~greater(load_wide(bars, first), cosines) & wanted) << WIDE
            while offers:
                bit = lowest_bit(offers)
                offers &= offers - 1
                j = first + bit % WIDE
                word, other = (i, j) if bit < WIDE else (j, i)
                own = shifted(keys, word * capacity)
                own[counts[word]] = _swap_sign_form(tile_bits[row + j]) << 32 | ~other & 0xFFFFFFFF
                counts[word] += 1
                if counts[word] == capacity:
                    counts[word], least = _thin(own, capacity, k)
                    bar_bits[word] = _swap_sign_form(least >> 32)


@kernel(inline=True)
def _swap_sign_form(bits: int) -> int:
    """Between a float32's bits and an integer that sorts like it. Both zeros give 0."""
    return -(2**31) - bits if bits < 0 else bits


@kernel()
def _thin(keys: Any, capacity: int, k: int) -> tuple[int, int]:
    """Keep little more than the best `k` keys; return their number and a key they all reach.

    Bisecting on counts vectorizes, where quickselect would mispredict every other branch.
    """
    low = high = keys[0]
    for slot in range(capacity):
        low, high = lower(low, keys[slot]), higher(high, keys[slot])
    kept = capacity
    while kept > k + (capacity - k) // 8:
        middle = (low | high) - ((low ^ high) >> 1)  # the mean, rounded up, without overflow
        count = capacity
        for slot in range(0, capacity, LANES):
            count -= count_bits(greater(repeat(middle), load(keys, slot)))
        if count >= k:
            low, kept = middle, count
        else:
            high = middle - 1
    end = 0
    for slot in range(capacity):
        key, keys[slot] = keys[slot], _NO_KEY
        keys[end] = key
        end += key >= low
    return end, low
