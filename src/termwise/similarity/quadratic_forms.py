"""The part of a term similarity matrix S that a dataset uses, and x'Sx for many documents."""

from typing import Any

import numpy as np
from scipy import sparse

from termwise.errors import InputError
from termwise.jit import kernel

# A compressed matrix as (indptr, indices, data). Unsigned indices spare numba a check for
# negative ones at every access.
Compressed = tuple[np.ndarray, np.ndarray, np.ndarray]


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


def fold(S: Compressed, n: int) -> Compressed:
    """A triangular matrix with the same x'Sx as the first `n` rows and columns of S.

    Each pair of terms moves to the column of the later one. With terms ordered from common to
    rare, a pair is then visited only by the few documents that hold its rarer term.
    """
    size = int(S[0][n]) + 1
    folded = np.zeros(n + 1, np.uint64), np.empty(size, np.uint32), np.empty(size, np.float32)
    _fold(S, folded)
    return folded


@kernel()
def _fold(S: Compressed, folded: Compressed) -> None:
    indptr, rows, data = S
    new_indptr, new_rows, new_data = folded
    n, one = len(new_indptr) - 1, np.uint64(1)
    sizes = np.zeros(len(indptr), np.uint64)
    for column in range(n):
        own = np.uint64(0)
        for entry in range(indptr[column], indptr[column + 1]):
            moves = np.uint64(rows[entry] > np.uint32(column))
            sizes[rows[entry]] += moves
            own += one - moves
        sizes[column] += own
    starts = np.zeros(n + 1, np.uint64)
    starts[1:] = np.cumsum(sizes[:n])
    ends = starts.copy()

    sums = np.zeros(n, np.float32)
    moving = np.empty(np.diff(indptr).max() + one if n else one, np.uint64)
    end = np.uint64(0)
    for column in range(n):
        own_end, n_moving = ends[column], np.uint64(0)
        for entry in range(indptr[column], indptr[column + 1]):
            row = rows[entry]
            moving[n_moving] = entry
            n_moving += np.uint64((row > np.uint32(column)) & (row < np.uint32(n)))
            # Written always and kept sometimes, without a branch; the last slot is a spare.
            stays = row <= np.uint32(column)
            slot = own_end if stays else starts[n]
            new_rows[slot], new_data[slot] = row, data[entry]
            own_end += np.uint64(stays)
        for move in range(n_moving):
            entry = moving[move]
            slot = ends[rows[entry]]
            new_rows[slot], new_data[slot] = column, data[entry]
            ends[rows[entry]] = slot + one

        # The column is complete: add up the two directions of each pair.
        for entry in range(starts[column], own_end):
            sums[new_rows[entry]] += new_data[entry]
        for entry in range(starts[column], own_end):
            row = new_rows[entry]
            total, sums[row] = sums[row], 0
            new_rows[end], new_data[end] = row, total
            end += np.uint64(total != 0)
        new_indptr[column + 1] = end


@kernel(reorder=True)
def quadratic_forms(X: Compressed, S: Compressed, start: int, stop: int, out: np.ndarray) -> None:
    """Write x'Sx for the rows of X from `start` to `stop`."""
    x_indptr, terms, weights = X
    indptr, rows, data = S
    dense = np.zeros(len(indptr) - 1, np.float32)
    for document in range(start, stop):
        first, last = x_indptr[document], x_indptr[document + 1]
        for held in range(first, last):
            dense[terms[held]] = weights[held]
        total = 0.0
        for held in range(first, last):
            product = np.float32(0)
            for entry in range(indptr[terms[held]], indptr[terms[held] + 1]):
                product += data[entry] * dense[rows[entry]]
            total += np.float64(product) * weights[held]
        out[document] = total
        for held in range(first, last):
            dense[terms[held]] = 0
