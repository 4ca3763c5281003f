"""Euclidean distances between word vectors: the costs of moving one word to another.

Rough costs come from vectors rounded to a grid of integers. They fill whole tables quickly, and
serve only to rule documents and moves out. Every distance that is returned uses exact costs.
"""

import math
from typing import Any

import numpy as np

from termwise.algorithms.similarity.inputs import is_one_bit
from termwise.core.jit import kernel
from termwise.core.simd import (
    LANES,
    TILE_ROWS,
    aligned_empty,
    doubles,
    higher,
    load,
    padded,
    pointers,
    prefetch,
    repeat,
    root,
    shifted,
    singles,
    store,
    tile_products,
    total,
)

ORIGIN = 0  # the word that stands for all those without a vector
# The longest vector, in steps of the integer grid: distances fit 15 bits, and their squares 31.
RADIUS = 16_000
# In a table, for a cost that must not be chosen.
BARRED = 2**16 - 1
_ROWS_AT_ONCE = 256
_HALF = np.float32(0.5)

# Words on the integer grid: their packed coordinates, and their squared lengths.
Grid = tuple[np.ndarray, np.ndarray]


class WordSpace:
    """The vectors of the words in use. Word `ORIGIN` stands for all words without a vector.

    Word w is row `terms[w - 1]` of `vectors`, and row w of `points` in multiples of `unit`. Rough
    costs are whole numbers of `step` units. Each is off by less than `slack` steps, and so is a
    bound made from them.
    """

    def __init__(self, vectors: np.ndarray, terms: np.ndarray) -> None:
        dimensions = vectors.shape[1]
        points = aligned_empty((len(terms) + 1, padded(dimensions)), vectors.dtype)
        self._dimensions = dimensions
        self.points = points
        points[ORIGIN] = 0
        points[:, dimensions:] = 0
        words = points[1:, :dimensions]
        for at in range(0, len(terms), _ROWS_AT_ONCE):
            words[at : at + _ROWS_AT_ONCE] = vectors[terms[at : at + _ROWS_AT_ONCE]]
        largest = float(max(points.max(), -points.min())) or 1.0
        self._one_bit = is_one_bit(words)
        if self._one_bit:
            # With coordinates of ±1/2, a squared distance is the number of signs that differ.
            points /= largest
            points /= 2
            self.unit = 2 * largest
        else:
            # A power of two scales without rounding, and keeps squares from overflowing.
            exponent = math.frexp(largest)[1] - 1
            np.ldexp(points, -exponent, out=points)
            self.unit = math.ldexp(1.0, exponent)
        longest = math.sqrt(np.vecdot(points, points).max()) or 1.0
        self.step = longest / RADIUS
        # Both words move onto the grid, their cost is rounded, and bounds are in single precision.
        self.slack = 1 + (0 if self._one_bit else math.sqrt(dimensions))

    def on_grid(self, words: np.ndarray, group: int = TILE_ROWS) -> Grid:
        """Return the words' integer coordinates, packed for the kernel, and their squared lengths.

        The coordinates are groups × 32-bit numbers × the `group` words of a group. Such a number
        holds two 16-bit coordinates, or 32 signs of one-bit vectors. `ORIGIN` fills the last group.
        """
        words = np.append(words, [ORIGIN] * (-len(words) % group)).astype(np.intp)
        coordinates_per_number = 32 if self._one_bit else 2
        length = math.ceil(self._dimensions / coordinates_per_number)
        shape = len(words) // group, length, group
        groups = aligned_empty(shape, np.uint32 if self._one_bit else np.int32)
        squares = np.empty(len(words), np.int32)
        for start in range(0, len(words), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            points = self.points[words[rows]]
            if self._one_bit:
                # Points are padded to 16 dimensions, but signs are read 32 at a time.
                missing_bytes = points.shape[1] % 32 // 8
                grid = np.pad(np.packbits(points > 0, axis=1), ((0, 0), (0, missing_bytes)))
                squares[rows] = np.bitwise_count(grid).sum(axis=1)
            else:
                grid = np.rint(points / self.step).astype(np.int16)
                squares[rows] = np.einsum("ij,ij->i", grid, grid, dtype=np.int32)
            packed = grid.view(groups.dtype)[:, :length].reshape(-1, group, length)
            first_group = start // group
            groups[first_group : first_group + len(packed)] = packed.transpose(0, 2, 1)
        return groups, squares

    def fill_table(self, rows: Grid, columns: np.ndarray, table: np.ndarray) -> None:
        """Write the rough costs between two lists of words into the uint16 rows × columns `table`.

        `rows` comes from `on_grid`, with `ORIGIN` first. `columns` are words, padded to whole
        lanes.
        """
        stretch = np.float32(1 / self.step if self._one_bit else 1)
        products = aligned_empty((2, TILE_ROWS, LANES), np.int32)
        row_groups, row_squares = rows
        column_groups, column_squares = self.on_grid(columns, LANES)
        arrays = row_groups, row_squares, column_groups, column_squares, table, products
        _fill_distances(arrays, *table.shape, row_groups.shape[1], stretch)
        # Signs cannot express the origin, which is `RADIUS` from every other word.
        if self._one_bit:
            table[:, columns == ORIGIN] = RADIUS
            table[0] = RADIUS * (columns != ORIGIN)

    def diameter(self, words: np.ndarray) -> float:
        """Return the largest distance between two of the words, on the scale of the vectors."""
        return self.unit * _diameter(self.points, words)


@kernel()
def _fill_distances(arrays: Any, height: int, width: int, length: int, stretch: float) -> None:
    """Fill the `height` × `width` table with distances on the grid, times `stretch`, rounded.

    In integers, |a|² + |b|² - 2ab loses nothing to cancellation. A word has `length` packed
    numbers. Rows are written in whole tiles, so the table's memory must reach that far.
    """
    rows, row_squares, panels, column_squares, table, products = pointers(arrays)
    for top in range(0, height, TILE_ROWS):
        for left in range(0, width, 2 * LANES):
            row_tile, column_panels = shifted(rows, top * length), shifted(panels, left * length)
            if left + LANES < width:
                tile_products(row_tile, column_panels, 2, length, products)
            else:
                tile_products(row_tile, column_panels, 1, length, products)
            for place in range(TILE_ROWS * (1 + (left + LANES < width))):
                row, column = top + place % TILE_ROWS, left + place // TILE_ROWS * LANES
                product = load(products, place * LANES)
                square = repeat(row_squares[row]) + load(column_squares, column) - product - product
                cost = root(singles(square)) * repeat(stretch) + repeat(_HALF)
                store(table, row * width + column, cost)
                prefetch(table, (row + 2 * TILE_ROWS) * width + column)


@kernel()
def exact_cost(points: Any, length: int, first: int, second: int) -> float:
    """Return the Euclidean distance, in float64, between two rows of `points`, `length` long.

    Differences are taken first, so that close vectors keep their distance.
    """
    squares = repeat(0.0)
    for i in range(0, length, LANES):
        gap = doubles(load(points, first * length + i)) - doubles(load(points, second * length + i))
        squares = squares + gap * gap
    return root(total(squares))


@kernel()
def _diameter(points: np.ndarray, words: np.ndarray) -> float:
    """Return the largest distance between two of these rows of `points`, or 0 for one row."""
    largest = 0.0
    for i in range(len(words)):
        for j in range(i):
            largest = higher(
                largest, exact_cost(pointers(points), points.shape[1], words[i], words[j])
            )
    return largest
