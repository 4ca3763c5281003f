"""What the search methods share: a collection's stems, their counts and their vectors."""

from __future__ import annotations

import re
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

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
    """This holds how often each text of a collection has each stem.

    The collection's stems come first, by frequency. Those that only have a vector follow. Last come
    the further forms of text/spellings.py, if these were counted.
    """

    stems: Stems
    counts: sparse.csr_array  # texts × terms
    lengths: np.ndarray  # of each text, in words
    in_collection: int  # how many stems occur in the collection
    spellings: list[str]  # a word for each stem, but for the further forms
    embedding: Embedding | None

    @property
    def frequencies(self) -> np.ndarray:
        """Return for each term how many texts hold it."""
        return np.bincount(self.counts.indices, minlength=len(self.stems.terms))

    @property
    def idf(self) -> np.ndarray:
        """Return each term's inverse document frequency as in Lucene, which is never negative."""
        holding = self.frequencies
        lacking = self.counts.shape[0] - holding
        return np.log1p((lacking + 0.5) / (holding + 0.5)).astype(np.float32)

    def tfidf(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Return the weights of these texts × terms counts: 1 + log(count), times the idf."""
        return with_values(counts, (1 + np.log(counts.data)) * self.idf[counts.indices])

    def weighted(self, texts: Texts) -> sparse.csr_array:
        """Return the tf-idf weights of further texts."""
        return self.tfidf(self.stems.counts(texts))

    def saturated(self, k1: float, b: float) -> sparse.csr_array:
        """Return BM25's weights without the idf, as texts × terms."""
        X = self.counts
        # In each text, the count that gets half of the greatest weight.
        halfway = k1 * (1 - b + b * self.lengths / self.lengths.mean())
        return with_values(X, X.data / (X.data + halfway.repeat(np.diff(X.indptr))))

    def vectors(self, numbers: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Return the indices of the stems that may have a vector, and these stems × dimensions.

        A stem without a vector gets zeros. Stems with digits are left out unless `numbers` is set,
        as numbers that look alike mean nothing alike.
        """
        assert self.embedding
        commonest = range(min(self.in_collection, MOST_VECTORS))
        outside = range(self.in_collection, len(self.spellings))
        chosen = [
            stem
            for stem in (*commonest, *outside)
            if numbers or not _NUMBER.search(self.spellings[stem])
        ]
        rows = self.embedding.aligned(self.spellings[stem] for stem in chosen)
        if self.embedding.encoder:
            # The first few values suffice to tell vectors apart.
            _, group_of, group_sizes = np.unique(
                rows[:, :8], return_inverse=True, return_counts=True, axis=0
            )
            rows[group_sizes[group_of] > _MOST_ALIKE] = 0
        else:
            # Where the commonest spelling has none, the first other one's will do.
            terms = self.stems.ids(_as_indexed(self.embedding.words, self.stems)).tolist()
            first_row_of = dict(reversed([*zip(terms, count())]))
            lacking = np.flatnonzero(~rows.any(axis=1))
            substitutes = [first_row_of.get(chosen[row], -1) for row in lacking]
            rows[lacking] = rows_or_zeros(self.embedding.vectors, substitutes)
        return np.array(chosen, np.intp), rows


class OverStems(Retriever):
    """This is the base of the retrievers that stem the documents' words."""

    language: str | None = None  # None finds it from the raw texts
    indexes = False  # whether it gives an `InvertedIndex`, which an index file can hold

    def counted(self, documents: Texts, context: Context) -> StemCounts:
        """Return the counts of the documents' stems."""
        stems = self._empty_stems(documents.raw)
        stems, in_collection, spellings = self._vocabulary(
            stems, commonest_first(documents), context
        )
        counts = stems.counts(documents)
        return StemCounts(
            stems, counts, counts.sum(axis=1), in_collection, spellings, self._vectors(context)
        )

    def counted_forms(self, texts: Sequence[str], context: Context) -> StemCounts:
        """Return the counts of the raw texts' stems, with every form that finds a word."""
        stems = replace(self._empty_stems(texts), has_forms=True)
        bar = tqdm(texts, "indexing", unit=" texts", delay=1, leave=False, disable=None)
        # A stretch is what stands between two spaces. Most recur, so each is read only once.
        written = stretches(map(without_markup, bar))
        words, in_text, is_main = _forms_by_stretch(written.terms, stems)
        occurrences = written.counts()
        frequencies = occurrences.sum(axis=0, dtype=np.float64) @ is_main
        commonest = np.argsort(-frequencies, kind="stable")[: np.count_nonzero(frequencies)]
        main_words = [words[word] for word in commonest.tolist()]
        stems, in_collection, spellings = self._vocabulary(stems, main_words, context)
        stems, _ = stems.including([words[word] for word in np.flatnonzero(frequencies == 0)])
        term_of_word = stems.counts(Texts(words, np.arange(len(words)), np.arange(len(words) + 1)))
        counts = (occurrences @ (in_text @ term_of_word)).sorted_indices()
        lengths = occurrences @ is_main.sum(axis=1)
        return StemCounts(stems, counts, lengths, in_collection, spellings, self._vectors(context))

    def _empty_stems(self, texts: Sequence[str]) -> Stems:
        """Return the stemmer of the texts' language, with no terms yet."""
        return Stems.for_language(self.language or (language_of(texts) if texts else ENGLISH))

    def _vectors(self, context: Context) -> Embedding | None:
        return None if self.needs.vectors == "none" else context.vectors

    def _vocabulary(
        self, stems: Stems, words: Sequence[str], context: Context
    ) -> tuple[Stems, int, list[str]]:
        """Return the stems of `words`, followed by those of the vectors' commonest words.

        Also return how many of the stems come from `words`, and a spelling for each stem.
        """
        stems, spellings = stems.including(words)
        in_collection = len(spellings)
        if not in_collection:
            raise Skip("no text holds a word to search for")
        if embedding := self._vectors(context):
            general = embedding.words[: embedding.general][:MOST_VECTORS]
            stems, outside_spellings = stems.including(_as_indexed(general, stems))
            spellings += outside_spellings
        return stems, in_collection, spellings


def _as_indexed(words: Sequence[str], stems: Stems) -> Sequence[str]:
    """Return the words in the spelling that these stems are made from."""
    return list(map(plain, words)) if stems.has_forms else words


def _forms_by_stretch(
    stretches: Sequence[str], stems: Stems
) -> tuple[list[str], sparse.csr_array, sparse.csr_array]:
    """Return all forms, and as stretches × forms how much each counts and whether it is main."""
    column_of: dict[str, int] = defaultdict(count().__next__)
    ends = array("i", [0])
    columns = array("i")
    in_text = array("f")
    is_main = array("f")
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


def with_values(X: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """Return a float32 matrix with these values in the places of X's entries."""
    return sparse.csr_array((values.astype(np.float32, copy=False), X.indices, X.indptr), X.shape)


def divided(X: sparse.csr_array, squares: np.ndarray) -> sparse.csr_array:
    """Return X with each row divided by the root of its entry in `squares`."""
    return with_values(X, X.data / np.sqrt(squares).repeat(np.diff(X.indptr)))


def of_unit_length(X: sparse.csr_array) -> sparse.csr_array:
    """Return X with each row scaled to length 1."""
    return divided(X, with_values(X, X.data**2).sum(axis=1))
