"""What wordsum sees of a text: its words, their neighbouring pairs and their pieces."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse

# Model files depend on these two.
PIECE_LENGTH = 4
_LONGEST_WORD = 30


@dataclass(frozen=True, eq=False)
class Features:
    """The columns of `matrix` are the `words`, then the `pairs`. Its rows have unit length."""

    words: Sequence[str]
    pairs: np.ndarray  # two indices into `words` per row, in ascending order
    matrix: sparse.csr_matrix


def find_features(words: Sequence[str], tokens: np.ndarray, offsets: np.ndarray) -> Features:
    """Text `i` is `tokens[offsets[i]:offsets[i + 1]]`. A feature counts 1 + log tf."""
    texts = len(offsets) - 1
    text_of = np.repeat(np.arange(texts, dtype=np.int32), np.diff(offsets))
    inside = text_of[:-1] == text_of[1:]
    keys = pair_keys(tokens[:-1][inside], tokens[1:][inside])
    keys, pair_of = np.unique(keys, return_inverse=True)
    rows = np.concatenate([text_of, text_of[1:][inside]])
    columns = np.concatenate([tokens, len(words) + pair_of], dtype=np.int32)
    shape = texts, len(words) + len(keys)
    matrix = sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
    matrix.data = 1 + np.log(matrix.data)
    matrix.data /= np.repeat(np.sqrt(row_sums(matrix, matrix.data**2)), np.diff(matrix.indptr))
    pairs = np.column_stack([keys >> 32, keys & 0xFFFFFFFF]).astype(np.int32)
    return Features(words, pairs, matrix)


def features_of(texts: Sequence[Sequence[str]]) -> Features:
    """The same for lists of words."""
    running = list(chain.from_iterable(texts))
    index_of = {word: index for index, word in enumerate(dict.fromkeys(running))}
    tokens = np.fromiter(map(index_of.__getitem__, running), np.int32, len(running))
    return find_features(list(index_of), tokens, np.cumsum([0, *map(len, texts)]))


def pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One number per pair, in the pairs' own order. It is negative if either index is."""
    return first.astype(np.int64) << 32 | second


def row_sums(matrix: sparse.csr_matrix, values: np.ndarray) -> np.ndarray:
    """Of `values`, which stand in for the stored entries."""
    like = sparse.csr_matrix((values, matrix.indices, matrix.indptr), shape=matrix.shape)
    return like @ np.ones(matrix.shape[1], values.dtype)


def pieces_of(word: str) -> list[str]:
    """Runs of four characters, with a space for either end: " goo", "good", "ood "."""
    marked = f" {word[:_LONGEST_WORD]} "
    return [marked[at : at + PIECE_LENGTH] for at in range(len(marked) - PIECE_LENGTH + 1)]


def piece_counts(
    words: Sequence[str], column_of: Callable[[str], int | None], columns: int | None = None
) -> sparse.csr_matrix:
    """Words × pieces. A piece whose column is None is left out."""
    found: list[int] = []
    ends = [0]
    for word in words:
        found += [column for column in map(column_of, pieces_of(word)) if column is not None]
        ends.append(len(found))
    shape = len(words), max(found, default=-1) + 1 if columns is None else columns
    return sparse.csr_matrix((np.ones(len(found), np.float32), found, ends), shape=shape)
