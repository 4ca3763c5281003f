"""What the search methods share: a collection's stems, their counts and their vectors."""

from __future__ import annotations

import re
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np
from tqdm import tqdm

from termwise.algorithms.embeddings.store import Embedding, rows_or_zeros
from termwise.core.lazy import sparse
from termwise.methods.contract import Context, Needs, Retriever, Skip
from termwise.text.corpus import Texts
from termwise.text.folding import without_markup
from termwise.text.languages import language_of
from termwise.text.scanning import stretches
from termwise.text.spellings import forms_of, plain
from termwise.text.stems import ENGLISH, Stems, commonest_first

VECTORS = Needs(vectors="required", unseen_words=True)
# Of the collection's stems, and again of other words. Comparing them takes quadratic time.
MOST_VECTORS = 50_000
# An encoder gives one vector to all words of a script that it lacks.
_MOST_ALIKE = 3
_NUMBER = re.compile(r"\d")


@dataclass(frozen=True, eq=False)
class StemCounts:
    """The collection's stems come first, by frequency. Those that only have a vector follow.

    Last come the further forms of text/spellings.py, if these were counted.
    """

    stems: Stems
    counts: sparse.csr_array
    lengths: np.ndarray  # of each text, in words
    own: int  # how many occur in the collection
    spellings: list[str]  # a word for each stem, but for the further forms
    embedding: Embedding | None

    @property
    def frequencies(self) -> np.ndarray:
        return np.bincount(self.counts.indices, minlength=len(self.stems.terms))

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
        X, lengths = self.counts, self.lengths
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
            terms = self.stems.ids(_as_indexed(self.embedding.words, self.stems)).tolist()
            row_of = dict(reversed([*zip(terms, count())]))
            lacking = np.flatnonzero(~rows.any(axis=1))
            others = [row_of.get(chosen[row], -1) for row in lacking]
            rows[lacking] = rows_or_zeros(self.embedding.vectors, others)
        return np.array(chosen, np.intp), rows


class OverStems(Retriever):
    language: str | None = None  # None finds it from the raw texts
    indexes = False  # whether it gives an `InvertedIndex`, which an index file can hold

    def counted(self, documents: Texts, context: Context) -> StemCounts:
        stems, own, spellings = self._vocabulary(
            self._empty_stems(documents.raw), commonest_first(documents), context
        )
        counts = stems.counts(documents)
        return StemCounts(stems, counts, counts.sum(axis=1), own, spellings, self._vectors(context))

    def counted_forms(self, texts: Sequence[str], context: Context) -> StemCounts:
        """Count every form of the raw texts' words, and not just one."""
        stems = replace(self._empty_stems(texts), has_forms=True)
        bar = tqdm(texts, "indexing", unit=" texts", delay=1, leave=False, disable=None)
        written = stretches(map(without_markup, bar))
        words, in_text, is_main = _forms_by_stretch(written.terms, stems)
        occurrences = written.counts()
        frequencies = occurrences.sum(axis=0, dtype=np.float64) @ is_main
        commonest = np.argsort(-frequencies, kind="stable")[: np.count_nonzero(frequencies)]
        main_words = [words[word] for word in commonest.tolist()]
        stems, own, spellings = self._vocabulary(stems, main_words, context)
        stems, _ = stems.including([words[word] for word in np.flatnonzero(frequencies == 0)])
        term_of_word = stems.counts(Texts(words, np.arange(len(words)), np.arange(len(words) + 1)))
        counts = (occurrences @ (in_text @ term_of_word)).sorted_indices()
        lengths = occurrences @ is_main.sum(axis=1)
        return StemCounts(stems, counts, lengths, own, spellings, self._vectors(context))

    def _empty_stems(self, texts: Sequence[str]) -> Stems:
        return Stems.for_language(self.language or (language_of(texts) if texts else ENGLISH))

    def _vectors(self, context: Context) -> Embedding | None:
        return None if self.needs.vectors == "none" else context.vectors

    def _vocabulary(
        self, stems: Stems, words: Sequence[str], context: Context
    ) -> tuple[Stems, int, list[str]]:
        """Return the stems of `words` and the vectors, how many `words` gave, and a word each."""
        stems, spellings = stems.including(words)
        if not (own := len(spellings)):
            raise Skip("no text holds a word to search for")
        if embedding := self._vectors(context):
            general = embedding.words[: embedding.general][:MOST_VECTORS]
            stems, others = stems.including(_as_indexed(general, stems))
            spellings += others
        return stems, own, spellings


def _as_indexed(words: Sequence[str], stems: Stems) -> Sequence[str]:
    return list(map(plain, words)) if stems.has_forms else words


def _forms_by_stretch(
    stretches: Sequence[str], stems: Stems
) -> tuple[list[str], sparse.csr_array, sparse.csr_array]:
    """Return all forms, and as stretches × forms how much each counts and whether it is main."""
    column_of: dict[str, int] = defaultdict(count().__next__)
    ends, columns, in_text, is_main = array("i", [0]), array("i"), array("f"), array("f")
    for stretch in stretches:
        for form in forms_of(stretch, stems.ignored):
            columns.append(column_of[form.word])
            in_text.append(form.in_text)
            is_main.append(form.is_main)
        ends.append(len(columns))
    shape = len(stretches), len(column_of)
    return (
        list(column_of),
        sparse.csr_array((in_text, columns, ends), shape, copy=True),
        sparse.csr_array((is_main, columns, ends), shape, copy=True),
    )


def with_values(X: Any, values: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((values.astype(np.float32, copy=False), X.indices, X.indptr), X.shape)


def divided(X: Any, squares: np.ndarray) -> sparse.csr_array:
    """Each row by the root of its entry in `squares`."""
    return with_values(X, X.data / np.sqrt(squares).repeat(np.diff(X.indptr)))


def of_unit_length(X: Any) -> sparse.csr_array:
    return divided(X, with_values(X, X.data**2).sum(axis=1))
