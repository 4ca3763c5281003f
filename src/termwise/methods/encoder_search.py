"""The retrievers that run an encoder on each query: MiniLM alone, and its hybrid with BM25."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from termwise.algorithms.embeddings.encoder import MINILM, PACKAGES, passage_reader
from termwise.methods.contract import BuildIndex, Context, Info, Needs, Retriever, grid_of
from termwise.methods.full_scan import by_scores
from termwise.methods.stem_counts import OverStems
from termwise.methods.stem_search import BM25_GRID
from termwise.text.corpus import Texts
from termwise.text.passages import Passages

_PASSAGE_SHARES = (0.5, 0.0, 1.0)


def passage_vectors(texts: Sequence[str], context: Context) -> np.ndarray:
    """Return a row for each passage or query: from work done beforehand, or else from MiniLM."""
    return (context.encode or passage_reader(MINILM, context.threads))(texts)


def _cosines(documents: Texts, context: Context) -> Callable[[float, Texts], np.ndarray]:
    """Return the function that gives the cosines of queries × documents.

    It mixes the cosine of the whole document with that of its best passage, by `passage_share`.
    """
    from termwise.algorithms.similarity.inputs import unit_rows

    passages = Passages.of(documents.raw_or_joined())
    passage_rows = passage_vectors(passages.texts, context)
    document_rows = unit_rows(passages.summed(passage_rows))

    def cosines(passage_share: float, queries: Texts) -> np.ndarray:
        query_rows = passage_vectors(queries.raw_or_joined(), context)
        whole = query_rows @ document_rows.T
        if not passage_share or len(passage_rows) == len(document_rows):
            return whole
        best = np.maximum.reduceat(query_rows @ passage_rows.T, passages.starts[:-1], axis=1)
        return (1 - passage_share) * whole + passage_share * best

    return cosines


class EncoderCosine(Retriever):
    """This ranks by the cosine of an encoder's vectors of the query and the document."""

    info = Info("MiniLM", "The cosine of a transformer's vectors of the query and the passages.")
    needs = Needs(passages=True, packages=PACKAGES)
    grid = grid_of(passage_share=_PASSAGE_SHARES)

    def prepare(self, documents: Texts, context: Context) -> BuildIndex:
        """Encode the passages, and return the function that gives a setting's index."""
        cosines = _cosines(documents, context)
        return lambda setting: by_scores(partial(cosines, setting["passage_share"]))


class Hybrid(OverStems):
    """This ranks by BM25, divided by its best score, plus a multiple of the encoder's cosine."""

    info = Info("BM25 + MiniLM", "BM25 over its best score, plus a multiple of MiniLM's cosine.")
    needs = EncoderCosine.needs
    grid = grid_of(passage_share=_PASSAGE_SHARES, weight=(2.0, 0.5, 1.0, 4.0, 8.0))

    def prepare(self, documents: Texts, context: Context) -> BuildIndex:
        """Count and encode the documents, and return the function that gives a setting's index."""
        counted = self.counted(documents, context)
        cosines = _cosines(documents, context)
        postings = (counted.saturated(**BM25_GRID[0]) * counted.idf).T.tocsr()

        def scores(queries: Texts, passage_share: float, weight: float) -> np.ndarray:
            bm25 = (counted.stems.counts(queries) @ postings).toarray()
            best = bm25.max(axis=1, keepdims=True).clip(1e-9)
            return bm25 / best + weight * cosines(passage_share, queries)

        return lambda setting: by_scores(partial(scores, **setting))
