"""A control: the dense soft cosine with the sparse one's threshold, exponent and self-matches."""

from functools import partial

from termwise.methods.contract import (
    BuildIndex,
    Context,
    FunctionIndex,
    Info,
    Ranked,
    Setting,
    grid_of,
)
from termwise.methods.similarities import VECTORS, Similarity
from termwise.text.corpus import Texts


class Powered(Similarity):
    """This ranks by the soft cosine over all pairs of words, with cosines cut off and powered."""

    info = Info("SCM, tuned t and o", "scm_dense with cosines cut off and raised to a power.")
    needs = VECTORS
    saves = False
    transform = "unit"
    parameters = ("threshold", "exponent")
    grid = grid_of(threshold=[-1], exponent=[2, 4])

    def prepare(self, documents: Texts, context: Context) -> BuildIndex:
        """Weigh the documents, and return the function that gives a setting's search."""
        from termwise.algorithms.similarity.powered import powered_neighbors

        dense = self.document_indexes(documents, context)({})

        def search(setting: Setting, queries: Texts, k: int) -> Ranked:
            assert dense.vectors is not None
            X = dense.weigh(queries)
            return powered_neighbors(X, dense.documents, dense.vectors, k, **setting)

        return lambda setting: FunctionIndex(partial(search, setting))
