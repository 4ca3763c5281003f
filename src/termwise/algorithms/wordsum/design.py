"""Training texts as matrices: what `features.py` finds in them, at the speed of compiled code."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.wordsum.features import Reading, with_edges
from termwise.algorithms.wordsum.pieces import numbered_pieces
from termwise.algorithms.wordsum.recipe import MOST_FEATURES, Recipe
from termwise.core.jit import kernel
from termwise.core.simd import pointers
from termwise.text.corpus import Texts
from termwise.text.pairs import numbered_pairs

# In place of a column, for a feature that still adds to a text's length, and for one that does not.
_DROPPED, _UNCOUNTED = -1, -2


@dataclass(frozen=True, eq=False)
class Design:
    """`X` is texts × (words, then pairs), and `piece_basis` is words × pieces."""

    terms: list[str]
    X: sparse.csr_array
    pairs: np.ndarray
    pieces: np.ndarray  # their hashes
    piece_basis: sparse.csr_array
    reading: Reading

    def words(self) -> sparse.csr_array:
        """A copy of the words' columns."""
        return self.X[:, : len(self.terms)]


def make_design(corpus: Texts, recipe: Recipe) -> Design:
    """A term that no text holds gets its pieces' and its vector's weight."""
    reading = recipe.reading
    own = with_edges(corpus) if reading.edges else corpus
    words, (pair_of, pairs) = len(own.terms), numbered_pairs(own)
    frequency = np.zeros(words + len(pairs), np.int32)
    text = own.tokens, pair_of, own.offsets, words
    _count_texts(*text, frequency, np.zeros_like(frequency))
    kept = _most_frequent(frequency[words:], recipe.most_pairs)
    kept = kept[np.lexsort(pairs[kept].T[::-1])]
    chosen = np.append(np.arange(words), words + kept)
    column_of = np.full(len(frequency), _DROPPED, np.int32)
    column_of[chosen] = np.arange(len(chosen))
    if reading.edges:
        column_of[words - 1], frequency[words - 1] = _UNCOUNTED, 0

    size = int(frequency[chosen].sum(dtype=np.int64))
    ends = np.zeros(len(corpus) + 1, np.int64)
    entries, lengths = (np.empty(size, np.float32), np.empty(size, np.int32)), np.zeros(len(corpus))
    _fill(*text, column_of, np.zeros_like(frequency), *entries, ends, lengths)
    least = float(np.quantile(lengths, recipe.short_share)) if recipe.short_share else 0.0
    _divide(entries[0], ends, lengths.clip(least))
    X = _matrix(*entries, ends, len(chosen))
    del text, pair_of
    running = frequency[:words] @ np.fromiter(map(len, own.terms), np.int64, words)
    if running * (reading.longest_piece - reading.shortest_piece + 1) > recipe.most_running_pieces:
        reading = replace(reading, shortest_piece=4, longest_piece=4)
    pieces, basis = _pieces(own.terms, frequency[:words], reading, recipe.most_running_pieces)
    return Design(own.terms, X, pairs[kept], pieces, basis, replace(reading, least_length=least))


def _matrix(values: Any, columns: Any, ends: np.ndarray, width: int) -> sparse.csr_array:
    ends = ends.astype(np.int32 if len(values) < 2**31 else np.int64)
    return sparse.csr_array((values, columns, ends), (len(ends) - 1, width))


def _pieces(
    words: Sequence[str], frequency: np.ndarray, reading: Reading, most_running: float
) -> tuple[np.ndarray, sparse.csr_array]:
    numbers, ends, hashes = numbered_pieces(words, reading)
    sizes = np.diff(ends)
    is_rare = np.cumsum(np.bincount(frequency, frequency * sizes))[frequency] <= most_running
    width = numbers.max(initial=-1) + 1
    basis = _matrix(np.repeat(is_rare, sizes).astype(np.float32), numbers.copy(), ends, width)
    basis.eliminate_zeros()
    kept = _most_frequent(basis.T @ frequency, MOST_FEATURES)
    return hashes[kept], basis[:, kept]


def _most_frequent(frequency: np.ndarray, most: int) -> np.ndarray:
    """Indices of at most `most` that occur. Equally frequent ones stay or go together."""
    too_rare = np.partition(frequency, -most - 1)[-most - 1] if len(frequency) > most else 0
    return np.flatnonzero(frequency > too_rare)


@kernel(inline=True)
def _feature(tokens: Any, pair_of: Any, words: int, start: int, stop: int, place: int) -> Any:
    """From `start` on, the places hold a text's words, then its pairs."""
    return tokens[place] if place < stop else words + pair_of[place - stop + start]


@kernel()
def _count_texts(
    tokens: Any, pair_of: Any, offsets: Any, words: int, counts: Any, seen: Any
) -> None:
    for row in range(len(offsets) - 1):
        start, stop = offsets[row], offsets[row + 1]
        for place in range(start, 2 * stop - start - 1):
            feature = _feature(pointers(tokens), pointers(pair_of), words, start, stop, place)
            counts[feature] += seen[feature] <= row
            seen[feature] = row + 1


@kernel()
def _fill(
    tokens: Any,
    pair_of: Any,
    offsets: Any,
    words: int,
    column_of: Any,
    counts: Any,
    values: Any,
    columns: Any,
    ends: Any,
    lengths: Any,
) -> None:
    size = 0
    for row in range(len(lengths)):
        start, stop, squares = offsets[row], offsets[row + 1], 0.0
        for place in range(start, 2 * stop - start - 1):
            counts[_feature(pointers(tokens), pointers(pair_of), words, start, stop, place)] += 1
        for place in range(start, 2 * stop - start - 1):
            feature = _feature(pointers(tokens), pointers(pair_of), words, start, stop, place)
            if counts[feature] and column_of[feature] != _UNCOUNTED:
                value = 1.0 if counts[feature] == 1 else 1 + np.log(counts[feature])
                squares, counts[feature] = squares + value * value, 0
                if column_of[feature] >= 0:
                    values[size], columns[size], size = value, column_of[feature], size + 1
        ends[row + 1], lengths[row] = size, np.sqrt(squares)


@kernel()
def _divide(values: Any, ends: Any, lengths: Any) -> None:
    for row in range(len(lengths)):
        for at in range(ends[row], ends[row + 1]):
            values[at] /= lengths[row]
