"""What wordsum sees of a text: its words, their neighbouring pairs and their pieces.

A piece is a run of a few characters in a word.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from termwise.text.columns import count_with_pairs
from termwise.text.corpus import Texts
from termwise.text.hashes import characters, span_hashes, word_hashes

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
    edges: bool = False
    least_length: float = 0.0  # a shorter text is not scaled up any further

    def pieces_of(self, word: str) -> list[str]:
        """With a space for either end. Those of four characters are " goo", "good", "ood "."""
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
        data, bounds = characters(marked)
        word_of = np.arange(len(words)).repeat(list(map(len, marked)))
        lengths = range(self.shortest_piece, self.longest_piece + 1)
        firsts = [np.flatnonzero(word_of[: 1 - n] == word_of[n - 1 :]) for n in lengths]
        starts, stops = np.concatenate(firsts), np.concatenate(list(map(np.add, firsts, lengths)))
        return span_hashes(data, bounds[starts], bounds[stops]), word_of[starts]


@dataclass(frozen=True, eq=False)
class Features:
    """The columns of `matrix` are the `words`, then the `pairs`."""

    words: Sequence[str]
    pairs: np.ndarray  # two indices into `words` per row, in ascending order
    matrix: Any  # as `gather` gives it


def with_edges(texts: AnyTexts) -> AnyTexts:
    """`EDGE` becomes the last term, and stands around each text that has a word."""
    filled = np.diff(texts.offsets) > 0
    places = np.append(texts.offsets[:-1][filled], texts.offsets[1:][filled])
    tokens = np.insert(texts.tokens, places, len(texts.terms))
    offsets = texts.offsets + 2 * np.append(0, filled.cumsum())
    return replace(texts, terms=[*texts.terms, EDGE], tokens=tokens, offsets=offsets)


def find_features(texts: Texts, reading: Reading) -> Features:
    """A feature counts 1 + log tf, over the length of them all. An edge alone is none."""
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
