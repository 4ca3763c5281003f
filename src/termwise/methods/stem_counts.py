"""What the search methods share: a collection's stems, their counts and their vectors."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from termwise.algorithms.embeddings.store import Embedding, rows_or_zeros
from termwise.core.lazy import sparse
from termwise.methods.contract import Context, Needs, Retriever, Skip
from termwise.text.corpus import Texts
from termwise.text.stems import ENGLISH, Stems, commonest_first

VECTORS = Needs(vectors="required", unseen_words=True)
# Of the collection's stems, and again of other words. Comparing them takes quadratic time.
MOST_VECTORS = 50_000
# An encoder gives one vector to all words of a script that it lacks.
_MOST_ALIKE = 3
_NUMBER = re.compile(r"\d")


@dataclass(frozen=True, eq=False)
class StemCounts:
    """The collection's stems come first, by frequency. Those that only have a vector follow."""

    stems: Stems
    counts: sparse.csr_array
    own: int  # how many occur in the collection
    spellings: list[str]  # a word for each stem
    embedding: Embedding | None

    @property
    def frequencies(self) -> np.ndarray:
        return np.bincount(self.counts.indices, minlength=len(self.spellings))

    @property
    def idf(self) -> np.ndarray:
        """Lucene's, which is never negative."""
        found = self.frequencies
        return np.log1p((self.counts.shape[0] - found + 0.5) / (found + 0.5)).astype(np.float32)

    def tfidf(self, counts: Any) -> sparse.csr_array:
        return with_values(counts, (1 + np.log(counts.data)) * self.idf[counts.indices])

    def weighted(self, texts: Texts) -> sparse.csr_array:
        """Return the tf-idf weights of further texts."""
        return self.tfidf(self.stems.counts(texts))

    def saturated(self, k1: float, b: float) -> sparse.csr_array:
        """BM25's weights, without the idf."""
        X, lengths = self.counts, self.counts.sum(axis=1)
        halfway = k1 * (1 - b + b * lengths / lengths.mean())
        return with_values(X, X.data / (X.data + halfway.repeat(np.diff(X.indptr))))

    def vectors(self, numbers: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """The stems that may have one, and theirs. Numbers that look alike mean nothing alike."""
        assert self.embedding
        stems = (*range(min(self.own, MOST_VECTORS)), *range(self.own, len(self.spellings)))
        chosen = [stem for stem in stems if numbers or not _NUMBER.search(self.spellings[stem])]
        rows = self.embedding.aligned(self.spellings[stem] for stem in chosen)
        if self.embedding.encoder:
            _, kind, copies = np.unique(rows[:, :8], False, True, True, axis=0)
            rows[copies[kind] > _MOST_ALIKE] = 0
        else:
            # Where the commonest spelling has none, the first other one's will do.
            row_of = dict(reversed([*zip(self.stems.ids(self.embedding.words).tolist(), count())]))
            lacking = np.flatnonzero(~rows.any(axis=1))
            others = [row_of.get(chosen[row], -1) for row in lacking]
            rows[lacking] = rows_or_zeros(self.embedding.vectors, others)
        return np.array(chosen, np.intp), rows


class OverStems(Retriever):
    language = ENGLISH
    indexes = False  # whether it gives an `InvertedIndex`, which an index file can hold

    def counted(self, documents: Texts, context: Context) -> StemCounts:
        stems, spellings = Stems.for_language(self.language).including(commonest_first(documents))
        if not (own := len(spellings)):
            raise Skip("no text holds a word to search for")
        embedding = None if self.needs.vectors == "none" else context.vectors
        if embedding:
            stems, others = stems.including(embedding.words[: embedding.general][:MOST_VECTORS])
            spellings += others
        return StemCounts(stems, stems.counts(documents), own, spellings, embedding)


def with_values(X: Any, values: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((values.astype(np.float32, copy=False), X.indices, X.indptr), X.shape)


def divided(X: Any, squares: np.ndarray) -> sparse.csr_array:
    """Each row by the root of its entry in `squares`."""
    return with_values(X, X.data / np.sqrt(squares).repeat(np.diff(X.indptr)))


def of_unit_length(X: Any) -> sparse.csr_array:
    return divided(X, with_values(X, X.data**2).sum(axis=1))
