"""Euclidean distances between word vectors: the costs of moving one word to another."""

import math

import numpy as np

from termwise.algorithms.similarity.wmd_lanes import add_gap, store_root
from termwise.core.jit import kernel
from termwise.core.simd import LANES, aligned_empty, load, repeat

ORIGIN = 0
_ROWS_AT_ONCE = 1024
# The longest vector on the integer grid: differences fit 16 bits, and squared distances 31.
_GRID_RADIUS = 16_000


def padded(count: int) -> int:
    return -(-count // LANES) * LANES


class WordSpace:
    """The vectors of the words in use. Word `ORIGIN` stands for all words without a vector.

    Word w is row `terms[w - 1]` of `vectors`. Rough costs, which are for bounds, come from integer
    coordinates and count multiples of `unit`. None exceeds twice the `radius`, and a bound made
    from them is off by less than `slack`.
    """

    def __init__(self, vectors: np.ndarray, terms: np.ndarray) -> None:
        dimensions = vectors.shape[1]
        parts = np.array_split(terms, len(terms) // _ROWS_AT_ONCE + 1)
        magnitude = float(abs(vectors[terms[0], 0])) if len(terms) else 1.0
        self._one_bit = all((np.abs(vectors[part]) == magnitude).all() for part in parts)
        if self._one_bit:
            signs = np.vstack([np.packbits(vectors[part] > 0, axis=1) for part in parts])
            self._exact = self._rough = _packed(np.pad(signs, ((1, 0), (0, 0))), np.uint32)
            self.unit = self.exact_unit = 2 * magnitude
            self.radius, grid_error = math.sqrt(dimensions) / 2, 0.0
        else:
            self._exact = np.zeros((len(terms) + 1, dimensions), vectors.dtype)
            np.take(vectors, terms, axis=0, out=self._exact[1:], mode="clip")
            # A power of two scales without rounding, and keeps squares from overflowing.
            exponent = math.frexp(max(self._exact.max(), -self._exact.min()))[1] - 1
            np.ldexp(self._exact, -exponent, out=self._exact)
            step = _longest(self._exact) / _GRID_RADIUS
            grid, grid_error = _on_grid(self._exact, step)
            self._rough = _packed(grid, np.int32)
            self.exact_unit = math.ldexp(1.0, exponent)
            self.unit = step * self.exact_unit
            self.radius = _GRID_RADIUS + grid_error
        # Both words of a pair moved onto the grid, and bounds are computed in single precision.
        self.slack = 2 * grid_error + self.radius * 2.0**-15

    def fill_table(self, rows: np.ndarray, columns: np.ndarray, table: np.ndarray) -> None:
        """Write rough costs into the float32 `table`, of `padded(len(columns))` columns."""
        self._fill(self._rough, rows, columns, table)

    def exact_costs(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Double-precision multiples of `exact_unit`. Columns past `len(columns)` are padding."""
        costs = np.empty((len(rows), padded(len(columns))))
        self._fill(self._exact, rows, columns, costs)
        return costs

    def diameter(self, words: np.ndarray) -> float:
        """The largest distance between two of the words."""
        parts = np.array_split(words, len(words) // _ROWS_AT_ONCE + 1)
        costs = (self.exact_costs(part, words)[:, : len(words)] for part in parts)
        return self.exact_unit * float(max(part.max() for part in costs))

    def _fill(
        self, points: np.ndarray, rows: np.ndarray, columns: np.ndarray, costs: np.ndarray
    ) -> None:
        shape = padded(len(columns)) // LANES, points.shape[1], LANES
        panels = aligned_empty(shape, np.float64 if points.dtype.kind == "f" else points.dtype)
        _fill_panels(points, columns, panels)
        if points.dtype != panels.dtype:
            points, rows = points[rows].astype(panels.dtype), np.arange(len(rows), dtype=rows.dtype)
        _fill_distances(points, rows, panels, costs)
        # Signs cannot express the origin. It comes first among sorted words.
        if self._one_bit and rows[0] == ORIGIN:
            costs[0] = self.radius
        if self._one_bit and columns[0] == ORIGIN:
            costs[:, 0] = self.radius
            costs[0, 0] = 0 if rows[0] == ORIGIN else self.radius


def _longest(points: np.ndarray) -> float:
    return math.sqrt(np.einsum("ij,ij->i", points, points).max())


def _on_grid(points: np.ndarray, step: float) -> tuple[np.ndarray, float]:
    """Coordinates as int16 counts of `step`, and the most steps by which that moved a point."""
    grid, error = np.empty(points.shape, np.int16), 0.0
    for start in range(0, len(points), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        steps = np.divide(points[part], step, dtype=np.float64)
        grid[part] = np.rint(steps)
        error = max(error, _longest(steps - grid[part]))
    return grid, error


def _packed(points: np.ndarray, dtype: type) -> np.ndarray:
    """View narrow coordinates as 32-bit numbers, the last one filled up with zeros."""
    missing = -points.shape[1] % (4 // points.itemsize)
    return np.ascontiguousarray(np.pad(points, ((0, 0), (0, missing)))).view(dtype)


@kernel()
def _fill_panels(points: np.ndarray, chosen: np.ndarray, panels: np.ndarray) -> None:
    """Regroup the chosen points as (group of 16, dimension, point in the group)."""
    for place in range(len(panels) * LANES):
        point = chosen[min(place, len(chosen) - 1)]
        for dimension in range(points.shape[1]):
            panels[place // LANES, dimension, place % LANES] = points[point, dimension]


@kernel()
def _fill_distances(
    points: np.ndarray, rows: np.ndarray, panels: np.ndarray, out: np.ndarray
) -> None:
    """Distances from `points[rows]` to the points in `panels`, 8 by 16 at a time.

    Differences are taken first: a matrix product would lose the distance between close vectors to
    cancellation, and round differently for each shape of block.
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
