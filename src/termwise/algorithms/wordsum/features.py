"""What wordsum sees of a text: its words, their neighbouring pairs and their pieces.

A piece is a run of four characters in a word.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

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
    matrix: sparse.csr_array


def find_features(texts: Texts) -> Features:
    """A feature counts 1 + log tf."""
    pairs, matrix = count_with_pairs(texts)
    matrix.data = 1 + np.log(matrix.data)
    matrix.data /= np.repeat(np.sqrt(row_sums(matrix, matrix.data**2)), np.diff(matrix.indptr))
    return Features(texts.terms, pairs, matrix)


def row_sums(matrix: sparse.csr_array, values: np.ndarray) -> np.ndarray:
    """Of `values`, which stand in for the stored entries."""
    like = sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)
    return like @ np.ones(matrix.shape[1], values.dtype)


def pieces_of(word: str) -> list[str]:
    """Runs of four characters, with a space for either end: " goo", "good", "ood "."""
    marked = f" {word[:_LONGEST_WORD]} "
    return [marked[at : at + PIECE_LENGTH] for at in range(len(marked) - PIECE_LENGTH + 1)]


def piece_counts(
    words: Sequence[str], column_of: Callable[[str], int | None], columns: int | None = None
) -> sparse.csr_array:
    """Words × pieces. A piece whose column is None is left out."""
    found: list[int] = []
    ends = [0]
    for word in words:
        found += [column for column in map(column_of, pieces_of(word)) if column is not None]
        ends.append(len(found))
    shape = len(words), max(found, default=-1) + 1 if columns is None else columns
    places = np.array(found, np.int32), np.array(ends, np.int32)
    return sparse.csr_array((np.ones(len(found), np.float32), *places), shape=shape)
