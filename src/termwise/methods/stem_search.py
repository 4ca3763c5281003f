"""The retrievers that an inverted index serves: BM25 and the cosine, each plain or soft."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from termwise.core.lazy import sparse
from termwise.methods.contract import Context, Index, Info, Setting, grid_of
from termwise.methods.stem_counts import VECTORS, OverStems, StemCounts, divided, of_unit_length
from termwise.text.corpus import Texts

# The first is the default.
BM25_GRID = grid_of(k1=(1.5, 0.9, 1.2, 2.0), b=(0.75, 0.4))
_SOFT_MATCHES, _LEAST_COSINE = 16, 0.3
_MATRIX_LIMIT = 100


class Bm25(OverStems):
    """With vectors, each query word takes its best match in a document, exact or similar."""

    indexes = True
    feedback = 0.0

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        found = self.counted(documents, context)
        matches, feedback = _themselves(found), 0.0
        if found.embedding:
            from termwise.algorithms.search.soft_matches import comparable, nearest_words

            stems, vectors = found.vectors()
            near = nearest_words(comparable(vectors), (stems < found.own).sum(), _SOFT_MATCHES)
            near.data = (near.data - _LEAST_COSINE).clip(0) / (1 - _LEAST_COSINE)
            matches, feedback = matches + _among_all(near, stems, found), self.feedback
        return lambda setting: inverted(found, found.saturated(**setting), matches, feedback)


class Cosine(OverStems):
    """With vectors, the soft cosine under gensim's sparse matrix of word similarities."""

    indexes = True

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        found = self.counted(documents, context)
        X = found.tfidf(found.counts)
        if not found.embedding:
            return lambda _: inverted(found, of_unit_length(X), _themselves(found), cosine=True)
        from termwise.algorithms.similarity.quadratic_forms import soft_squares

        matrix = _matrices(found, context.threads)

        def build(setting: Setting) -> Index:
            S = matrix(setting)
            return inverted(found, divided(X, soft_squares(X, S)), S, cosine=True)

        return build


def _matrices(found: StemCounts, threads: int) -> Callable[[Setting], Any]:
    """A word that the collection lacks gets a row of its own, and takes no other word's place."""
    from termwise.algorithms.search.soft_matches import comparable, nearest_words
    from termwise.algorithms.similarity.term_matrix import MatrixBuilder
    from termwise.algorithms.similarity.term_neighbors import find_term_neighbors

    stems, vectors = found.vectors()
    units, own = comparable(vectors), int((stems < found.own).sum())
    outside = nearest_words(units, own, _SOFT_MATCHES, first=own)
    units[own:] = 0
    neighbors = find_term_neighbors(units, _MATRIX_LIMIT, threads=threads)
    builder = MatrixBuilder(neighbors, _MATRIX_LIMIT, found.idf[stems], threads)

    def matrix(setting: Setting) -> Any:
        S = builder.build(**setting) + outside.power(setting["exponent"])
        return _themselves(found).maximum(_among_all(S, stems, found))

    return matrix


def _themselves(found: StemCounts) -> Any:
    return sparse.eye_array(len(found.spellings), dtype=np.float32, format="csr")


def _among_all(matrix: Any, stems: np.ndarray, found: StemCounts) -> Any:
    """From one with a row and a column for each of `stems`."""
    own = matrix.tocoo()
    return sparse.csr_array((own.data, (stems[own.row], stems[own.col])), _themselves(found).shape)


def inverted(
    found: StemCounts, weights: Any, matches: Any, feedback: float = 0.0, cosine: bool = False
) -> Any:
    # Imported here, so that listing the methods needs no numba.
    from termwise.algorithms.search.ranking import Rows, Tables
    from termwise.models.inverted import InvertedIndex

    units = (
        of_unit_length(found.tfidf(found.counts)) if feedback else sparse.csr_array(weights.shape)
    )
    postings, near, forward = map(Rows.of_matrix, (weights.T, matches, units))
    tables = Tables(postings, near, forward, not cosine, feedback)
    return InvertedIndex(found.stems, found.idf, tables, cosine)


BM25 = Bm25(
    info=Info(
        "BM25", "Lucene's BM25 over stems, as search engines rank.", "Robertson et al. (1994)"
    ),
    grid=BM25_GRID,
)
SOFT_BM25 = Bm25(
    info=Info(
        "soft BM25", "BM25 in which similar words match too, with feedback from the best hits."
    ),
    needs=replace(VECTORS, vectors="optional"),
    grid=BM25_GRID[:1],
    feedback=4.0,
)
NO_FEEDBACK = SOFT_BM25.but(
    info=Info("soft BM25, no feedback", "soft_bm25 without its second step.", minor=True),
    feedback=0.0,
)
TFIDF = Cosine(info=Info("tf-idf cosine", "The cosine of the tf-idf weights of stems."))
SOFT_COSINE = Cosine(
    info=Info(
        "soft cosine, orthogonalized",
        "The soft cosine of stems, over each one's nearest.",
        "Novotný (2018)",
    ),
    needs=VECTORS,
    grid=grid_of(dominant=(False, True), exponent=(4, 1, 2, 3)),
)
