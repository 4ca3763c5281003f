"""What wordsum sees of a text: its words, their neighbouring pairs and their pieces.

A piece is a run of four characters in a word.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from termwise.text.columns import count_with_pairs
from termwise.text.corpus import Texts

# Model files depend on these two.
PIECE_LENGTH = 4
_LONGEST_WORD = 30


@dataclass(frozen=True, eq=False)
class Features:
    """The columns of `matrix` are the `words`, then the `pairs`. Its rows have unit length."""

    words: Sequence[str]
    pairs: np.ndarray  # two indices into `words` per row, in ascending order
    matrix: Any  # as `gather` gives it


def find_features(texts: Texts) -> Features:
    """A feature counts 1 + log tf."""
    pairs, matrix = count_with_pairs(texts)
    matrix.data = 1 + np.log(matrix.data)
    squares = copy(matrix)
    squares.data = matrix.data**2
    lengths = np.sqrt(squares @ np.ones(matrix.shape[1], np.float32))
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return Features(texts.terms, pairs, matrix)


def pieces_of(word: str) -> list[str]:
    """Runs of four characters, with a space for either end: " goo", "good", "ood "."""
    marked = f" {word[:_LONGEST_WORD]} "
    return [marked[at : at + PIECE_LENGTH] for at in range(len(marked) - PIECE_LENGTH + 1)]


def piece_columns(
    words: Sequence[str], column_of: Callable[[str], int | None]
) -> tuple[np.ndarray, np.ndarray]:
    """The column of each piece that has one, and where each word's end."""
    found: list[int] = []
    ends = [0]
    for word in words:
        found += [column for column in map(column_of, pieces_of(word)) if column is not None]
        ends.append(len(found))
    return np.array(found, np.int32), np.array(ends, np.int32)
