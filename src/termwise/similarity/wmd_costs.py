"""Euclidean distances between word vectors: the costs of moving one word to another."""

import math

import numpy as np

from termwise.jit import kernel
from termwise.similarity.wmd_lanes import LANES, add_gap, load, repeat, store_root

ORIGIN = 0
_CACHE_LINE = 64
_ROWS_AT_ONCE = 1024


def padded(count: int) -> int:
    return -(-count // LANES) * LANES


def aligned_empty(shape: tuple[int, ...], dtype: np.typing.DTypeLike) -> np.ndarray:
    """An array that starts on a cache line, so that no load of 16 lanes straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


class WordSpace:
    """The vectors of the words in use. Word `ORIGIN` stands for all words without a vector.

    Word w is row `terms[w - 1]` of `vectors`. Costs come as multiples of `unit`. None exceeds
    twice the `radius`, and one in single precision is off by less than `slack`.
    """

    def __init__(self, vectors: np.ndarray, terms: np.ndarray) -> None:
        self.dimensions = vectors.shape[1]
        parts = np.array_split(terms, len(terms) // _ROWS_AT_ONCE + 1)
        magnitude = float(abs(vectors[terms[0], 0])) if len(terms) else 1.0
        self.one_bit = all((np.abs(vectors[part]) == magnitude).all() for part in parts)
        if self.one_bit:
            signs = np.vstack([np.packbits(vectors[part] > 0, axis=1) for part in parts])
            signs = np.pad(signs, ((1, 0), (0, -signs.shape[1] % 4)))
            self._exact = self._single = np.ascontiguousarray(signs).view(np.uint32)
            self.unit = 2 * magnitude
            self.radius = math.sqrt(self.dimensions) / 2
        else:
            self._exact = np.zeros((len(terms) + 1, self.dimensions), vectors.dtype)
            np.take(vectors, terms, axis=0, out=self._exact[1:], mode="clip")
            # A power of two scales without rounding, and keeps squares from overflowing.
            exponent = math.frexp(max(self._exact.max(), -self._exact.min()))[1] - 1
            np.ldexp(self._exact, -exponent, out=self._exact)
            self._single = self._exact.astype(np.float32, copy=False)
            self.unit = math.ldexp(1.0, exponent)
            self.radius = math.sqrt(np.einsum("ij,ij->i", self._single, self._single).max())
        # The worst rounding of a sum over the dimensions, plus room for that of the bounds.
        self.slack = self.radius * (self.dimensions + 256) * 2.0**-23

    def fill_table(self, rows: np.ndarray, columns: np.ndarray, table: np.ndarray) -> None:
        """Write single-precision costs into `table`, of `padded(len(columns))` columns."""
        _fill_distances(self._single, rows, _panels(self._single[columns]), table)
        self._place_origin(rows, columns, table)

    def exact_costs(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Double-precision costs. The columns past `len(columns)` are padding."""
        dtype = np.uint32 if self.one_bit else np.float64
        left, right = (self._exact[words].astype(dtype, copy=False) for words in (rows, columns))
        costs = np.empty((len(rows), padded(len(columns))))
        _fill_distances(left, np.arange(len(rows), dtype=np.int32), _panels(right), costs)
        self._place_origin(rows, columns, costs)
        return costs

    def diameter(self, words: np.ndarray) -> float:
        """The largest distance between two of the words."""
        return self.unit * float(self.exact_costs(words, words)[:, : len(words)].max())

    def _place_origin(self, rows: np.ndarray, columns: np.ndarray, costs: np.ndarray) -> None:
        """Signs cannot express the origin. It comes first among sorted words."""
        in_rows, in_columns = rows[0] == ORIGIN, columns[0] == ORIGIN
        if self.one_bit and in_rows:
            costs[0] = self.radius
        if self.one_bit and in_columns:
            costs[:, 0] = self.radius
            costs[0, 0] = 0 if in_rows else self.radius


@kernel()
def _panels(points: np.ndarray) -> np.ndarray:
    """Regroup points as (group of 16, dimension, point in the group)."""
    count, dimensions = points.shape
    panels = np.zeros(((count + LANES - 1) // LANES, dimensions, LANES), points.dtype)
    for point in range(count):
        for dimension in range(dimensions):
            panels[point // LANES, dimension, point % LANES] = points[point, dimension]
    return panels


@kernel()
def _fill_distances(
    points: np.ndarray, rows: np.ndarray, panels: np.ndarray, out: np.ndarray
) -> None:
    """Distances from `points[rows]` to the points in `panels`, 8 by 16 at a time.

    Differences are taken first. Expanding the square into a matrix product would lose the distance
    between close vectors to cancellation, and round differently for each shape of block.
    """
    last, width = len(rows) - 1, out.shape[1]
    dimensions = points.shape[1]
    for row in range(0, len(rows), 8):
        r0, r1, r2, r3 = row, min(row + 1, last), min(row + 2, last), min(row + 3, last)
        r4, r5 = min(row + 4, last), min(row + 5, last)
        r6, r7 = min(row + 6, last), min(row + 7, last)
        p0, p1, p2, p3 = points[rows[r0]], points[rows[r1]], points[rows[r2]], points[rows[r3]]
        p4, p5, p6, p7 = points[rows[r4]], points[rows[r5]], points[rows[r6]], points[rows[r7]]
        for panel in range(len(panels)):
            s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = repeat(points.dtype.type(0))
            for d in range(dimensions):
                others = load(panels, (panel * dimensions + d) * LANES)
                s0 = add_gap(s0, others, repeat(p0[d]))
                s1 = add_gap(s1, others, repeat(p1[d]))
                s2 = add_gap(s2, others, repeat(p2[d]))
                s3 = add_gap(s3, others, repeat(p3[d]))
                s4 = add_gap(s4, others, repeat(p4[d]))
                s5 = add_gap(s5, others, repeat(p5[d]))
                s6 = add_gap(s6, others, repeat(p6[d]))
                s7 = add_gap(s7, others, repeat(p7[d]))
            column = panel * LANES
            store_root(out, r0 * width + column, s0)
            store_root(out, r1 * width + column, s1)
            store_root(out, r2 * width + column, s2)
            store_root(out, r3 * width + column, s3)
            store_root(out, r4 * width + column, s4)
            store_root(out, r5 * width + column, s5)
            store_root(out, r6 * width + column, s6)
            store_root(out, r7 * width + column, s7)
