"""Words, and pairs of neighbouring words, as the columns of a matrix."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any

import numpy as np
from scipy import sparse

from termwise.text.corpus import Texts

NO_PAIRS = np.empty((0, 2), np.int32)


class Columns:
    """A column for each of `terms`, then for each of `pairs`: two term indices, ascending."""

    def __init__(self, terms: Sequence[str], pairs: np.ndarray = NO_PAIRS) -> None:
        self.terms, self.pairs = terms, pairs
        self._column_of = {term: column for column, term in enumerate(terms)}
        # The last key matches no pair, and gives every search a place to end.
        self._keys = np.append(pair_keys(*pairs.T), np.iinfo(np.int64).max)

    @classmethod
    def of(cls, texts: Texts, pairs: bool = False) -> "Columns":
        """Those that occur in the texts."""
        present = np.unique(texts.tokens)
        found = np.searchsorted(present, count_with_pairs(texts)[0]) if pairs else NO_PAIRS
        return cls([texts.terms[term] for term in present.tolist()], found.astype(np.int32))

    def __len__(self) -> int:
        return len(self.terms) + len(self.pairs)

    def find(self, terms: Sequence[str], pairs: np.ndarray = NO_PAIRS) -> np.ndarray:
        """The column of each of other `terms`, then of their `pairs`; -1 where there is none."""
        own = np.fromiter(map(self._column_of.get, terms, repeat(-1)), np.int64, len(terms))
        keys = pair_keys(*own[pairs.T])
        places = np.searchsorted(self._keys, keys)
        return np.append(own, np.where(self._keys[places] == keys, len(self.terms) + places, -1))

    def counts(self, texts: Texts) -> sparse.csr_array:
        """Texts × these columns. Other words are dropped."""
        pairs, counts = count_with_pairs(texts) if len(self.pairs) else (NO_PAIRS, texts.counts())
        columns = self.find(texts.terms, pairs).astype(np.int32)[counts.indices]
        known = columns >= 0
        ends = np.append(0, np.cumsum(known))[counts.indptr].astype(counts.indptr.dtype)
        counts = sparse.csr_array(
            (counts.data[known], columns[known], ends), (len(texts), len(self))
        )
        counts.sort_indices()
        return counts


def count_with_pairs(texts: Texts) -> tuple[np.ndarray, sparse.csr_array]:
    """The pairs that occur, and the counts of texts × (terms, then those pairs)."""
    tokens, words = texts.tokens, len(texts.terms)
    text_of = np.repeat(np.arange(len(texts), dtype=np.int32), np.diff(texts.offsets))
    inside = text_of[:-1] == text_of[1:]
    keys, pair_of = np.unique(
        pair_keys(tokens[:-1][inside], tokens[1:][inside]), return_inverse=True
    )
    rows = np.concatenate([text_of, text_of[1:][inside]])
    columns = np.concatenate([tokens, words + pair_of], dtype=np.int32)
    shape = len(texts), words + len(keys)
    counts = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF]).astype(np.int32), counts


def pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One number per pair, in the pairs' own order. It is negative if either index is."""
    return first.astype(np.int64) << 32 | second


def by_word(X: sparse.csr_array, values: np.ndarray, pairs: np.ndarray) -> sparse.csr_array:
    """Texts × words, from `values` for X's entries. A pair's goes in halves to its two words."""
    words = X.shape[1] - len(pairs)
    is_pair = X.indices >= words
    rows = np.repeat(np.arange(X.shape[0]), np.diff(X.indptr))
    places: Any = (
        np.append(rows[~is_pair], rows[is_pair].repeat(2)),
        np.append(X.indices[~is_pair], pairs[X.indices[is_pair] - words]),
    )
    shares = np.append(values[~is_pair], values[is_pair].repeat(2) / 2).astype(np.float64)
    return sparse.csr_array((shares, places), (X.shape[0], words))
