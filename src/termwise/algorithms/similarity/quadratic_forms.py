"""The part of a term similarity matrix S that a dataset uses, and x'Sx for many documents."""

from typing import Any

import numpy as np
from scipy import sparse

from termwise.core.checks import checked_matrix
from termwise.core.errors import InputError
from termwise.core.jit import kernel
from termwise.core.simd import pointers
from termwise.core.threads import run_each, stretches

# A compressed matrix as (indptr, indices, data).
Compressed = tuple[np.ndarray, np.ndarray, np.ndarray]
# The same with gaps between its columns: (starts, ends, indices, data).
Folded = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def compressed(matrix: Any, dtype: Any = np.float32) -> Compressed:
    indices = np.ascontiguousarray(matrix.indices, np.int32).view(np.uint32)
    return matrix.indptr.astype(np.int64), indices, np.ascontiguousarray(matrix.data, dtype)


def soft_squares(X: sparse.csr_array, S: Any, threads: int = 1) -> np.ndarray:
    """x'Sx for each row. It is quickest if common terms come first."""
    return quadratic_forms(
        compressed(X), fold_to_triangle(compressed(S), S.shape[0], threads), threads
    )


def restrict(S: Any, terms: Any) -> sparse.csc_array:
    """`S[terms][:, terms]` as float32, reading only the columns of these distinct `terms`."""
    S, terms = checked_matrix("S", S).tocsc(), np.array(terms, np.int64)
    if terms.ndim != 1 or ((terms < 0) | (terms >= min(S.shape))).any():
        raise InputError(f"terms must be a list of numbers between 0 and {min(S.shape) - 1}")
    if len(np.unique(terms)) < len(terms):
        raise InputError("terms must be distinct")
    indptr, rows, data = restricted_columns(S, terms, np.float32)
    return sparse.csc_array((data, rows, indptr), shape=(len(terms), len(terms)))


def restricted_columns(S: sparse.csc_array, terms: np.ndarray, dtype: Any) -> Compressed:
    """As `restrict`, for arguments that are checked already."""
    position = np.full(S.shape[0], -1, np.int32)
    position[terms] = np.arange(len(terms))
    size, indptr = int(np.diff(S.indptr)[terms].sum()), np.zeros(len(terms) + 1, np.int64)
    rows, data = np.empty(size, np.uint32), np.empty(size, dtype)
    _copy_columns(compressed(S, dtype), terms, position, (indptr, rows, data))
    return indptr, rows[: indptr[-1]], data[: indptr[-1]]


@kernel()
def _copy_columns(
    S: Compressed, chosen: np.ndarray, positions: np.ndarray, new: Compressed
) -> None:
    (indptr, rows, data), terms, position = pointers((S, chosen, positions))
    new_indptr, new_rows, new_data = pointers(new)
    end = 0
    for column in range(len(chosen)):
        for entry in range(indptr[terms[column]], indptr[terms[column] + 1]):
            row = position[rows[entry]]
            new_rows[end], new_data[end] = row, data[entry]
            end += row >= 0
        new_indptr[column + 1] = end


def fold_to_triangle(S: Compressed, n: int, threads: int) -> Folded:
    """A triangular matrix with the same x'Sx as the first `n` rows and columns of S.

    Each pair of terms moves to the column of the later one. With terms ordered from common to
    rare, a pair is then visited only by the few documents that hold its rarer term. A column's
    entries keep the order of the columns that they come from, however the work is cut.
    """
    parts = stretches(S[0][: n + 1], threads)
    each, longest = range(len(parts)), np.diff(S[0]).max(initial=0)
    sizes = np.zeros((len(parts) + 1, len(S[0])), np.int64)
    run_each(lambda part: _count_entries(S, *parts[part], sizes[part + 1]), each, threads)
    # Each part's first slot in each column, which ends in a spare for `_move_entries`.
    for part in each:
        sizes[part + 1] += sizes[part]
    bounds = np.append(0, np.cumsum(sizes[-1, :n] + 1))
    slots = sizes[:, :n] + bounds[:-1]
    rows, data = np.empty(bounds[n], np.uint32), np.empty(bounds[n], S[2].dtype)
    folded = np.empty(n, np.int64), np.empty(n, np.int64), rows, data

    def move(part: int) -> None:
        _move_entries(S, n, *parts[part], (slots[part], rows, data, np.empty(longest, np.int64)))

    def add(part: tuple[int, int]) -> None:
        _add_mirrors(folded, *part, (bounds, np.zeros(n, data.dtype)))

    run_each(move, each, threads)
    run_each(add, stretches(bounds, threads), threads)
    return folded


@kernel()
def _count_entries(S: Compressed, start: int, stop: int, out: np.ndarray) -> None:
    """How many entries these columns give to each folded column."""
    (indptr, rows, _), sizes = pointers((S, out))
    for column in range(start, stop):
        own = 0
        for entry in range(indptr[column], indptr[column + 1]):
            moves = rows[entry] > column
            sizes[rows[entry]] += moves
            own += 1 - moves
        sizes[column] += own


@kernel()
def _move_entries(S: Compressed, n: int, start: int, stop: int, target: Any) -> None:
    (indptr, rows, data), (slots, new_rows, new_data, moving) = pointers((S, target))
    for column in range(start, stop):
        own_end, n_moving = slots[column], 0
        # Written always and kept sometimes, without a branch. A column's own entries come last.
        for entry in range(indptr[column], indptr[column + 1]):
            row = rows[entry]
            moving[n_moving] = entry
            n_moving += (row > column) & (row < n)
            new_rows[own_end], new_data[own_end] = row, data[entry]
            own_end += row <= column
        for move in range(n_moving):
            entry = moving[move]
            slot = slots[rows[entry]]
            new_rows[slot], new_data[slot], slots[rows[entry]] = column, data[entry], slot + 1


@kernel()
def _add_mirrors(folded: Folded, start: int, stop: int, scratch: Any) -> None:
    """Add up the two directions of each pair, and move these columns together."""
    (starts, ends, rows, data), (bounds, sums) = pointers((folded, scratch))
    end = bounds[start]
    for column in range(start, stop):
        first, spare = bounds[column], bounds[column + 1] - 1
        starts[column] = end
        for entry in range(first, spare):
            sums[rows[entry]] += data[entry]
        for entry in range(first, spare):
            row = rows[entry]
            total, sums[row] = sums[row], 0
            rows[end], data[end] = row, total
            end += total != 0
        ends[column] = end


def quadratic_forms(X: Compressed, S: Folded, threads: int) -> np.ndarray:
    """x'Sx for each row of X."""
    forms, dtype = np.zeros(len(X[0]) - 1), X[2].dtype

    def fill(part: tuple[int, int]) -> None:
        _fill_forms(X, S, *part, (np.zeros(len(S[0]), dtype), forms, dtype.type(0)))

    run_each(fill, stretches(X[0], threads), threads)
    return forms


@kernel(reorder=True)
def _fill_forms(X: Compressed, S: Folded, start: int, stop: int, target: Any) -> None:
    (x_indptr, terms, weights), (starts, ends, rows, data) = pointers((X, S))
    dense, forms, zero = pointers(target)
    for document in range(start, stop):
        first, last = x_indptr[document], x_indptr[document + 1]
        for held in range(first, last):
            dense[terms[held]] = weights[held]
        total = 0.0
        for held in range(first, last):
            product = zero
            for entry in range(starts[terms[held]], ends[terms[held]]):
                product += data[entry] * dense[rows[entry]]
            total += np.float64(product) * weights[held]
        forms[document] = total
        for held in range(first, last):
            dense[terms[held]] = 0
