"""The part of a term similarity matrix S that a dataset uses, and x'Sx for many documents."""

from typing import Any

import numpy as np
from scipy import sparse

from termwise.core.errors import InputError
from termwise.core.jit import kernel
from termwise.core.threads import run_each, stretches

# A compressed matrix as (indptr, indices, data). Unsigned indices spare numba a check for
# negative ones at every access.
Compressed = tuple[np.ndarray, np.ndarray, np.ndarray]
# The same with gaps between its columns: (starts, ends, indices, data).
Folded = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def compressed(matrix: Any) -> Compressed:
    indices = matrix.indices
    return (
        matrix.indptr.astype(np.uint64),
        indices.view(np.uint32) if indices.dtype == np.int32 else indices.astype(np.uint32),
        np.ascontiguousarray(matrix.data, np.float32),
    )


def restrict(S: Any, terms: Any) -> sparse.csc_array:
    """`S[terms][:, terms]` as float32, reading only the columns of these distinct `terms`."""
    S, terms = sparse.csc_array(S), np.asarray(terms, np.int64)
    if terms.size and not 0 <= terms.min() <= terms.max() < min(S.shape):
        raise InputError(f"terms must lie between 0 and {min(S.shape) - 1}")
    position = np.full(S.shape[0], -1, np.int32)
    position[terms] = np.arange(len(terms))
    if np.count_nonzero(position >= 0) < len(terms):
        raise InputError("terms must be distinct")
    size = int(np.diff(S.indptr)[terms].sum())
    index_type = sparse.get_index_dtype(maxval=size)
    indptr = np.zeros(len(terms) + 1, index_type)
    rows, data = np.empty(size, index_type), np.empty(size, np.float32)
    _copy_columns(compressed(S), terms, position, indptr, rows, data)
    # Assigned afterwards, since the constructor would copy arrays that are under half full.
    part = sparse.csc_array((len(terms), len(terms)), dtype=np.float32)
    part.indptr, part.indices, part.data = indptr, rows[: indptr[-1]], data[: indptr[-1]]
    return part


@kernel()
def _copy_columns(
    S: Compressed,
    terms: np.ndarray,
    position: np.ndarray,
    new_indptr: np.ndarray,
    new_rows: np.ndarray,
    new_data: np.ndarray,
) -> None:
    indptr, rows, data = S
    end = np.uint64(0)
    for column, term in enumerate(terms):
        for entry in range(indptr[term], indptr[term + 1]):
            row = position[rows[entry]]
            new_rows[end], new_data[end] = row, data[entry]
            end += np.uint64(row >= 0)
        new_indptr[column + 1] = end


def fold(S: Compressed, n: int, threads: int) -> Folded:
    """A triangular matrix with the same x'Sx as the first `n` rows and columns of S.

    Each pair of terms moves to the column of the later one. With terms ordered from common to
    rare, a pair is then visited only by the few documents that hold its rarer term. A column's
    entries keep the order of the columns that they come from, however the work is cut.
    """
    parts = stretches(S[0][: n + 1], threads)
    each = range(len(parts))
    sizes = np.zeros((len(parts), len(S[0])), np.uint64)
    run_each(lambda part: _count_entries(S, *parts[part], sizes[part]), each, threads)
    bounds = _sizes_to_slots(sizes, n)
    rows, data = np.empty(bounds[n], np.uint32), np.empty(bounds[n], np.float32)
    run_each(lambda part: _move_entries(S, n, *parts[part], sizes[part], rows, data), each, threads)
    folded = np.empty(n, np.uint64), np.empty(n, np.uint64), rows, data
    run_each(lambda part: _add_mirrors(bounds, *part, folded), stretches(bounds, threads), threads)
    return folded


@kernel()
def _count_entries(S: Compressed, start: int, stop: int, sizes: np.ndarray) -> None:
    """How many entries these columns give to each folded column."""
    indptr, rows, _ = S
    for column in range(start, stop):
        own = np.uint64(0)
        for entry in range(indptr[column], indptr[column + 1]):
            moves = np.uint64(rows[entry] > np.uint32(column))
            sizes[rows[entry]] += moves
            own += np.uint64(1) - moves
        sizes[column] += own


@kernel()
def _sizes_to_slots(sizes: np.ndarray, n: int) -> np.ndarray:
    """Turn each part's sizes into its first slots. Return the bounds of the folded columns."""
    bounds, slot = np.zeros(n + 1, np.uint64), np.uint64(0)
    for column in range(n):
        for part in range(len(sizes)):
            sizes[part, column], slot = slot, slot + sizes[part, column]
        slot += np.uint64(1)  # a spare, for `_move_entries`
        bounds[column + 1] = slot
    return bounds


@kernel()
def _move_entries(
    S: Compressed,
    n: int,
    start: int,
    stop: int,
    slots: np.ndarray,
    new_rows: np.ndarray,
    new_data: np.ndarray,
) -> None:
    indptr, rows, data = S
    longest = np.uint64(0)
    for column in range(start, stop):
        longest = max(longest, indptr[column + 1] - indptr[column])
    moving = np.empty(longest, np.uint64)
    for column in range(start, stop):
        own_end, n_moving = slots[column], np.uint64(0)
        # Written always and kept sometimes, without a branch. A column's own entries come last.
        for entry in range(indptr[column], indptr[column + 1]):
            row = rows[entry]
            moving[n_moving] = entry
            n_moving += np.uint64((row > np.uint32(column)) & (row < np.uint32(n)))
            new_rows[own_end], new_data[own_end] = row, data[entry]
            own_end += np.uint64(row <= np.uint32(column))
        for move in range(n_moving):
            entry = moving[move]
            slot = slots[rows[entry]]
            new_rows[slot], new_data[slot] = column, data[entry]
            slots[rows[entry]] = slot + np.uint64(1)


@kernel()
def _add_mirrors(bounds: np.ndarray, start: int, stop: int, folded: Folded) -> None:
    """Add up the two directions of each pair, and move these columns together."""
    starts, ends, rows, data = folded
    sums = np.zeros(stop, np.float32)
    end = bounds[start]
    for column in range(start, stop):
        first, spare = bounds[column], bounds[column + 1] - np.uint64(1)
        starts[column] = end
        for entry in range(first, spare):
            sums[rows[entry]] += data[entry]
        for entry in range(first, spare):
            row = rows[entry]
            total, sums[row] = sums[row], 0
            rows[end], data[end] = row, total
            end += np.uint64(total != 0)
        ends[column] = end


@kernel(reorder=True)
def quadratic_forms(X: Compressed, S: Folded, start: int, stop: int, out: np.ndarray) -> None:
    """Write x'Sx for the rows of X from `start` to `stop`."""
    x_indptr, terms, weights = X
    starts, ends, rows, data = S
    dense = np.zeros(len(starts), np.float32)
    for document in range(start, stop):
        first, last = x_indptr[document], x_indptr[document + 1]
        for held in range(first, last):
            dense[terms[held]] = weights[held]
        total = 0.0
        for held in range(first, last):
            product = np.float32(0)
            for entry in range(starts[terms[held]], ends[terms[held]]):
                product += data[entry] * dense[rows[entry]]
            total += np.float64(product) * weights[held]
        out[document] = total
        for held in range(first, last):
            dense[terms[held]] = 0
