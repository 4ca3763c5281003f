"""Each word's nearest words by cosine: found once, reused by every matrix of a grid."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from termwise.algorithms.similarity.inputs import as_vectors, check_count, unit_rows
from termwise.core.errors import InputError
from termwise.core.files import PathLike, load_arrays, reading, save_arrays
from termwise.core.jit import kernel
from termwise.core.simd import (
    WIDE,
    aligned_empty,
    count_bits,
    greater,
    load_wide,
    lowest_bit,
    repeat_wide,
)

_KIND, _VERSION = "term neighbours", 1
_TILE = 512
_NO_KEY = np.iinfo(np.int64).min

# Writes the cosines of the words from `top` on with those from `left` on into a square tile.
_TileFiller = Callable[[int, int, np.ndarray], object]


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
        n = len(self.embedded)
        return bool(
            self.indices.shape == self.cosines.shape == (n, _width(n, self.limit))
            and (np.diff(self.embedded, prepend=-1, append=self.n_terms) > 0).all()
            and self.indices.min(initial=0) >= 0
            and self.indices.max(initial=-1) < n
        )


def find_term_neighbors(vectors: Any, limit: int) -> TermNeighbors:
    """The `limit` nearest words of each word with a nonzero vector. Ties go to the lowest index.

    Vectors whose entries are all +c or -c are compared exactly, by counting bits.
    """
    vectors = as_vectors(vectors)
    check_count("limit", limit, 0)
    embedded = np.flatnonzero(vectors.any(axis=1))
    n, k = len(embedded), _width(len(embedded), limit)
    indices, cosines = np.empty((n, k), np.int32), np.empty((n, k), np.float32)
    if k:
        keys = _search(_tile_filler(vectors[embedded]), n, k)
        for start in range(0, n, _TILE):
            rows = slice(start, start + _TILE)
            keys[rows].sort()
            _decode(keys[rows], indices[rows], cosines[rows])
    return TermNeighbors(len(vectors), int(limit), embedded, indices, cosines)


def _width(n: int, limit: int) -> int:
    return max(min(limit, n - 1), 0)


def _tile_filler(vectors: np.ndarray) -> _TileFiller:
    padding = -len(vectors) % _TILE
    if _is_one_bit(vectors):
        dimensions = vectors.shape[1]
        packed = np.packbits(vectors > 0, axis=1)
        words = np.pad(packed, ((0, padding), (0, -packed.shape[1] % 32))).view(np.uint32)
        panels = words.reshape(-1, _TILE, words.shape[1]).transpose(0, 2, 1).copy()
        return lambda top, left, tile: _bit_cosines(
            words[top : top + _TILE], panels[left // _TILE], dimensions, tile
        )
    unit = np.pad(unit_rows(vectors), ((0, padding), (0, 0)))
    # The copy keeps NumPy from rounding diagonal tiles differently, through another BLAS routine.
    return lambda top, left, tile: np.matmul(
        unit[top : top + _TILE].copy() if top == left else unit[top : top + _TILE],
        unit[left : left + _TILE].T,
        out=tile,
    )


def _is_one_bit(vectors: np.ndarray) -> bool:
    size = abs(vectors[0, 0])
    starts = range(0, len(vectors), _TILE)
    return all((np.abs(vectors[start : start + _TILE]) == size).all() for start in starts)


def _search(fill: _TileFiller, n: int, k: int) -> np.ndarray:
    """For each word, unsorted keys among which are its best `k`."""
    keys = np.full((n, k + max(k // 2, 128)), _NO_KEY)
    counts = np.zeros(n, np.int64)
    bars = np.full(n + -n % _TILE, np.inf, np.float32)
    bars[:n] = -np.inf
    tile = aligned_empty((_TILE, _TILE), np.float32)
    for top in range(0, n, _TILE):
        for left in range(top, n, _TILE):
            fill(top, left, tile)
            _collect(tile, top, left, k, keys, counts, bars)
    return keys


@kernel()
def _bit_cosines(words: np.ndarray, panel: np.ndarray, dimensions: int, tile: np.ndarray) -> None:
    differing = np.empty(_TILE, np.uint32)
    for row in range(_TILE):
        differing[:] = 0
        for first in range(0, len(panel), 8):
            mine, theirs = words[row, first : first + 8], panel[first : first + 8]
            for column in range(_TILE):
                total = differing[column]
                for word in range(8):
                    total += count_bits(np.uint32(mine[word] ^ theirs[word, column]))
                differing[column] = total
        for column in range(_TILE):
            agreement = np.int32(dimensions - 2 * differing[column])
            tile[row, column] = np.float32(agreement) / np.float32(dimensions)


@kernel()
def _collect(
    tile: np.ndarray,
    top: int,
    left: int,
    k: int,
    keys: np.ndarray,
    counts: np.ndarray,
    bars: np.ndarray,
) -> None:
    """Offer each cosine above the diagonal to both of its words, if it clears that word's bar.

    Every word meets the others in ascending order, so a tie with the bar has already lost.
    """
    n, capacity = keys.shape
    for row in range(min(_TILE, n - top)):
        i = top + row
        for chunk in range(_TILE // WIDE):
            first = left + chunk * WIDE
            wanted = (1 << min(max(n - first, 0), WIDE)) - 1
            wanted &= -1 << min(max(i + 1 - first, 0), WIDE)
            cosines = load_wide(tile, row * _TILE + chunk * WIDE)
            for_row = greater(cosines, repeat_wide(bars[i])) & wanted
            for_column = greater(cosines, load_wide(bars, first)) & wanted
            offers = for_row | for_column << WIDE
            while offers:
                bit = lowest_bit(offers)
                offers &= offers - 1
                j = first + bit % WIDE
                word, other = (i, j) if bit < WIDE else (j, i)
                keys[word, counts[word]] = _key(tile[row, j - left], other)
                counts[word] += 1
                if counts[word] == capacity:
                    counts[word], bars[word] = _thin(keys[word], k)


@kernel()
def _thin(keys: np.ndarray, k: int) -> tuple[int, float]:
    """Keep little more than the best `k` keys; return their number and a cosine they all reach.

    Bisecting on counts vectorizes, where quickselect would mispredict every other branch.
    """
    low = high = keys[0]
    for slot in range(len(keys)):
        low, high = min(low, keys[slot]), max(high, keys[slot])
    kept = len(keys)
    while kept > k + (len(keys) - k) // 8:
        middle = (low | high) - ((low ^ high) >> 1)  # the mean, rounded up, without overflow
        count = 0
        for slot in range(len(keys)):
            count += keys[slot] >= middle
        if count >= k:
            low, kept = middle, count
        else:
            high = middle - 1
    end = 0
    for slot in range(len(keys)):
        key = keys[slot]
        keys[end] = key
        end += key >= low
    keys[end:] = _NO_KEY
    return end, _cosine(low)


@kernel()
def _decode(sorted_keys: np.ndarray, indices: np.ndarray, cosines: np.ndarray) -> None:
    for row in range(len(indices)):
        for rank in range(indices.shape[1]):
            key = sorted_keys[row, -1 - rank]
            indices[row, rank] = ~key & 0xFFFFFFFF
            cosines[row, rank] = _cosine(key)


@kernel()
def _key(cosine: float, index: int) -> int:
    """An integer that is larger for a higher cosine and, among equal ones, for a lower index."""
    bits = np.int64(np.float32(cosine + np.float32(0)).view(np.int32))  # adding 0 turns -0 into 0
    return int(bits ^ (bits >> 31 & 0x7FFFFFFF)) << 32 | ~index & 0xFFFFFFFF


@kernel()
def _cosine(key: int) -> Any:
    bits = key >> 32
    return np.int32(bits ^ (bits >> 31 & 0x7FFFFFFF)).view(np.float32)
