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
    """The training texts' features, and how a model must read texts to find the same.

    `X` is texts × (words, then pairs), and `piece_basis` is words × pieces.
    """

    terms: list[str]
    X: sparse.csr_array
    pairs: np.ndarray  # two indices into `terms` per row
    pieces: np.ndarray  # their hashes
    piece_basis: sparse.csr_array
    reading: Reading

    def words(self) -> sparse.csr_array:
        """Return a copy of X's columns for words, as texts × words."""
        return self.X[:, : len(self.terms)]


def make_design(corpus: Texts, recipe: Recipe) -> Design:
    """Return the features of the training texts.

    A term that no text holds has a column too, so that it gets its pieces' and its vector's weight.
    """
    reading = recipe.reading
    texts = with_edges(corpus) if reading.edges else corpus
    words = len(texts.terms)
    pair_of, pairs = numbered_pairs(texts)
    running = texts.tokens, pair_of, texts.offsets, words
    frequency = np.zeros(words + len(pairs), np.int32)  # of texts, for each word and each pair
    _count_texts(*running, frequency, np.zeros_like(frequency))

    kept_pairs = _most_frequent(frequency[words:], recipe.most_pairs)
    kept_pairs = kept_pairs[np.lexsort(pairs[kept_pairs].T[::-1])]
    kept = np.append(np.arange(words), words + kept_pairs)
    column_of = np.full(len(frequency), _DROPPED, np.int32)
    column_of[kept] = np.arange(len(kept))
    if reading.edges:  # The edge is the last term, and no feature by itself.
        column_of[words - 1] = _UNCOUNTED
        frequency[words - 1] = 0

    entries = int(frequency[kept].sum(dtype=np.int64))
    values = np.empty(entries, np.float32)
    columns = np.empty(entries, np.int32)
    ends = np.zeros(len(corpus) + 1, np.int64)
    lengths = np.zeros(len(corpus))
    _fill(*running, column_of, np.zeros_like(frequency), values, columns, ends, lengths)
    least_length = float(np.quantile(lengths, recipe.short_share)) if recipe.short_share else 0.0
    _divide(values, ends, lengths.clip(least_length))
    X = _matrix(values, columns, ends, len(kept))
    del running, pair_of  # frees a number per token before the pieces take their room

    letters = frequency[:words] @ np.fromiter(map(len, texts.terms), np.int64, words)
    if letters * (reading.longest_piece - reading.shortest_piece + 1) > recipe.most_running_pieces:
        reading = replace(reading, shortest_piece=4, longest_piece=4)
    pieces, basis = _pieces(texts.terms, frequency[:words], reading, recipe.most_running_pieces)
    reading = replace(reading, least_length=least_length)
    return Design(texts.terms, X, pairs[kept_pairs], pieces, basis, reading)


def _matrix(
    values: np.ndarray, columns: np.ndarray, ends: np.ndarray, width: int
) -> sparse.csr_array:
    """Return the sparse matrix of these arrays, with 32-bit indices where they suffice."""
    ends = ends.astype(np.int32 if len(values) < 2**31 else np.int64)
    return sparse.csr_array((values, columns, ends), (len(ends) - 1, width))


def _pieces(
    words: Sequence[str], frequency: np.ndarray, reading: Reading, most_running: float
) -> tuple[np.ndarray, sparse.csr_array]:
    """Return the hashes of the pieces that are kept, and their counts as words × pieces.

    The commonest words go without pieces, so that all texts hold at most `most_running`.
    """
    numbers, ends, hashes = numbered_pieces(words, reading)
    sizes = np.diff(ends)
    is_rare = np.cumsum(np.bincount(frequency, frequency * sizes))[frequency] <= most_running
    width = numbers.max(initial=-1) + 1
    basis = _matrix(np.repeat(is_rare, sizes).astype(np.float32), numbers.copy(), ends, width)
    basis.eliminate_zeros()
    kept = _most_frequent(basis.T @ frequency, MOST_FEATURES)
    return hashes[kept], basis[:, kept]


def _most_frequent(frequency: np.ndarray, most: int) -> np.ndarray:
    """Return the indices of the `most` highest frequencies above 0. Equals stay or go together."""
    too_rare = np.partition(frequency, -most - 1)[-most - 1] if len(frequency) > most else 0
    return np.flatnonzero(frequency > too_rare)


@kernel(inline=True)
def _feature(tokens: Any, pair_of: Any, words: int, start: int, stop: int, place: int) -> Any:
    """Return the number of a word or, counted on from `words`, of a pair of one text.

    The places from `start` to `stop` are the text's words, and those that follow are its pairs.
    """
    return tokens[place] if place < stop else words + pair_of[place - stop + start]


@kernel()
def _count_texts(
    tokens: np.ndarray,
    pair_of: np.ndarray,
    offsets: np.ndarray,
    words: int,
    counts: np.ndarray,
    seen: np.ndarray,
) -> None:
    """Count the texts that hold each feature. `seen` notes the last such text, plus one."""
    for row in range(len(offsets) - 1):
        start, stop = offsets[row], offsets[row + 1]
        for place in range(start, 2 * stop - start - 1):
            feature = _feature(pointers(tokens), pointers(pair_of), words, start, stop, place)
            counts[feature] += seen[feature] <= row
            seen[feature] = row + 1


@kernel()
def _fill(
    tokens: np.ndarray,
    pair_of: np.ndarray,
    offsets: np.ndarray,
    words: int,
    column_of: np.ndarray,
    counts: np.ndarray,
    values: np.ndarray,
    columns: np.ndarray,
    ends: np.ndarray,
    lengths: np.ndarray,
) -> None:
    """Write the sparse rows of 1 + log tf, and each row's length. `counts` is scratch, of zeros."""
    size = 0
    for row in range(len(lengths)):
        start, stop = offsets[row], offsets[row + 1]
        for place in range(start, 2 * stop - start - 1):
            counts[_feature(pointers(tokens), pointers(pair_of), words, start, stop, place)] += 1
        squares = 0.0
        for place in range(start, 2 * stop - start - 1):
            feature = _feature(pointers(tokens), pointers(pair_of), words, start, stop, place)
            if counts[feature] and column_of[feature] != _UNCOUNTED:
                value = 1.0 if counts[feature] == 1 else 1 + np.log(counts[feature])
                squares += value * value
                counts[feature] = 0
                if column_of[feature] >= 0:
                    values[size] = value
                    columns[size] = column_of[feature]
                    size += 1
        ends[row + 1] = size
        lengths[row] = np.sqrt(squares)


@kernel()
def _divide(values: np.ndarray, ends: np.ndarray, lengths: np.ndarray) -> None:
    """Divide each sparse row by its entry of `lengths`."""
    for row in range(len(lengths)):
        for at in range(ends[row], ends[row + 1]):
            values[at] /= lengths[row]
