"""The words that every method of an experiment may use."""

from dataclasses import dataclass

import numpy as np

from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.text.corpus import Corpus

_FORMAT = ("vocabulary", 1)


@dataclass(frozen=True)
class Vocabulary:
    """`idf` orders the words of a term similarity matrix. It weights no document."""

    terms: list[str]
    idf: np.ndarray
    counts: np.ndarray

    def ids(self, words: list[str]) -> np.ndarray:
        """Each word's place in the vocabulary, or -1."""
        id_of = {term: index for index, term in enumerate(self.terms)}
        return np.array([id_of.get(word, -1) for word in words], np.int64)

    def save(self, path: PathLike) -> None:
        save_arrays(path, *_FORMAT, {"terms": self.terms}, {"idf": self.idf, "counts": self.counts})

    @classmethod
    def load(cls, path: PathLike) -> "Vocabulary":
        header, arrays = load_arrays(path, *_FORMAT)
        return cls(header["terms"], **arrays)

    @classmethod
    def of(cls, corpus: Corpus) -> "Vocabulary":
        """All words that occur, by their first document and then alphabetically."""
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
