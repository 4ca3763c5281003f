"""The peers' features: counts of the words and bigrams that training documents hold."""

import numpy as np
from scipy import sparse

from termwise.text.corpus import Corpus


class NGrams:
    def __init__(self, training: Corpus, longest: int = 2) -> None:
        self.longest = longest
        rows, codes = self._occurrences(training)
        self.codes, columns = np.unique(codes, return_inverse=True)
        self.training_counts = self._matrix(rows, columns, len(training))

    def counts(self, corpus: Corpus) -> sparse.csr_matrix:
        """Documents × n-grams, without those that training did not see."""
        rows, codes = self._occurrences(corpus)
        # Sorted keys make the search several times faster.
        distinct, where = np.unique(codes, return_inverse=True)
        columns = np.searchsorted(self.codes, distinct).clip(max=len(self.codes) - 1)[where]
        known = self.codes[columns] == codes
        return self._matrix(rows[known], columns[known], len(corpus))

    def _occurrences(self, corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
        """Each n-gram's document and code."""
        rows = np.repeat(np.arange(len(corpus)), np.diff(corpus.offsets))
        words = corpus.tokens.astype(np.int64)
        if self.longest == 1:
            return rows, words
        inside = rows[:-1] == rows[1:]
        bigrams = (words[:-1] + 1) * len(corpus.terms) + words[1:]
        return np.concatenate([rows, rows[1:][inside]]), np.concatenate([words, bigrams[inside]])

    def _matrix(self, rows: np.ndarray, columns: np.ndarray, height: int) -> sparse.csr_matrix:
        return sparse.csr_matrix((np.ones(len(rows)), (rows, columns)), (height, len(self.codes)))
