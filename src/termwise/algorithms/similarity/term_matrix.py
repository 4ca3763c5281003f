"""The orthogonalized term similarity matrix: a greedy, sparse choice among nearest words."""

from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.similarity.inputs import as_vectors, check_count
from termwise.algorithms.similarity.term_neighbors import TermNeighbors, find_term_neighbors
from termwise.core.errors import InputError, unknown_choice
from termwise.core.jit import kernel

OVERFLOW_RULES = ("gensim", "paper")

_ROWS_PER_SORT = 256


def similarity_matrix(
    vectors: Any,
    *,
    limit: int = 100,
    threshold: float = 0.0,
    exponent: float = 2.0,
    symmetric: bool = True,
    dominant: bool = False,
    idf: Any = None,
    overflow: str = "gensim",
) -> sparse.csc_array:
    """The sparse terms × terms matrix of gensim's `SparseTermSimilarityMatrix`, as float32.

    Parameters
    ----------
    vectors : array of shape (terms, dimensions)
        A zero row is a word without a vector, which is similar only to itself.
    limit : the most entries in a column, besides the diagonal of ones.
    threshold : only cosines above it are kept.
    exponent : entries are cosines raised to it.
    symmetric : mirror every entry.
    dominant : keep each column's absolute sum, without the diagonal, below 1.
    idf : array of shape (terms,), or None
        Words choose, and are chosen, by descending idf; without it, by index.
    overflow : "gensim" or "paper"
        When an entry would break dominance, try the next one, or leave the column.
    """
    vectors = as_vectors(vectors)
    _check_settings(threshold, exponent, overflow)
    _check_idf(idf, len(vectors))
    S = MatrixBuilder(find_term_neighbors(vectors, limit), limit, idf).build(
        threshold=threshold,
        exponent=exponent,
        symmetric=symmetric,
        dominant=dominant,
        overflow=overflow,
    )
    S.sort_indices()
    return S


class MatrixBuilder:
    """Builds the matrices that share one `limit` and `idf`, whose candidates it orders once.

    Vary the exponent innermost: without dominance the last choice of entries is reused.
    """

    def __init__(self, neighbors: TermNeighbors, limit: int, idf: Any = None) -> None:
        check_count("limit", limit, 0)
        if limit > neighbors.limit:
            raise InputError(f"limit is {limit}, but only {neighbors.limit} neighbours were found")
        _check_idf(idf, neighbors.n_terms)
        self._neighbors = neighbors
        n, width = neighbors.indices[:, :limit].shape
        # Beyond twice the width no column can fill up or run short of room for its candidates.
        self._limit = min(int(limit), 2 * width)
        priority = np.zeros(n) if idf is None else np.asarray(idf, float)[neighbors.embedded]
        self._order = np.argsort(-priority, kind="stable")
        self._candidates = _order_candidates(neighbors, width, self._order)
        self._last_choice: tuple[tuple[float, bool], sparse.csc_array] | None = None

    def build(
        self,
        *,
        threshold: float = 0.0,
        exponent: float = 2.0,
        symmetric: bool = True,
        dominant: bool = False,
        overflow: str = "gensim",
    ) -> sparse.csc_array:
        """As `similarity_matrix`, but the entries of a column are not sorted."""
        _check_settings(threshold, exponent, overflow)
        if dominant:
            return self._choose(threshold, exponent, symmetric, True, overflow == "paper")
        if self._last_choice is None or self._last_choice[0] != (threshold, symmetric):
            self._last_choice = None  # frees the memory first
            choice = self._choose(threshold, 1.0, symmetric, False, False)
            self._last_choice = (threshold, symmetric), choice
        cosines = self._last_choice[1]
        data = np.empty_like(cosines.data)
        _raise_all(cosines.data, float(exponent), data)
        # SciPy sorts indices in place, so matrices must not share them.
        return sparse.csc_array(
            (data, cosines.indices.copy(), cosines.indptr.copy()), shape=cosines.shape
        )

    def _choose(
        self, threshold: float, exponent: float, symmetric: bool, dominant: bool, leave: bool
    ) -> sparse.csc_array:
        n_terms, embedded = self._neighbors.n_terms, self._neighbors.embedded
        n, width = self._candidates[0].shape
        size = n_terms + n * width
        index_type = sparse.get_index_dtype(maxval=size)
        # Each column gets room for all that it may hold; `_pack` closes the gaps in place.
        starts = embedded + np.arange(n) * width + 1
        rows, data = np.empty(size, index_type), np.empty(size, np.float32)
        used = _fill_columns(
            self._order,
            _count_above(self._neighbors.cosines, width, float(threshold)),
            self._candidates,
            (self._limit, float(exponent), bool(symmetric), dominant, leave),
            (starts, rows, data),
        )
        indptr = np.zeros(n_terms + 1, index_type)
        _pack(embedded, used, starts, rows, data, indptr)
        end = indptr[-1]
        return sparse.csc_array((data[:end], rows[:end], indptr), shape=(n_terms, n_terms))


def _check_settings(threshold: float, exponent: float, overflow: str) -> None:
    if overflow not in OVERFLOW_RULES:
        raise InputError(unknown_choice("overflow rule", overflow, OVERFLOW_RULES))
    if np.isnan(threshold):
        raise InputError("threshold must be a number, not NaN")
    if not 0 <= exponent < np.inf:
        raise InputError(f"exponent must be finite and not negative, not {exponent}")
    if threshold < 0 and exponent % 1:
        raise InputError(
            f"threshold {threshold} admits negative cosines, which have no power {exponent}: "
            "use a whole exponent, or a threshold of at least 0"
        )


def _check_idf(idf: Any, n_terms: int) -> None:
    if idf is None:
        return
    if np.shape(idf) != (n_terms,):
        raise InputError(f"idf must hold one number for each of {n_terms} terms: {np.shape(idf)}")
    if (missing := np.isnan(np.asarray(idf, float))).any():
        raise InputError(f"idf: term {missing.argmax()} is NaN")


def _order_candidates(
    neighbors: TermNeighbors, width: int, order: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each word's nearest `width`: words, cosines and ranks by cosine.

    Both the rows and their entries follow `order`, so the greedy pass reads straight through.
    """
    n = len(order)
    rank_bits = width.bit_length()
    key_type: Any = np.uint32 if n << rank_bits < 2**32 else np.uint64
    turn = (np.argsort(order) << rank_bits).astype(key_type)
    words, cosines = np.empty((n, width), np.uint32), np.empty((n, width), np.float32)
    ranks = np.empty((n, width), np.uint16 if rank_bits <= 16 else np.uint32)
    for start in range(0, n, _ROWS_PER_SORT):
        rows = slice(start, start + _ROWS_PER_SORT)
        nearest = neighbors.indices[order[rows], :width]
        keys = turn.take(nearest) | np.arange(width, dtype=key_type)
        keys.sort()
        ranks[rows] = keys & ((1 << rank_bits) - 1)
        _take_ranks(nearest, ranks[rows], words[rows])
        _take_ranks(neighbors.cosines[order[rows], :width], ranks[rows], cosines[rows])
    return words, cosines, ranks


@kernel()
def _take_ranks(source: np.ndarray, ranks: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(ranks)):
        for slot in range(ranks.shape[1]):
            out[row, slot] = source[row, ranks[row, slot]]


@kernel()
def _fill_columns(
    order: np.ndarray,
    above: np.ndarray,
    candidates: tuple[np.ndarray, np.ndarray, np.ndarray],
    settings: tuple[int, float, bool, bool, bool],
    columns: tuple[np.ndarray, np.ndarray, np.ndarray],
) -> np.ndarray:
    """The greedy pass. Writes word i's entries from `starts[i]` on; returns how many each has.

    Only the nearest `above[i]` candidates of word i pass the threshold.
    """
    words, cosines, ranks = candidates
    limit, exponent, symmetric, dominant, leave_on_overflow = settings
    starts, rows, data = columns
    n, width = words.shape
    used, mass = np.zeros(n, np.int32), np.zeros(n, np.float32)
    # Word j refuses column i if closed[j] >= i's turn: j is full, or it has chosen i already.
    closed = np.full(n, -1, np.int32)
    slots = np.empty(width + 1, np.uint32)
    values = np.empty(width, np.float32)
    # Under the paper's rule even a word that would refuse ends the column if it overflows.
    skip_refusals = symmetric and not leave_on_overflow
    for turn, i in enumerate(order):
        room = min(limit - used[i], above[i])
        if room == 0:
            continue
        end, own_mass = starts[i] + used[i], mass[i]
        for entry in range(starts[i], end):
            closed[rows[entry]] = max(closed[rows[entry]], turn)
        _raise_all(cosines[turn], exponent, values)

        # Filtering without branches is faster than mispredicting them.
        count = 0
        for slot in range(width):
            j, weight = words[turn, slot], abs(values[slot])
            wanted = ranks[turn, slot] < room
            if skip_refusals:
                wanted &= closed[j] < turn
            if dominant and not leave_on_overflow:
                wanted &= max(own_mass, mass[j] if symmetric else own_mass) + weight < 1
            slots[np.uint64(count)] = slot
            count += wanted

        for candidate in range(count):
            j, value = words[turn, slots[candidate]], values[slots[candidate]]
            if dominant:
                if own_mass + abs(value) >= 1:
                    if leave_on_overflow:
                        break
                    continue
                if symmetric:
                    if closed[j] >= turn or mass[j] + abs(value) >= 1:
                        continue
                    mass[j] += abs(value)
                own_mass += abs(value)
            rows[end], data[end] = j, value
            end += 1
            if symmetric:
                mirror = starts[j] + used[j]
                rows[mirror], data[mirror] = i, value
                used[j] += 1
                if used[j] == limit:
                    closed[j] = n
        used[i], mass[i] = end - starts[i], own_mass
        if symmetric and used[i] == limit:
            closed[i] = n
    return used


@kernel()
def _count_above(descending: np.ndarray, width: int, threshold: float) -> np.ndarray:
    """How many of each row's first `width` cosines exceed the threshold."""
    counts = np.full(len(descending), width, np.int32)
    for row in range(len(descending) if width else 0):
        if descending[row, width - 1] <= threshold:
            count = 0
            while descending[row, count] > threshold:
                count += 1
            counts[row] = count
    return counts


@kernel()
def _pack(
    embedded: np.ndarray,
    used: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    data: np.ndarray,
    indptr: np.ndarray,
) -> None:
    """Move the columns together, each after its diagonal entry, and turn words into terms."""
    end = word = 0
    for term in range(len(indptr) - 1):
        rows[end], data[end] = term, 1
        end += 1
        if word < len(embedded) and embedded[word] == term:
            source, target = np.uint64(starts[word]), np.uint64(end)
            for entry in range(np.uint64(used[word])):
                rows[target + entry] = embedded[np.uint32(rows[source + entry])]
                data[target + entry] = data[source + entry]
            end += used[word]
            word += 1
        indptr[term + 1] = end


@kernel()
def _raise_all(cosines: np.ndarray, exponent: float, out: np.ndarray) -> None:
    """Computed in float64 and rounded once, as gensim does; the usual exponents avoid `pow`."""
    if exponent == 1 or exponent == 2 or exponent == 3 or exponent == 4:
        for entry in range(len(cosines)):
            base = np.float64(cosines[entry])
            square = base * base
            rest = square if exponent == 4 else base if exponent == 3 else 1.0
            out[entry] = base if exponent == 1 else square * rest
    else:
        for entry in range(len(cosines)):
            out[entry] = np.float64(cosines[entry]) ** exponent
