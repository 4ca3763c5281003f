"""The soft cosine with a sparse term similarity matrix, over a grid of such matrices."""

from dataclasses import replace
from functools import lru_cache, partial

from termwise.algorithms.weighting.schemes import fit_weighting
from termwise.methods.contract import BuildIndex, Context, FunctionIndex, Info, Ranked, grid_of
from termwise.methods.similarities import ONE_BIT, PAPER, VECTORS, Similarity, words_of
from termwise.text.corpus import Texts

# This order lets neighbouring settings share the most work.
MATRIX_PARAMETERS = ("limit", "idf", "symmetric", "dominant", "overflow", "threshold", "exponent")


class Orthogonalized(Similarity):
    """This ranks by the soft cosine in which each word matches only its nearest words."""

    saves = False
    parameters = MATRIX_PARAMETERS
    grid = grid_of(
        limit=[100],
        idf=[True],
        symmetric=[True],
        dominant=[True, False],
        overflow=["paper"],
        threshold=[-1],
        exponent=[2, 4],
    )

    def prepare(self, documents: Texts, context: Context) -> BuildIndex:
        """Find each word's neighbours, and return the function that builds a setting's matrix."""
        from termwise.algorithms.embeddings.transforms import vocabulary_neighbors
        from termwise.algorithms.similarity.dataset_terms import RestrictedMatrix
        from termwise.algorithms.similarity.matrix_grid import DatasetMatrices
        from termwise.algorithms.similarity.scm_search import SoftCosineSearch

        vocabulary, _ = words_of(documents, context)
        counts = vocabulary.columns.counts(documents)
        # The scheme gives no weight to a word that the documents lack.
        weighting = fit_weighting(self.scheme, counts)
        matrices = context.matrices
        if matrices is None:
            embedding = self.embedding(documents, vocabulary, context)
            limit = max(setting["limit"] for setting in self.grid)
            neighbors = vocabulary_neighbors(embedding, vocabulary, limit)
            matrices = DatasetMatrices(neighbors, vocabulary.idf, counts)

        @lru_cache(1)
        def prepared_search(queries: Texts) -> SoftCosineSearch:
            """Return what the searches for these queries share, whatever the matrix."""
            X = weighting.weigh(vocabulary.columns.counts(queries))
            Y = weighting.weigh(counts)
            return SoftCosineSearch(X, Y, terms=matrices.terms)

        def search(S: RestrictedMatrix, queries: Texts, k: int) -> Ranked:
            return prepared_search(queries).neighbors(k, S, threads=context.threads)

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
