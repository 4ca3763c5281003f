"""Train wordsum for a model. It has no settings to choose."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from tqdm import tqdm

from termwise.algorithms.embeddings.alignment import align_vectors
from termwise.algorithms.embeddings.loading import read_embedding
from termwise.algorithms.wordsum.table import WeightTable, per_class
from termwise.algorithms.wordsum.training import train_wordsum
from termwise.algorithms.wordsum.views import document_frequency
from termwise.core.errors import InputError
from termwise.core.files import PathLike
from termwise.datasets.splits import Split
from termwise.methods.method import Fitted
from termwise.models.wordsum_scorer import WordsumScorer
from termwise.text.corpus import Corpus
from termwise.text.words import words

# Words that only the vectors know get a weight too. Files list the common ones first.
_MOST_VECTOR_WORDS = 200_000


class WordsumTrainer:
    trials = 0

    def __init__(self, corpus: Corpus, vectors: PathLike | None, seed: int, threads: int) -> None:
        self._corpus, self._seed, self._threads = corpus, seed, threads
        self._vectors = None
        self.facts: dict[str, Any] = {}
        if vectors is not None:
            embedding, own = read_embedding(vectors), set(corpus.terms)
            if own.isdisjoint(embedding.words):
                raise InputError(f"{vectors}: has a vector for none of the (lower-cased) words")
            others = (word for word in embedding.words if word not in own and word in words(word))
            terms = [*corpus.terms, *islice(others, _MOST_VECTOR_WORDS)]
            self._corpus = replace(corpus, terms=terms)
            self._vectors = align_vectors(embedding, terms)
            covered = np.isin(corpus.tokens, np.flatnonzero(self._vectors.any(axis=1)))
            self.facts["vector_coverage"] = float(covered.mean())

    def choose(self, split: Split, bar: tqdm) -> None:
        return None

    def fit(self, rows: np.ndarray) -> Fitted:
        corpus = self._corpus.subset(rows)
        trained = train_wordsum(corpus, self._vectors, seed=self._seed, threads=self._threads)
        shares = {view: round(share, 2) for view, share in trained.shares.items()}
        return Fitted(
            WordsumScorer(trained.table), shares, partial(_strengths, trained.table, corpus)
        )


def _strengths(table: WeightTable, corpus: Corpus) -> Iterator[np.ndarray]:
    """Per class, the words that favour it most; among equals, those that it uses more."""
    weights = per_class(table.weights[: len(corpus.terms)])
    counts = corpus.counts()
    for label in range(len(corpus.classes)):
        own = document_frequency(counts[corpus.labels == label])
        yield weights[:, label] * np.log1p(own)
