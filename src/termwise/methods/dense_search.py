"""The retrievers that compare a query with every document."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from termwise.algorithms.embeddings.encoder import PACKAGES
from termwise.methods.contract import Context, Index, Info, Needs, Retriever, Setting, grid_of
from termwise.methods.minilm import encoded
from termwise.methods.stem_counts import VECTORS, OverStems, StemCounts, of_unit_length
from termwise.text.corpus import Texts

_SCORES_PER_BLOCK = 1 << 22


class _Cosines:
    """Of dense rows. A text whose row is zero matches nothing."""

    def __init__(self, rows: Callable[[Texts], np.ndarray], documents: Texts) -> None:
        from termwise.algorithms.similarity.inputs import unit_rows

        self._units = lambda texts: unit_rows(rows(texts))
        self._documents = self._units(documents)

    def search(self, queries: Texts, k: int) -> tuple[np.ndarray, np.ndarray]:
        units, step = self._units(queries), max(1, _SCORES_PER_BLOCK // len(self._documents))
        scores, indices = [], []
        for block in np.split(units, range(step, len(units), step)):
            cosines = block @ self._documents.T
            indices.append(np.argsort(-cosines, kind="stable")[:, :k].copy())
            scores.append(np.take_along_axis(cosines, indices[-1], 1))
        return np.vstack(scores), np.where(units.any(axis=1, keepdims=True), np.vstack(indices), -1)


def _summed(found: StemCounts, vectors: np.ndarray, weighted: bool, texts: Texts) -> np.ndarray:
    counts = found.stems.counts(texts)
    return (found.tfidf(counts) if weighted else counts) @ vectors


def _units(found: StemCounts, centred: bool) -> np.ndarray:
    from termwise.algorithms.search.soft_matches import comparable

    stems, vectors = found.vectors()
    units = np.zeros((len(found.spellings), vectors.shape[1]), np.float32)
    units[stems] = comparable(vectors, centred)
    return units


class SummedVectors(OverStems):
    needs = VECTORS
    grid = grid_of(centred=(True, False))
    weighted: bool

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        found = self.counted(documents, context)
        return lambda setting: _Cosines(
            partial(_summed, found, _units(found, **setting), self.weighted), documents
        )


class Lsa(OverStems):
    info = Info("LSA", "The cosine in the main directions of tf-idf.", "Deerwester et al. (1990)")
    grid = grid_of(dim=(200, 100, 400, 800))

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        from sklearn.utils.extmath import randomized_svd

        found = self.counted(documents, context)
        most = max(setting["dim"] for setting in context.settings or self.grid)
        X = of_unit_length(found.tfidf(found.counts))
        basis = randomized_svd(X, min(most, *X.shape), random_state=context.seed)[2].T
        return lambda setting: _Cosines(
            partial(_summed, found, basis[:, : setting["dim"]].copy(), True), documents
        )


class EncoderCosine(Retriever):
    info = Info("MiniLM", "The cosine of a transformer's text vectors, all-MiniLM-L6-v2.")
    needs = Needs(encoder=True, packages=PACKAGES)

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        return lambda _: _Cosines(partial(encoded, context=context), documents)


class Wmd(OverStems):
    info = Info("WMD", "The word mover's distance of tf-idf weights.", "Kusner et al. (2015)")
    needs = Needs(vectors="required", unseen_words=True, sampling=True)

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        found = self.counted(documents, context)
        return lambda _: _Distances(found, _units(found, centred=True), context.threads)


@dataclass(frozen=True, eq=False)
class _Distances:
    found: StemCounts
    units: np.ndarray
    threads: int

    def _weighted(self, counts: Any) -> tuple[Any, np.ndarray]:
        """Without the words that have no vector, and the texts that this leaves empty."""
        X = self.found.tfidf(counts).copy()
        X.data *= np.take(self.units.any(axis=1), X.indices)
        X.eliminate_zeros()
        filled = np.flatnonzero(np.diff(X.indptr))
        return X[filled], filled

    def search(self, queries: Texts, k: int) -> tuple[np.ndarray, np.ndarray]:
        from termwise.algorithms.similarity.wmd import wmd_neighbors

        Y, documents = self._weighted(self.found.counts)
        X, asked = self._weighted(self.found.stems.counts(queries))
        shape = len(queries), min(k, max(len(documents), 1))
        scores, indices = np.zeros(shape), np.full(shape, -1)
        if len(asked) and len(documents):
            distances, nearest = wmd_neighbors(X, Y, self.units, k, threads=self.threads)
            scores[asked], indices[asked] = -distances, documents[nearest]
        return scores, indices


DENSE_SOFT_COSINE = SummedVectors(
    info=Info(
        "soft cosine, dense", "The soft cosine over all pairs of stems.", "Sidorov et al. (2014)"
    ),
    weighted=True,
)
MEAN_VECTOR = SummedVectors(
    info=Info("mean word vector", "The cosine of the texts' mean word vectors."), weighted=False
)
