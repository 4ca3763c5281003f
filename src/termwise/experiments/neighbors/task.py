"""A task's documents, counted over an experiment's vocabulary."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.embeddings.alignment import align_vectors
from termwise.algorithms.embeddings.transforms import load_vectors_of
from termwise.algorithms.weighting.schemes import fit_weighting
from termwise.core.errors import InputError
from termwise.core.files import PathLike
from termwise.datasets.splits import Splits, load_splits
from termwise.text.corpus import Corpus, load_corpus
from termwise.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class Task:
    """Column `j` of `counts` is the vocabulary's word `ids[j]`. Other words are dropped."""

    counts: sparse.csr_matrix
    ids: np.ndarray
    vocabulary: Vocabulary
    splits: Splits

    @classmethod
    def of(cls, corpus: Corpus, splits: Splits, vocabulary: Vocabulary) -> "Task":
        ids = vocabulary.ids(corpus.terms)
        known = np.flatnonzero(ids >= 0)
        if not len(known):
            raise InputError("no word of the documents is in the experiment's vocabulary")
        return cls(corpus.counts()[:, known], ids[known], vocabulary, splits)

    @classmethod
    def load(cls, paths: Mapping[str, PathLike]) -> "Task":
        vocabulary = Vocabulary.load(paths["vocabulary"])
        return cls.of(load_corpus(paths["corpus"]), load_splits(paths["splits"]), vocabulary)

    def part(self, seed: int, part: str) -> sparse.csr_matrix:
        return self.counts[self.splits.by_seed[seed][part]]

    def labels(self, seed: int, part: str) -> np.ndarray:
        return self.splits.labels[self.splits.by_seed[seed][part]]

    def weighted(
        self, seed: int, part: str, scheme: str, **options: Any
    ) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
        """The part and the training documents, weighted by the latter's statistics."""
        train = self.part(seed, "train")
        weighting = fit_weighting(scheme, train, **options)
        return weighting.apply(self.part(seed, part)), weighting.apply(train)

    def widened(self, X: sparse.csr_matrix) -> sparse.csr_array:
        """With a column for every word of the vocabulary, as its similarity matrices have."""
        shape = X.shape[0], len(self.vocabulary.terms)
        return sparse.csr_array((X.data, self.ids[X.indices], X.indptr), shape=shape)

    def vectors(self, path: PathLike, transform: str | None = None) -> np.ndarray:
        """The embedding at `path`, with a row for each column."""
        words = [self.vocabulary.terms[index] for index in self.ids]
        return align_vectors(load_vectors_of(path, self.vocabulary, transform), words)
