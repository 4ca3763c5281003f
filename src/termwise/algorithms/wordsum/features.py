"""What wordsum sees of a text: its words, their neighbouring pairs and their pieces.

A piece is a run of a few characters in a word.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeVar

import numpy as np

from termwise.core.sparse_rows import RowMatrix
from termwise.text.columns import count_with_pairs
from termwise.text.corpus import Texts
from termwise.text.hashes import character_bounds, span_hashes, word_hashes

# Model files depend on these two. `EDGE` pairs up with a text's first word and with its last.
LONGEST_WORD = 30
EDGE = ""
# So many are cut into pieces faster one by one.
_FEW_WORDS = 4

AnyTexts = TypeVar("AnyTexts", bound=Texts)


@dataclass(frozen=True)
class Reading:
    """How a model reads a text."""

    shortest_piece: int = 4
    longest_piece: int = 4
    edges: bool = False  # whether the first and the last word each form a pair with `EDGE`
    least_length: float = 0.0  # a shorter text is not scaled up any further

    def pieces_of(self, word: str) -> list[str]:
        """Return a word's pieces. A space marks either end: "good" has " goo", "good", "ood "."""
        marked = f" {word[:LONGEST_WORD]} " if word else ""
        lengths = range(self.shortest_piece, self.longest_piece + 1)
        return [marked[at : at + n] for n in lengths for at in range(len(marked) - n + 1)]

    def piece_hashes(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the hashes of all `pieces_of` the words, and the word that each is from."""
        if len(words) <= _FEW_WORDS:
            pieces = list(map(self.pieces_of, words))
            owners = np.arange(len(words)).repeat(list(map(len, pieces)))
            return word_hashes(list(chain.from_iterable(pieces))), owners
        marked = [f" {word[:LONGEST_WORD]} " if word else "" for word in words]
        data, bounds = character_bounds(marked)
        word_of = np.arange(len(words)).repeat(list(map(len, marked)))
        lengths = range(self.shortest_piece, self.longest_piece + 1)
        # A piece starts wherever its first and last character belong to the same word.
        starts_by_length = [np.flatnonzero(word_of[: 1 - n] == word_of[n - 1 :]) for n in lengths]
        starts = np.concatenate(starts_by_length)
        stops = np.concatenate(list(map(np.add, starts_by_length, lengths)))
        return span_hashes(data, bounds[starts], bounds[stops]), word_of[starts]


@dataclass(frozen=True, eq=False)
class Features:
    """Some texts' words and pairs, and their values in each text."""

    words: Sequence[str]
    pairs: np.ndarray  # two indices into `words` per row, in ascending order
    matrix: RowMatrix  # texts × (words, then pairs)


def with_edges(texts: AnyTexts) -> AnyTexts:
    """Return the texts with `EDGE`, as the last term, on both sides of each that has a word."""
    filled = np.diff(texts.offsets) > 0
    places = np.append(texts.offsets[:-1][filled], texts.offsets[1:][filled])
    tokens = np.insert(texts.tokens, places, len(texts.terms))
    offsets = texts.offsets + 2 * np.append(0, filled.cumsum())
    return replace(texts, terms=[*texts.terms, EDGE], tokens=tokens, offsets=offsets)


def find_features(texts: Texts, reading: Reading) -> Features:
    """Return the texts' words and pairs, each valued 1 + log tf over the length of its text's row.

    An edge counts only in its pairs.
    """
    texts = with_edges(texts) if reading.edges else texts
    pairs, matrix = count_with_pairs(texts)
    matrix.data = 1 + np.log(matrix.data, dtype=np.float64)
    if reading.edges:
        matrix.data[matrix.indices == len(texts.terms) - 1] = 0
        matrix.eliminate_zeros()
    squares = copy(matrix)
    squares.data = matrix.data**2
    lengths = np.sqrt(squares @ np.ones(matrix.shape[1])).clip(reading.least_length)
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return Features(texts.terms, pairs, matrix)
