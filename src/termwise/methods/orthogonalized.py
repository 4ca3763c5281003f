"""The soft cosine with a sparse term similarity matrix, over a grid of such matrices."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from termwise.algorithms.weighting.schemes import fit_weighting
from termwise.methods.contract import Context, FunctionIndex, Index, Info, Ranked, Setting, grid_of
from termwise.methods.similarities import ONE_BIT, PAPER, VECTORS, Similarity, words_of
from termwise.text.corpus import Texts

# This order lets neighbouring settings share the most work.
MATRIX_PARAMETERS = ("limit", "idf", "symmetric", "dominant", "overflow", "threshold", "exponent")
_VALUES: Any = ([100], [True], [True], [True, False], ["paper"], [-1], [2, 4])


class Orthogonalized(Similarity):
    saves = False
    parameters = MATRIX_PARAMETERS
    grid = grid_of(**dict(zip(MATRIX_PARAMETERS, _VALUES, strict=True)))

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        from termwise.algorithms.embeddings.transforms import vocabulary_neighbors
        from termwise.algorithms.similarity.dataset_terms import RestrictedMatrix
        from termwise.algorithms.similarity.matrix_grid import DatasetMatrices
        from termwise.algorithms.similarity.scm_search import SoftCosineSearch

        vocabulary, _ = words_of(documents, context)
        counts = vocabulary.columns.counts(documents)
        # The scheme gives no weight to a word that the documents lack.
        weighting, matrices = fit_weighting(self.scheme, counts), context.matrices
        if matrices is None:
            embedding = self.embedding(documents, vocabulary, context)
            limit = max(setting["limit"] for setting in self.grid)
            neighbors = vocabulary_neighbors(embedding, vocabulary, limit)
            matrices = DatasetMatrices(neighbors, vocabulary.idf, counts)

        @lru_cache(1)
        def laid_out(queries: Texts) -> SoftCosineSearch:
            X, Y = map(weighting.weigh, (vocabulary.columns.counts(queries), counts))
            return SoftCosineSearch(X, Y, terms=matrices.terms)

        def search(S: RestrictedMatrix, queries: Texts, k: int) -> Ranked:
            return laid_out(queries).neighbors(k, S, threads=context.threads)

        return lambda setting: FunctionIndex(partial(search, matrices.build(setting)))


PLAIN = Orthogonalized(
    info=Info("SCM, orthogonalized", "kNN by the soft cosine over each word's nearest.", PAPER),
    needs=replace(VECTORS, neighbors=True),
)
QUANT = Orthogonalized(
    info=Info("SCM, regularized", "scm_ortho on vectors of one bit per value.", PAPER),
    needs=replace(ONE_BIT, neighbors=True),
)
SIGNS = PLAIN.but(
    info=Info("SCM, signs, orthogonalized", "scm_ortho on the signs of trained vectors."),
    transform="signs",
)
SHUFFLED = QUANT.but(
    info=Info(
        "SCM, regularized, shuffled", "scm_quant_ortho with each word given another's vector."
    ),
    transform="shuffled",
)
