"""The retrievers that compare a query with every document."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse

from termwise.methods.contract import (
    BuildIndex,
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

_LEAST_DIMENSIONS = 10
_MOST_DIMENSIONS = 1000


def _by_cosine(rows_of: Callable[[Texts], np.ndarray], documents: Texts) -> Index:
    """Return the index that ranks by the cosine of the dense rows that `rows_of` gives."""
    from termwise.algorithms.similarity.inputs import unit_rows

    document_rows = unit_rows(rows_of(documents))
    return by_scores(lambda queries: unit_rows(rows_of(queries)) @ document_rows.T)


def _unit_vectors(counted: StemCounts, centred: bool, numbers: bool = True) -> np.ndarray:
    """Return stems × dimensions, with rows of length 1, or of zeros for a stem without a vector.

    Numbers get a vector only with `numbers`, for a method that has no other way to match a word.
    """
    from termwise.algorithms.search.soft_matches import comparable

    stems, vectors = counted.vectors(numbers)
    units = np.zeros((len(counted.spellings), vectors.shape[1]), np.float32)
    units[stems] = comparable(vectors, centred)
    return units


class MeanVector(OverStems):
    """This ranks by the cosine of the texts' mean word vectors."""

    info = Info("mean word vector", "The cosine of the texts' mean word vectors.")
    needs = VECTORS
    grid = grid_of(centred=(True, False), tfidf=(True, False))

    def prepare(self, documents: Texts, context: Context) -> BuildIndex:
        """Count the stems, and return the function that averages their vectors for a setting."""
        counted = self.counted(documents, context)

        def build(setting: Setting) -> Index:
            units = _unit_vectors(counted, setting["centred"])
            weigh = counted.tfidf if setting["tfidf"] else lambda counts: counts
            return _by_cosine(lambda texts: weigh(counted.stems.counts(texts)) @ units, documents)

        return build


class DenseSoftCosine(OverStems):
    """This ranks by the soft cosine as `scm_stems` does, but keeps every positive cosine."""

    info = Info(
        "soft cosine, dense", "The soft cosine over all pairs of stems.", "Sidorov et al. (2014)"
    )
    needs = VECTORS
    grid = grid_of(exponent=(4, 1, 2, 3))

    def prepare(self, documents: Texts, context: Context) -> BuildIndex:
        """Weigh the documents, and return the function that gives an exponent's search."""
        from termwise.algorithms.similarity.powered import powered_neighbors

        counted = self.counted(documents, context)
        units = _unit_vectors(counted, centred=True, numbers=False)
        Y = counted.tfidf(counted.counts)

        def search(setting: Setting, queries: Texts, k: int) -> Ranked:
            X = counted.weighted(queries)
            return without_unmatched(*powered_neighbors(X, Y, units, k, threshold=0, **setting))

        return lambda setting: FunctionIndex(partial(search, setting))


class LsaCosine(OverStems):
    """This ranks by the cosine in the first singular directions of the tf-idf weights.

    Their number is a share of the documents, so that one setting suits all collections.
    """

    info = Info(
        "LSA cosine", "The cosine in the main directions of tf-idf.", "Deerwester et al. (1990)"
    )
    grid = grid_of(share=(0.1, 0.05, 0.2, 0.4, 0.8))

    def prepare(self, documents: Texts, context: Context) -> BuildIndex:
        """Take the largest SVD of the grid, and return the function that keeps a share of it."""
        from sklearn.utils.extmath import randomized_svd

        def dimensions(setting: Setting) -> int:
            wanted = setting["share"] * len(documents)
            return int(np.clip(wanted, _LEAST_DIMENSIONS, _MOST_DIMENSIONS))

        counted = self.counted(documents, context)
        X = of_unit_length(counted.tfidf(counted.counts))
        most = max(map(dimensions, self.grid))
        directions = randomized_svd(X, min(most, *X.shape), random_state=context.seed)[2]

        def build(setting: Setting) -> Index:
            basis = directions[: dimensions(setting)].T.copy()
            return _by_cosine(lambda texts: counted.weighted(texts) @ basis, documents)

        return build


class Wmd(OverStems):
    """This ranks by the word mover's distance. A hit's score is its negative distance."""

    info = Info(
        "WMD of stems", "The word mover's distance of tf-idf weights.", "Kusner et al. (2015)"
    )
    needs = Needs(vectors="required", unseen_words=True, sampling=True)

    def prepare(self, documents: Texts, context: Context) -> BuildIndex:
        """Weigh the documents, and return the function that gives the one index."""
        from termwise.algorithms.similarity.lone_words import with_lone_words
        from termwise.algorithms.similarity.wmd import wmd_neighbors

        counted = self.counted(documents, context)
        units = with_lone_words(_unit_vectors(counted, centred=True, numbers=False))
        Y, filled_documents = _filled_rows(counted.tfidf(counted.counts))

        def search(queries: Texts, k: int) -> Ranked:
            X, filled_queries = _filled_rows(counted.weighted(queries))
            shape = len(queries), min(k, max(len(filled_documents), 1))
            scores = np.zeros(shape)
            indices = np.full(shape, -1)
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
