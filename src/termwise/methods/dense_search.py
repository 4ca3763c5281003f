"""The retrievers that compare a query with every document."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse

from termwise.methods.contract import (
    Context,
    FunctionIndex,
    Index,
    Info,
    Needs,
    Ranked,
    Setting,
    grid_of,
)
from termwise.methods.full_scan import by_scores, without_unmatched
from termwise.methods.stem_counts import VECTORS, OverStems, StemCounts, of_unit_length
from termwise.text.corpus import Texts

_LEAST_DIMENSIONS, _MOST_DIMENSIONS = 10, 1000


def _by_cosine(rows_of: Callable[[Texts], np.ndarray], documents: Texts) -> Index:
    """Return the index that ranks by the cosine of the dense rows that `rows_of` gives."""
    from termwise.algorithms.similarity.inputs import unit_rows

    document_rows = unit_rows(rows_of(documents))
    return by_scores(lambda queries: unit_rows(rows_of(queries)) @ document_rows.T)


def _units(counted: StemCounts, centred: bool, numbers: bool = True) -> np.ndarray:
    """A row for each stem. A method that can match a word only by its vector wants `numbers`."""
    from termwise.algorithms.search.soft_matches import comparable

    stems, vectors = counted.vectors(numbers)
    units = np.zeros((len(counted.spellings), vectors.shape[1]), np.float32)
    units[stems] = comparable(vectors, centred)
    return units


class MeanVector(OverStems):
    info = Info("mean word vector", "The cosine of the texts' mean word vectors.")
    needs, grid = VECTORS, grid_of(centred=(True, False), tfidf=(True, False))

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        counted = self.counted(documents, context)

        def build(setting: Setting) -> Index:
            units = _units(counted, setting["centred"])
            weigh = counted.tfidf if setting["tfidf"] else lambda counts: counts
            return _by_cosine(lambda texts: weigh(counted.stems.counts(texts)) @ units, documents)

        return build


class DenseSoftCosine(OverStems):
    """It differs from `scm_stems` only in keeping every positive cosine."""

    info = Info(
        "soft cosine, dense", "The soft cosine over all pairs of stems.", "Sidorov et al. (2014)"
    )
    needs, grid = VECTORS, grid_of(exponent=(4, 1, 2, 3))

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        from termwise.algorithms.similarity.powered import powered_neighbors

        counted = self.counted(documents, context)
        units, Y = _units(counted, centred=True, numbers=False), counted.tfidf(counted.counts)

        def search(setting: Setting, queries: Texts, k: int) -> Ranked:
            X = counted.weighted(queries)
            return without_unmatched(*powered_neighbors(X, Y, units, k, threshold=0, **setting))

        return lambda setting: FunctionIndex(partial(search, setting))


class LsaCosine(OverStems):
    """Its dimensions are a share of the documents, so that one setting suits all collections."""

    info = Info(
        "LSA cosine", "The cosine in the main directions of tf-idf.", "Deerwester et al. (1990)"
    )
    grid = grid_of(share=(0.1, 0.05, 0.2, 0.4, 0.8))

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        from sklearn.utils.extmath import randomized_svd

        def dimensions(setting: Setting) -> int:
            return int(
                np.clip(setting["share"] * len(documents), _LEAST_DIMENSIONS, _MOST_DIMENSIONS)
            )

        counted = self.counted(documents, context)
        X, most = of_unit_length(counted.tfidf(counted.counts)), max(map(dimensions, self.grid))
        directions = randomized_svd(X, min(most, *X.shape), random_state=context.seed)[2]

        def build(setting: Setting) -> Index:
            basis = directions[: dimensions(setting)].T.copy()
            return _by_cosine(lambda texts: counted.weighted(texts) @ basis, documents)

        return build


class Wmd(OverStems):
    info = Info(
        "WMD of stems", "The word mover's distance of tf-idf weights.", "Kusner et al. (2015)"
    )
    needs = Needs(vectors="required", unseen_words=True, sampling=True)

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        from termwise.algorithms.similarity.lone_words import with_lone_words
        from termwise.algorithms.similarity.wmd import wmd_neighbors

        counted = self.counted(documents, context)
        units = with_lone_words(_units(counted, centred=True, numbers=False))
        Y, filled_documents = _filled_rows(counted.tfidf(counted.counts))

        def search(queries: Texts, k: int) -> Ranked:
            X, filled_queries = _filled_rows(counted.weighted(queries))
            shape = len(queries), min(k, max(len(filled_documents), 1))
            scores, indices = np.zeros(shape), np.full(shape, -1)
            if len(filled_queries) and len(filled_documents):
                distances, nearest = wmd_neighbors(X, Y, units, k, threads=context.threads)
                scores[filled_queries] = -distances
                indices[filled_queries] = filled_documents[nearest]
            return scores, indices

        return lambda _: FunctionIndex(search)


def _filled_rows(X: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
    """Return the rows in which some word has a weight, and their numbers."""
    filled = np.flatnonzero(X.count_nonzero(axis=1))
    return X[filled], filled
