"""Each word's nearest words by cosine: found once, reused by every matrix of a grid."""

from contextlib import nullcontext
from dataclasses import dataclass
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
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
_TILE = 512  # cosines are computed for so many words against so many
_NO_KEY = np.iinfo(np.int64).min


@dataclass(frozen=True)
class TermNeighbors:
    """The nearest other words of each term that has a vector, nearest first.

    Row r belongs to term `embedded[r]`. It has `limit` entries, or all other words if fewer.
    """

    n_terms: int  # with and without a vector
    limit: int
    embedded: np.ndarray  # the terms that have a vector, in rising order
    indices: np.ndarray  # words × neighbours, as positions in `embedded`
    cosines: np.ndarray  # words × neighbours

    def save(self, path: PathLike) -> None:
        """Write the lists to a file that `load` reads."""
        arrays = {"embedded": self.embedded, "indices": self.indices, "cosines": self.cosines}
        save_arrays(path, _KIND, _VERSION, {"n_terms": self.n_terms, "limit": self.limit}, arrays)

    @classmethod
    def load(cls, path: PathLike) -> "TermNeighbors":
        """Return the lists that `save` wrote, after checking that kernels can trust them."""
        header, arrays = load_arrays(path, _KIND, _VERSION)
        with reading(path, _KIND):
            neighbors = cls(header["n_terms"], header["limit"], **arrays)
            if not neighbors._is_consistent():
                raise InputError(f"{path}: damaged: its neighbour lists do not fit its terms")
        return neighbors

    def _is_consistent(self) -> bool:
        """Return whether types and shapes agree, and each row lists distinct other words."""
        n_words = len(self.embedded)
        arrays = self.embedded, self.indices, self.cosines
        if not (
            type(self.n_terms) is type(self.limit) is int
            and [array.dtype for array in arrays] == [np.intp, np.int32, np.float32]
            and all(array.flags.c_contiguous for array in arrays)
            and self.embedded.ndim == 1
            and self.indices.shape == self.cosines.shape == (n_words, _width(n_words, self.limit))
        ):
            return False
        # A column has room for each other word only once.
        words = np.sort(np.column_stack([self.indices, np.arange(n_words, dtype=np.int32)]))
        terms = np.hstack([-1, self.embedded, self.n_terms])
        return bool(
            (terms[1:] > terms[:-1]).all()
            and (words[:, 1:] > words[:, :-1]).all()
            and ((words[:, 0] >= 0) & (words[:, -1] < n_words)).all()
            and np.isfinite(self.cosines).all()
        )


def find_term_neighbors(vectors: ArrayLike, limit: int, *, threads: int = 1) -> TermNeighbors:
    """Return the `limit` nearest words, by cosine, of each word with a nonzero vector.

    `vectors` is terms × dimensions. Ties go to the lowest index. Vectors whose entries are all +c
    or -c are compared exactly, by counting bits.
    """
    check_count("limit", limit, 0)
    check_count("threads", threads, 1)
    vectors = as_vectors(vectors)
    embedded = np.flatnonzero(vectors.any(axis=1))
    n_words = len(embedded)
    k = _width(n_words, limit)
    indices, cosines = np.empty((n_words, k), np.int32), np.empty((n_words, k), np.float32)
    word_vectors = np.ascontiguousarray(vectors[embedded] if n_words < len(vectors) else vectors)
    if k and is_one_bit(word_vectors):
        fill_from_bits(word_vectors > 0, indices, cosines, threads)
    elif k:
        # Our threads each call BLAS, which must not start its own as well.
        with threadpool_limits(1, "blas") if threads > 1 else nullcontext():
            _fill_from_floats(word_vectors, indices, cosines, threads)
    return TermNeighbors(len(vectors), int(limit), embedded, indices, cosines)


def _width(n_words: int, limit: int) -> int:
    """Return how many neighbours each word gets: `limit`, or all the others if they are fewer."""
    return max(min(int(limit), n_words - 1), 0)


def _fill_from_floats(
    vectors: np.ndarray, indices: np.ndarray, cosines: np.ndarray, threads: int
) -> None:
    """Write each word's k nearest other words into `indices`, and their cosines into `cosines`.

    Both are words × k, nearest first. Cosines are computed a square tile at a time. Each word
    collects the good ones as keys: integers that grow with the cosine (their upper half) and then
    fall with the other word's index (their lower half).
    """
    n_words, k = indices.shape
    tile_starts = range(0, n_words, _TILE)
    units = np.zeros((padded(n_words, _TILE), vectors.shape[1]), np.float32)
    capacity = padded(k + max(k // 2, 128))
    keys = np.empty((n_words, capacity), np.int64)
    counts = np.zeros(n_words, np.int64)
    bars = np.full(len(units), -np.inf, np.float32)  # the least cosine that each word still takes
    locks = {top: Lock() for top in tile_starts}

    def prepare(top: int) -> None:
        rows = slice(top, min(top + _TILE, n_words))
        units[rows] = unit_rows(vectors[rows])
        keys[rows] = _NO_KEY

    def compare(top: int) -> None:
        # The copy keeps NumPy from rounding diagonal tiles differently, by another BLAS routine.
        row_units = units[top : top + _TILE].copy()
        tile = aligned_empty((_TILE, _TILE), np.float32)
        arrays = tile, tile.view(np.int32), keys, counts, bars, bars.view(np.int32)
        for left in range(top, n_words, _TILE):
            np.matmul(row_units, units[left : left + _TILE].T, out=tile)
            # A tile adds keys to the words of both its rows and its columns.
            with locks[top], locks[left] if left > top else nullcontext():
                _collect(arrays, top, left, k, n_words, capacity)

    def decode(top: int) -> None:
        rows = slice(top, top + _TILE)
        best_keys = np.sort(keys[rows])[:, : -k - 1 : -1]
        indices[rows] = ~best_keys  # storing as int32 keeps the lower half
        signed_bits = (best_keys >> 32).astype(np.int32)
        cosines[rows] = np.copysign(abs(signed_bits).view(np.float32), signed_bits)

    for stage in prepare, compare, decode:
        run_each(stage, tile_starts, threads)


@kernel()
def _collect(arrays: Any, top: int, left: int, k: int, n_words: int, capacity: int) -> None:
    """Offer each cosine above the diagonal to both of its words, if it reaches that word's bar.

    The tile's rows are the words from `top` on, and its columns those from `left` on. A word stores
    an offer as a key. Once it has `capacity` keys, it drops all but about the best `k`, and raises
    its bar. The `_bits` arrays are the same memory, read as integers.
    """
    tile, tile_bits, keys, counts, bars, bar_bits = pointers(arrays)
    for i in range(top, lower(top + _TILE, n_words)):
        row = (i - top) * _TILE - left
        for first in range(left, left + _TILE, WIDE):
            wanted = (1 << lower(higher(n_words - first, 0), WIDE)) - 1
            wanted &= -1 << lower(higher(i + 1 - first, 0), WIDE)
            cosines = load_wide(tile, row + first)
            offers = ~greater(repeat_wide(bars[i]), cosines) & wanted
            offers |= (~greater(load_wide(bars, first), cosines) & wanted) << WIDE
            while offers:
                bit = lowest_bit(offers)
                offers &= offers - 1
                j = first + bit % WIDE
                word, neighbor = (i, j) if bit < WIDE else (j, i)
                word_keys = shifted(keys, word * capacity)
                word_keys[counts[word]] = (
                    _swap_sign_form(tile_bits[row + j]) << 32 | ~neighbor & 0xFFFFFFFF
                )
                counts[word] += 1
                if counts[word] == capacity:
                    counts[word], least = _thin(word_keys, capacity, k)
                    bar_bits[word] = _swap_sign_form(least >> 32)


@kernel(inline=True)
def _swap_sign_form(bits: int) -> int:
    """Return an integer that sorts as the float32 with these bits does, or the reverse.

    The function is its own inverse, except that both zeros give 0.
    """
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
