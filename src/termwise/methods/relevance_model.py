"""BM25 with relevance feedback: the query gains the commonest words of its best hits."""

from functools import partial

import numpy as np

from termwise.core.lazy import sparse
from termwise.methods.contract import BuildIndex, Context, FunctionIndex, Info, Ranked, grid_of
from termwise.methods.stem_counts import OverStems, divided
from termwise.methods.stem_search import BM25_GRID, inverted
from termwise.text.corpus import Texts

# As in Anserini: a word of more documents than this share is not added.
_COMMONEST = 0.1


class Rm3(OverStems):
    """This searches twice: the query gains `words` stems from its first `hits` documents.

    In the second search, the query's own words have the share `kept` of the weight.
    """

    info = Info(
        "BM25 + RM3", "BM25 again, with words of its best hits.", "Abdul-Jaleel et al. (2004)"
    )
    grid = grid_of(hits=(10, 3, 1), words=(10, 40, 160, 640), kept=(0.5, 0.75, 0.9))

    def prepare(self, documents: Texts, context: Context) -> BuildIndex:
        """Index the documents for BM25, and return the function that gives a setting's search."""
        from termwise.algorithms.search.ranking import Rows, best_documents

        counted = self.counted(documents, context)
        exact_matches = sparse.eye_array(counted.in_collection, format="csr")
        index = inverted(counted, counted.saturated(**BM25_GRID[0]), exact_matches)
        is_telling = counted.frequencies <= _COMMONEST * len(documents)
        document_shares = (_shares(counted.counts) * is_telling).tocsr()

        def search(queries: Texts, k: int, hits: int, words: int, kept: float) -> Ranked:
            scores, best = index.search(queries, hits)
            row_starts = np.arange(len(best) + 1) * best.shape[1]
            entries = scores.ravel(), best.ravel().clip(0), row_starts
            hit_scores = sparse.csr_array(entries, (len(best), len(index)))
            added = hit_scores @ document_shares
            for query_weights in np.split(added.data, added.indptr[1:-1]):
                query_weights[np.argsort(-query_weights, kind="stable")[words:]] = 0
            added.eliminate_zeros()
            asked = _shares(index.stems.counts(queries))
            weights = (kept * asked + (1 - kept) * _shares(added)) * index.idf
            return best_documents(index.tables, Rows.of_matrix(weights), min(k, len(index)))

        return lambda setting: FunctionIndex(partial(search, **setting))


def _shares(X: "sparse.csr_array") -> "sparse.csr_array":
    """Return X with each row divided by its sum."""
    return divided(X, X.sum(axis=1) ** 2)
