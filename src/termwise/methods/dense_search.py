"""The retrievers that compare a query with every document."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from termwise.algorithms.embeddings.encoder import PACKAGES
from termwise.methods.contract import Context, Index, Info, Needs, Retriever, Setting, grid_of
from termwise.methods.minilm import encoded
from termwise.methods.stem_counts import VECTORS, OverStems, StemCounts, divided, of_unit_length
from termwise.text.corpus import Texts

_QUERIES_PER_BLOCK = 64
_LEAST_DIMENSIONS, _MOST_DIMENSIONS = 10, 1000


@dataclass(frozen=True, eq=False)
class _AllPairs:
    """`cosines` gives queries × documents. A query with only zeros matches nothing."""

    cosines: Callable[[Texts], np.ndarray]

    def search(self, queries: Texts, k: int) -> tuple[np.ndarray, np.ndarray]:
        scores, indices, size = [], [], _QUERIES_PER_BLOCK
        for rows in np.split(np.arange(len(queries)), range(size, len(queries), size)):
            cosines = self.cosines(queries.subset(rows))
            best = np.argsort(-cosines, kind="stable")[:, :k]
            scores.append(np.take_along_axis(cosines, best, 1))
            indices.append(np.where(cosines.any(axis=1, keepdims=True), best, -1))
        return np.vstack(scores), np.vstack(indices)


def _by_cosine(rows: Callable[[Texts], np.ndarray], documents: Texts) -> Index:
    from termwise.algorithms.similarity.inputs import unit_rows

    held = unit_rows(rows(documents))
    return _AllPairs(lambda queries: unit_rows(rows(queries)) @ held.T)


def _units(found: StemCounts, centred: bool, numbers: bool = True) -> np.ndarray:
    """A row for each stem. A method that can match a word only by its vector wants `numbers`."""
    from termwise.algorithms.search.soft_matches import comparable

    stems, vectors = found.vectors(numbers)
    units = np.zeros((len(found.spellings), vectors.shape[1]), np.float32)
    units[stems] = comparable(vectors, centred)
    return units


class MeanVector(OverStems):
    info = Info("mean word vector", "The cosine of the texts' mean word vectors.")
    needs, grid = VECTORS, grid_of(centred=(True, False), tfidf=(True, False))

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        found = self.counted(documents, context)

        def build(setting: Setting) -> Index:
            units = _units(found, setting["centred"])
            weigh = found.tfidf if setting["tfidf"] else lambda counts: counts
            return _by_cosine(lambda texts: weigh(found.stems.counts(texts)) @ units, documents)

        return build


class DenseSoftCosine(OverStems):
    """It differs from `scm_stems` only in keeping every positive cosine."""

    info = Info(
        "soft cosine, dense", "The soft cosine over all pairs of stems.", "Sidorov et al. (2014)"
    )
    needs, grid = VECTORS, grid_of(exponent=(4, 1, 2, 3))

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        from termwise.algorithms.search.soft_matches import dense_products, dense_squares

        found = self.counted(documents, context)
        units, Y = _units(found, centred=True, numbers=False), found.tfidf(found.counts)

        def build(setting: Setting) -> Index:
            held = divided(Y, dense_squares(Y, units, **setting))[:, : found.own]

            def cosines(queries: Texts) -> np.ndarray:
                X = found.tfidf(found.stems.counts(queries))
                return dense_products(
                    divided(X, dense_squares(X, units, **setting)), held, units, **setting
                )

            return _AllPairs(cosines)

        return build


class Lsa(OverStems):
    """Its dimensions are a share of the documents, so that one setting suits all collections."""

    info = Info(
        "LSA cosine", "The cosine in the main directions of tf-idf.", "Deerwester et al. (1990)"
    )
    grid = grid_of(share=(0.1, 0.025, 0.05, 0.2))

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        from sklearn.utils.extmath import randomized_svd

        def dimensions(setting: Setting) -> int:
            return int(
                np.clip(setting["share"] * len(documents), _LEAST_DIMENSIONS, _MOST_DIMENSIONS)
            )

        found = self.counted(documents, context)
        X, most = of_unit_length(found.tfidf(found.counts)), max(map(dimensions, self.grid))
        directions = randomized_svd(X, min(most, *X.shape), random_state=context.seed)[2]

        def build(setting: Setting) -> Index:
            basis = directions[: dimensions(setting)].T.copy()
            return _by_cosine(lambda own: found.tfidf(found.stems.counts(own)) @ basis, documents)

        return build


class EncoderCosine(Retriever):
    info = Info("MiniLM", "The cosine of a transformer's text vectors, all-MiniLM-L6-v2.")
    needs = Needs(encoder=True, packages=PACKAGES)

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        return lambda _: _by_cosine(partial(encoded, context=context), documents)


class Wmd(OverStems):
    info = Info(
        "WMD of stems", "The word mover's distance of tf-idf weights.", "Kusner et al. (2015)"
    )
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
