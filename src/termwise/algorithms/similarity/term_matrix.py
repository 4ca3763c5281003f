"""The orthogonalized term similarity matrix: a greedy, sparse choice among nearest words.

A word here is a term that has a vector, and its candidates are its nearest words. The words take
turns. In its turn a word fills its column with the candidates that pass the threshold, as far as
the limit and, if asked for, diagonal dominance allow.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from termwise.algorithms.similarity.term_neighbors import TermNeighbors, find_term_neighbors
from termwise.core.checks import check_count, real_array
from termwise.core.errors import InputError, unknown_choice
from termwise.core.jit import kernel
from termwise.core.simd import higher, lowest_bit, pointers, shifted
from termwise.core.threads import run_each

OVERFLOW_RULES = ("gensim", "paper")

_ROWS_PER_SORT = 1024


class _Columns(NamedTuple):
    """A matrix while it is filled, with gaps between its columns. Kernels get it as a tuple."""

    order: np.ndarray  # the word that has each turn
    starts: np.ndarray  # where each word's entries start
    used: np.ndarray  # how many entries each word has
    rows: np.ndarray  # each entry's word
    data: np.ndarray  # each entry's value


def similarity_matrix(
    vectors: ArrayLike,
    *,
    limit: int = 100,
    threshold: float = 0.0,
    exponent: float = 2.0,
    symmetric: bool = True,
    dominant: bool = False,
    idf: ArrayLike | None = None,
    overflow: str = "gensim",
    threads: int = 1,
) -> sparse.csc_array:
    """Return the sparse terms × terms matrix of gensim's `SparseTermSimilarityMatrix`, as float32.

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
    threads : changes the speed, never the result.
    """
    _check_settings(threshold, exponent, overflow)
    neighbors = find_term_neighbors(vectors, limit, threads=threads)
    builder = MatrixBuilder(neighbors, limit, idf, threads)
    S = builder._choose(threshold, exponent, symmetric, dominant, overflow)
    S.sort_indices()
    return S


class MatrixBuilder:
    """Builds the matrices that share one `limit` and `idf`, whose candidates it orders once.

    Vary the exponent innermost: without dominance the last choice of entries is reused.
    """

    def __init__(
        self, neighbors: TermNeighbors, limit: int, idf: ArrayLike | None = None, threads: int = 1
    ) -> None:
        check_count("limit", limit, 0)
        if limit > neighbors.limit:
            raise InputError(f"limit is {limit}, but only {neighbors.limit} neighbours were found")
        self._neighbors = neighbors
        n_words, width = neighbors.indices[:, :limit].shape
        # Beyond twice the width no column can fill up or run short of room for its candidates.
        self._limit = min(int(limit), 2 * width)
        if idf is None:
            priority = np.zeros(n_words)
        else:
            priority = _as_idf(idf, neighbors.n_terms)[neighbors.embedded]
        self._order = np.argsort(-priority, kind="stable")
        self._candidates = _order_candidates(neighbors, width, self._order, threads)
        # The threshold and symmetry of the last matrix without dominance, and its plain cosines.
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
        """Return the float32 terms × terms matrix. The entries of a column are not sorted.

        Cosines above `threshold` are raised to `exponent`. `symmetric` mirrors every entry.
        `dominant` keeps each column's absolute sum, without the diagonal, below 1. After an entry
        that would break this, the `overflow` rule "gensim" tries the next, and "paper" leaves the
        column.
        """
        _check_settings(threshold, exponent, overflow)
        if dominant:
            return self._choose(threshold, exponent, symmetric, True, overflow)
        if self._last_choice is None or self._last_choice[0] != (threshold, symmetric):
            self._last_choice = None  # frees the memory first
            choice = self._choose(threshold, 1.0, symmetric, False, overflow)
            self._last_choice = (threshold, symmetric), choice
        _, cosines = self._last_choice
        data = np.empty_like(cosines.data)
        _raise_all(cosines.data, 0, float(exponent), data)
        # SciPy sorts indices in place, so matrices must not share them.
        return sparse.csc_array(
            (data, cosines.indices.copy(), cosines.indptr.copy()), shape=cosines.shape
        )

    def kept_bits(
        self, *, threshold: float, exponent: float, symmetric: bool, dominant: bool, overflow: str
    ) -> np.ndarray:
        """Return which candidates each word keeps in this matrix, as a row of bits per word."""
        _check_settings(threshold, exponent, overflow)
        kept = np.zeros(self._candidates[0].shape, np.uint8)
        self._greedy_pass(threshold, exponent, symmetric, dominant, overflow, kept)
        return np.packbits(kept, axis=1, bitorder="little")

    def rebuild(
        self, kept_bits: np.ndarray, terms: np.ndarray, *, exponent: float, symmetric: bool
    ) -> sparse.csc_array:
        """Return the matrix that `kept_bits` describes, with only the entries among `terms`.

        They come in the order that `build` gives them, which decides how sums are rounded.
        """
        n_words, width = self._candidates[0].shape
        is_wanted = np.isin(self._neighbors.embedded, terms).view(np.uint8)
        bits = kept_bits.reshape(n_words, math.ceil(width / 8))
        columns = self._empty_columns()
        _refill_columns(self._candidates, (bits, is_wanted), bool(symmetric), tuple(columns))
        S = self._packed(columns)
        _raise_all(S.data, 0, float(exponent), S.data)
        return S

    def _choose(
        self, threshold: float, exponent: float, symmetric: bool, dominant: bool, overflow: str
    ) -> sparse.csc_array:
        """Return the terms × terms matrix from a new greedy pass, with unsorted columns."""
        return self._packed(self._greedy_pass(threshold, exponent, symmetric, dominant, overflow))

    def _greedy_pass(
        self,
        threshold: float,
        exponent: float,
        symmetric: bool,
        dominant: bool,
        overflow: str,
        kept: np.ndarray | None = None,
    ) -> _Columns:
        """Return the columns as the words fill them in turn.

        If `kept` (turns × candidates) is given, a 1 is written there for each candidate taken.
        """
        n_words, width = self._candidates[0].shape
        columns = self._empty_columns()
        leave_on_overflow = dominant and overflow == "paper"
        flags = bool(symmetric), bool(dominant), bool(leave_on_overflow)
        mass = np.zeros(n_words, np.float32)
        closed = np.full(n_words, -1, np.int32)
        slots = np.empty(width + 1, np.int32)
        _fill_columns(
            self._candidates,
            (self._limit, float(threshold), float(exponent), *flags),
            tuple(columns),
            (mass, closed, slots),
            np.empty(width, np.float32),
            np.empty((0, 0), np.uint8) if kept is None else kept,
        )
        return columns

    def _empty_columns(self) -> _Columns:
        """Return columns without entries, each with room for its diagonal and all it may hold."""
        n_words, width = self._candidates[0].shape
        size = self._neighbors.n_terms + n_words * width
        return _Columns(
            order=self._order,
            starts=self._neighbors.embedded + np.arange(n_words) * width + 1,
            used=np.zeros(n_words, np.int32),
            rows=np.empty(size, sparse.get_index_dtype(maxval=size)),
            data=np.empty(size, np.float32),
        )

    def _packed(self, columns: _Columns) -> sparse.csc_array:
        """Return the columns as a terms × terms matrix with a diagonal of ones, in their memory."""
        n_terms, embedded = self._neighbors.n_terms, self._neighbors.embedded
        _, starts, used, rows, data = columns
        indptr = np.zeros(n_terms + 1, rows.dtype)
        _pack((embedded, starts, used, rows, data, indptr), len(embedded), n_terms)
        end = indptr[-1]
        return sparse.csc_array((data[:end], rows[:end], indptr), shape=(n_terms, n_terms))


def _check_settings(threshold: float, exponent: float, overflow: str) -> None:
    """Refuse a threshold, an exponent or an overflow rule that gives no matrix."""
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


def _as_idf(idf: ArrayLike, n_terms: int) -> np.ndarray:
    """Return `idf` as one float per term, none of them NaN."""
    idf = real_array("idf", idf).astype(float)
    if idf.shape != (n_terms,):
        raise InputError(f"idf must hold one number for each of {n_terms} terms: {idf.shape}")
    missing = np.isnan(idf)
    if missing.any():
        raise InputError(f"idf: term {missing.argmax()} is NaN")
    return idf


def _order_candidates(
    neighbors: TermNeighbors, width: int, order: np.ndarray, threads: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each word's nearest `width` words, their ranks by cosine, and their cosines.

    The first two are words × `width`, and the cosines are the same, flattened. Both the rows and
    their entries follow `order`, the words' turns, so the greedy pass reads straight through.
    """
    n_words = len(order)
    # A sort key has the candidate's turn in its high bits, and its rank by cosine in the low ones.
    rank_bits = width.bit_length()
    key_type = np.dtype(np.uint32 if n_words << rank_bits < 2**32 else np.uint64)
    turn_keys = (np.argsort(order) << rank_bits).astype(key_type)
    words = np.empty((n_words, width), np.uint32)
    ranks = np.empty((n_words, width), np.uint16 if rank_bits <= 16 else np.uint32)
    cosines = np.empty((n_words, width), np.float32)

    def sort(start: int) -> None:
        rows = slice(start, start + _ROWS_PER_SORT)
        keys = turn_keys.take(neighbors.indices[order[rows], :width])
        keys |= np.arange(width, dtype=key_type)
        keys.sort()
        ranks[rows] = keys & ((1 << rank_bits) - 1)
        flat_places = ranks[rows] + order[rows, None] * neighbors.indices.shape[1]
        words[rows] = neighbors.indices.take(flat_places)
        cosines[rows] = neighbors.cosines.take(flat_places)

    run_each(sort, range(0, n_words, _ROWS_PER_SORT), threads)
    return words, ranks, cosines.ravel()


@kernel()
def _fill_columns(
    candidates: Any, settings: Any, columns: Any, scratch: Any, powers: np.ndarray, kept: Any
) -> None:
    """Run the greedy pass: write word i's entries from `starts[i]` on, and count them in `used`.

    In its turn, word i has room for `limit` less the entries that were mirrored into its column. It
    considers that many of its nearest candidates j, and takes those above the threshold. If
    `symmetric`, the entry is mirrored, so j must have room and must not have chosen i already. If
    `dominant`, the absolute sum of each column that it enters, its `mass`, must stay below 1.

    `candidates` holds their words, ranks and cosines, in a row per turn. `powers` is scratch for
    one row's values. Unless `kept` is empty, it marks the candidates that were taken.
    """
    words, ranks, cosines = pointers(candidates)
    limit, threshold, exponent, symmetric, dominant, leave_on_overflow = settings
    order, starts, used, rows, data = pointers(columns)
    # Word j refuses column i if closed[j] >= i's turn: j is full, or it has chosen i already.
    mass, closed, slots = pointers(scratch)
    (n_words, width), values = candidates[0].shape, pointers(powers)
    marks, is_marking = pointers(kept), len(kept) > 0
    # Under the paper's rule even a word that would refuse ends the column if it overflows.
    skip_refusals = symmetric and not leave_on_overflow
    for turn in range(n_words):
        i, first = order[turn], turn * width
        room = limit - used[i]
        if room == 0:
            continue
        end, column_mass = starts[i] + used[i], mass[i]
        for entry in range(starts[i], end):
            closed[rows[entry]] = higher(closed[rows[entry]], turn)
        _raise_all(candidates[2], first, exponent, powers)

        # Filtering without branches is faster than mispredicting them.
        count = 0
        for slot in range(width):
            j, weight = words[first + slot], abs(values[slot])
            wanted = (ranks[first + slot] < room) & (cosines[first + slot] > threshold)
            if skip_refusals:
                wanted &= closed[j] < turn
            if dominant and not leave_on_overflow:
                wanted &= higher(column_mass, mass[j] if symmetric else column_mass) + weight < 1
            slots[count] = slot
            count += wanted

        for candidate in range(count):
            j, value = words[first + slots[candidate]], values[slots[candidate]]
            if dominant:
                if column_mass + abs(value) >= 1:
                    if leave_on_overflow:
                        break
                    continue
                if symmetric:
                    if closed[j] >= turn or mass[j] + abs(value) >= 1:
                        continue
                    mass[j] += abs(value)
                column_mass += abs(value)
            rows[end], data[end] = j, value
            end += 1
            if is_marking:
                marks[first + slots[candidate]] = 1
            if symmetric:
                mirror = starts[j] + used[j]
                rows[mirror], data[mirror] = i, value
                used[j] += 1
                if used[j] == limit:
                    closed[j] = n_words
        used[i], mass[i] = end - starts[i], column_mass
        if symmetric and used[i] == limit:
            closed[i] = n_words


@kernel()
def _refill_columns(candidates: Any, choice: Any, symmetric: bool, columns: Any) -> None:
    """Write the cosines that a greedy pass took, in its order, where both words are wanted.

    `choice` holds a row of bits per turn, one for each candidate, and a flag for each wanted word.
    """
    (words, _, cosines), (bits, is_wanted) = pointers((candidates, choice))
    order, starts, used, rows, data = pointers(columns)
    (n_words, width), bytes_per_word = candidates[0].shape, choice[0].shape[1]
    for turn in range(n_words):
        i = order[turn]
        for byte in range(bytes_per_word if is_wanted[i] else 0):
            taken = np.int64(bits[turn * bytes_per_word + byte])
            while taken:
                candidate = turn * width + byte * 8 + lowest_bit(taken)
                taken &= taken - 1
                j = words[candidate]
                if not is_wanted[j]:
                    continue
                entry = starts[i] + used[i]
                rows[entry], data[entry], used[i] = j, cosines[candidate], used[i] + 1
                if symmetric:
                    mirror = starts[j] + used[j]
                    rows[mirror], data[mirror], used[j] = i, cosines[candidate], used[j] + 1


@kernel()
def _pack(arrays: Any, n_words: int, n_terms: int) -> None:
    """Move the columns together in place, each after a diagonal 1, and turn words into terms.

    `embedded` has each word's term. `indptr` gets the bounds of all `n_terms` columns.
    """
    embedded, starts, used, rows, data, indptr = pointers(arrays)
    end = word = 0
    for term in range(n_terms):
        rows[end], data[end] = term, 1
        end += 1
        if word < n_words and embedded[word] == term:
            for entry in range(starts[word], starts[word] + used[word]):
                rows[end], data[end] = embedded[rows[entry]], data[entry]
                end += 1
            word += 1
        indptr[term + 1] = end


@kernel()
def _raise_all(cosines: np.ndarray, first: int, exponent: float, out: np.ndarray) -> None:
    """Fill `out` with the cosines from index `first` on, raised to `exponent`.

    Powers are computed in float64 and rounded once, as gensim does. The usual ones avoid `pow`.
    """
    bases, powers = shifted(pointers(cosines), first), pointers(out)
    if exponent == 1 or exponent == 2 or exponent == 3 or exponent == 4:
        for entry in range(len(out)):
            base = np.float64(bases[entry])
            square = base * base
            rest = square if exponent == 4 else base if exponent == 3 else 1.0
            powers[entry] = base if exponent == 1 else square * rest
    else:
        for entry in range(len(out)):
            powers[entry] = np.float64(bases[entry]) ** exponent
