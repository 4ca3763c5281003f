"""Fit kNN with the soft cosine measure or WMD, and try their k."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from termwise.algorithms.embeddings.alignment import align_vectors
from termwise.algorithms.embeddings.loading import read_embedding
from termwise.algorithms.weighting.schemes import Weighting
from termwise.core.errors import InputError
from termwise.core.files import PathLike
from termwise.methods.method import Part, Settings, Trial
from termwise.models.neighbors import NeighborsClassifier
from termwise.text.corpus import Corpus

_K_VALUES = (1, 3, 5, 7, 9, 13, 19)
# For vectors trained on the spot, from little text.
_CBOW = {"dimensions": 100, "window": 5, "negative": 5, "min_count": 1, "subsample": 1e-3}


class Neighbors:
    """`measure` is "scm" or "wmd". Without `vectors`, each fit trains its own on its rows."""

    def __init__(
        self, measure: str, corpus: Corpus, vectors: PathLike | None, seed: int, threads: int
    ) -> None:
        self._measure, self._corpus, self._seed, self._threads = measure, corpus, seed, threads
        self.trials = len(_K_VALUES)
        self.default: Settings = {"k": 1}
        self.pretrained = None
        if vectors is not None:
            embedding = read_embedding(vectors, only=corpus.terms)
            self.pretrained = align_vectors(embedding, corpus.terms)
            if not self.pretrained.any():
                raise InputError(f"{vectors}: has a vector for none of the (lower-cased) words")

    def restrict(self, weighting: Weighting) -> Weighting:
        if self._measure == "scm" or self.pretrained is None:
            return weighting
        return replace(weighting, weights=weighting.weights * self.pretrained.any(axis=1))

    def search(self, train: Part, valid: Part) -> Iterator[Trial]:
        classifier = self.fit(train, {"k": max(_K_VALUES)})
        nearest = classifier.nearest(valid.X)
        for k in _K_VALUES:
            shares = classifier.votes(valid.X, nearest[:, :k])
            squared_error = np.sum(shares**2) - 2 * shares[np.arange(len(valid.y)), valid.y].sum()
            yield Trial({"k": k}, float(np.mean(shares.argmax(axis=1) == valid.y)), squared_error)

    def fit(self, train: Part, settings: Settings) -> NeighborsClassifier:
        filled = np.diff(train.X.indptr) > 0
        if not filled.any():
            raise InputError("no training text holds a word that has a vector")
        X, labels = train.X[filled].astype(np.float32), train.y[filled]
        classifier = NeighborsClassifier(
            X, labels, len(self._corpus.classes), settings["k"], threads=self._threads
        )
        frequency = np.bincount(X.indices, minlength=X.shape[1])
        vectors = self._vectors(train)
        lengths = np.linalg.norm(vectors, axis=1)
        vectors = vectors * ((frequency > 0) / np.where(lengths > 0, lengths, 1))[:, None]
        if self._measure == "wmd":
            return replace(classifier, vectors=vectors)
        from termwise.algorithms.similarity.term_matrix import similarity_matrix

        if self.pretrained is None:
            vectors[frequency < 5] = 0  # a handful of contexts says nothing about a word
        S = similarity_matrix(vectors, dominant=True, exponent=4, idf=-np.log1p(frequency))
        return replace(classifier, S=sparse.csr_matrix(S))

    def _vectors(self, train: Part) -> np.ndarray:
        if self.pretrained is not None:
            return self.pretrained
        from termwise.algorithms.embeddings.cbow import train_embedding

        own = self._corpus.subset(train.rows)
        embedding = train_embedding(own.tokens, own.offsets, own.terms, seed=self._seed, **_CBOW)
        vectors = align_vectors(embedding, own.terms)
        # From little text, all vectors point one way until their mean is taken off.
        seen = vectors.any(axis=1)
        vectors[seen] -= vectors[seen].mean(axis=0)
        return vectors
