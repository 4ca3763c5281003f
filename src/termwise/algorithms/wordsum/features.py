"""What wordsum sees of a text: its words, their neighbouring pairs and their pieces.

A piece is a run of a few characters in a word.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from termwise.text.columns import count_with_pairs
from termwise.text.corpus import Texts

# Model files depend on these two. `EDGE` pairs up with a text's first word and with its last.
LONGEST_WORD = 30
EDGE = ""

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
