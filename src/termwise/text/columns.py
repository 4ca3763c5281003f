"""Words, and pairs of neighbouring words, as the columns of a matrix."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from itertools import repeat

import numpy as np

from termwise.core.lazy import sparse
from termwise.core.sparse_rows import FewRows, RowMatrix, distinct_keys, gather, row_of_entries
from termwise.text.corpus import Texts
from termwise.text.hashes import column_hashes

NO_PAIRS = np.empty((0, 2), np.int32)
_LOWER_HALF = np.uint64(0xFFFFFFFF)


class AnyColumns(ABC):
    """The words, and perhaps the pairs, that a model has a column for."""

    has_pairs: bool

    @property
    @abstractmethod
    def hashes(self) -> np.ndarray:
        """Return the hash of each column's word or pair."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def find(self, terms: Sequence[str], pairs: np.ndarray = NO_PAIRS) -> np.ndarray:
        """Return the column of each of the `terms`, then of their `pairs`; -1 for none."""

    def counts(self, texts: Texts) -> sparse.csr_array:
        """Return the counts of texts × these columns. Other words are dropped."""
        return self.gathered(texts).tocsr()

    def gathered(self, texts: Texts) -> RowMatrix:
        """Return the counts of texts × these columns, without SciPy if they are few."""
        pairs, rows, features = _occurrences(texts, self.has_pairs)
        columns = self.find(texts.terms, pairs).astype(np.int32)[features]
        known = columns >= 0
        ones = np.ones(known.sum(), np.float32)
        return gather(ones, rows[known], columns[known], (len(texts), len(self)))

    def by_word(self, texts: Texts, X: RowMatrix, values: np.ndarray) -> RowMatrix:
        """Return texts × their terms, from `values` for the entries of X, texts × these columns."""
        pairs = _occurrences(texts, self.has_pairs)[0]
        columns = self.find(texts.terms, pairs)
        order = np.argsort(columns)
        features = order[np.searchsorted(columns, X.indices, sorter=order)]
        by_feature = FewRows(values, features, X.indptr, (len(texts), len(columns)))
        return by_word(by_feature, values, pairs)

    def in_hash_order(self) -> tuple[HashedColumns, np.ndarray]:
        """Return columns whose order tells nothing of the texts, and where each one was."""
        order = np.argsort(self.hashes)
        return HashedColumns(self.hashes[order], self.has_pairs), order


class HashedColumns(AnyColumns):
    """Columns that can look a word up, but cannot list their words."""

    def __init__(self, hashes: np.ndarray, has_pairs: bool = False) -> None:
        self._hashes = hashes
        self.has_pairs = has_pairs

    @property
    def hashes(self) -> np.ndarray:
        """Return the hash of each column's word or pair."""
        return self._hashes

    @cached_property
    def _ascending(self) -> tuple[np.ndarray, np.ndarray]:
        """The sorted hashes and their columns. An added last one gives every search an end."""
        order = np.argsort(self._hashes, kind="stable")
        return np.append(self._hashes[order], ~np.uint64(0)), np.append(order, -1)

    def are_distinct(self) -> bool:
        """Return whether no two columns have the same hash."""
        ascending = self._ascending[0]
        return bool((ascending[:-1] < ascending[1:]).all())

    def __len__(self) -> int:
        return len(self._hashes)

    def find(self, terms: Sequence[str], pairs: np.ndarray = NO_PAIRS) -> np.ndarray:
        """Return the column of each of the `terms`, then of their `pairs`; -1 for none."""
        return self.find_hashes(column_hashes(terms, pairs))

    def find_hashes(self, wanted: np.ndarray) -> np.ndarray:
        """Return the column of each hash; -1 for none."""
        ascending, columns = self._ascending
        # A search for ascending values stays in the processor's cache. Sorting the upper halves
        # with each one's index in the lower is several times as fast as `argsort`.
        tagged = wanted & ~_LOWER_HALF | np.arange(len(wanted), dtype=np.uint64)
        order = (np.sort(tagged) & _LOWER_HALF).astype(np.intp)
        places = np.empty(len(wanted), np.intp)
        places[order] = ascending.searchsorted(wanted[order])
        return np.where(ascending[places] == wanted, columns[places], -1)


class Columns(AnyColumns):
    """A column for each of `terms`, then for each of `pairs`: two term indices, ascending."""

    def __init__(self, terms: Sequence[str], pairs: np.ndarray = NO_PAIRS) -> None:
        self.terms = terms
        self.pairs = pairs
        self.has_pairs = len(pairs) > 0
        self._column_of = {term: column for column, term in enumerate(terms)}
        # The last key matches no pair, and gives every search a place to end.
        self._keys = np.append(_pair_keys(*pairs.T), np.iinfo(np.int64).max)

    @classmethod
    def of(cls, texts: Texts, pairs: bool = False) -> Columns:
        """Return columns for the words that occur in the texts and, if asked, for their pairs."""
        present = np.unique(texts.tokens)
        pair_terms = np.searchsorted(present, _occurrences(texts)[0]) if pairs else NO_PAIRS
        return cls([texts.terms[term] for term in present.tolist()], pair_terms.astype(np.int32))

    @cached_property
    def hashes(self) -> np.ndarray:
        """Return the hash of each column's word or pair."""
        return column_hashes(self.terms, self.pairs)

    def __len__(self) -> int:
        return len(self.terms) + len(self.pairs)

    def find(self, terms: Sequence[str], pairs: np.ndarray = NO_PAIRS) -> np.ndarray:
        """Return the column of each of the `terms`, then of their `pairs`; -1 for none."""
        columns = np.fromiter(map(self._column_of.get, terms, repeat(-1)), np.int64, len(terms))
        keys = _pair_keys(*columns[pairs.T])
        places = np.searchsorted(self._keys, keys)
        of_pairs = np.where(self._keys[places] == keys, len(self.terms) + places, -1)
        return np.append(columns, of_pairs)


def _occurrences(texts: Texts, with_pairs: bool = True) -> tuple[np.ndarray, ...]:
    """Return the distinct pairs, and the text and the feature of each running word and pair.

    The features are numbered as `texts.terms`, and then as the distinct pairs, which ascend.
    """
    tokens = texts.tokens
    text_of = np.repeat(np.arange(len(texts), dtype=np.int32), np.diff(texts.offsets))
    if not with_pairs:
        return NO_PAIRS, text_of, tokens
    inside = text_of[:-1] == text_of[1:]
    keys = tokens[:-1][inside].astype(np.int64) * len(texts.terms) + tokens[1:][inside]
    keys, pair_of = distinct_keys(keys)
    return (
        np.column_stack(np.divmod(keys, len(texts.terms))).astype(np.int32),
        np.concatenate([text_of, text_of[1:][inside]]),
        np.concatenate([tokens, len(texts.terms) + pair_of], dtype=np.int32),
    )


def count_with_pairs(texts: Texts) -> tuple[np.ndarray, RowMatrix]:
    """Return the pairs that occur, and the counts of texts × (terms, then those pairs)."""
    pairs, rows, columns = _occurrences(texts)
    shape = len(texts), len(texts.terms) + len(pairs)
    return pairs, gather(np.ones(len(rows), np.float32), rows, columns, shape)


def _pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return a number for each pair, in the pairs' order. It is negative if either index is."""
    return first.astype(np.int64) << 32 | second


def by_word(X: RowMatrix, values: np.ndarray, pairs: np.ndarray) -> RowMatrix:
    """Return texts × words, from `values` for the entries of X, texts × (words, then `pairs`).

    A pair's value goes in halves to its two words.
    """
    words = X.shape[1] - len(pairs)
    rows = row_of_entries(X)
    is_pair = X.indices >= words
    return gather(
        np.append(values[~is_pair], values[is_pair].repeat(2) / 2).astype(np.float64),
        np.append(rows[~is_pair], rows[is_pair].repeat(2)),
        np.append(X.indices[~is_pair], pairs[X.indices[is_pair] - words]),
        (X.shape[0], words),
    )
