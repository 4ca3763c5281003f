"""The words that every method of an experiment may use."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.text.columns import Columns
from termwise.text.corpus import Texts

_FORMAT = ("vocabulary", 1)


@dataclass(frozen=True)
class Vocabulary:
    """Words, each with its idf and its number of occurrences.

    `idf` orders the words of a term similarity matrix. It weights no document.
    """

    terms: list[str]
    idf: np.ndarray
    counts: np.ndarray

    def ids(self, words: list[str]) -> np.ndarray:
        """Return each word's place in the vocabulary, or -1."""
        return self.columns.find(words)

    @cached_property
    def columns(self) -> Columns:
        """Return a matrix column for each word."""
        return Columns(self.terms)

    def save(self, path: PathLike) -> None:
        """Write the vocabulary as one file."""
        save_arrays(path, *_FORMAT, {"terms": self.terms}, {"idf": self.idf, "counts": self.counts})

    @classmethod
    def load(cls, path: PathLike) -> "Vocabulary":
        """Return the vocabulary that `save` wrote."""
        header, arrays = load_arrays(path, *_FORMAT)
        return cls(header["terms"], **arrays)

    @classmethod
    def of(cls, corpus: Texts) -> "Vocabulary":
        """Return all words that occur, by their first document and then alphabetically."""
        by_term = corpus.counts().tocsc()
        frequency = np.diff(by_term.indptr)
        present = np.flatnonzero(frequency)
        first = by_term.indices[by_term.indptr[present]].tolist()
        words = [corpus.terms[term] for term in present]
        order = [term for _, _, term in sorted(zip(first, words, present, strict=True))]
        return cls(
            [corpus.terms[term] for term in order],
            np.log2(len(corpus) / frequency[order]),
            np.bincount(corpus.tokens)[order],
        )
