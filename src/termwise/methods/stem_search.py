"""Standard retrievers on an inverted index: BM25, and the cosine plain or soft."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from termwise.core.lazy import sparse
from termwise.methods.contract import Context, Index, Info, Setting, grid_of
from termwise.methods.stem_counts import VECTORS, OverStems, StemCounts, divided, of_unit_length
from termwise.text.corpus import Texts

if TYPE_CHECKING:
    from termwise.models.inverted import InvertedIndex

# The first is the default.
BM25_GRID = grid_of(k1=(1.5, 0.6, 0.9, 1.2, 2.0, 3.0), b=(0.75, 0.2, 0.4, 0.6, 0.9))
SOFT_MATCHES = 16
_MATRIX_LIMIT = 100


class Bm25(OverStems):
    indexes = True

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        counted = self.counted(documents, context)
        return lambda setting: inverted(counted, counted.saturated(**setting), themselves(counted))


class Cosine(OverStems):
    """With vectors, the soft cosine under gensim's sparse matrix of word similarities."""

    indexes = True

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        counted = self.counted(documents, context)
        X = counted.tfidf(counted.counts)
        if not counted.embedding:
            return lambda _: inverted(counted, of_unit_length(X), themselves(counted), cosine=True)
        from termwise.algorithms.similarity.quadratic_forms import soft_squares

        matrix = _matrices(counted, context.threads)

        def build(setting: Setting) -> Index:
            S = matrix(setting)
            return inverted(counted, divided(X, soft_squares(X, S)), S, cosine=True)

        return build


def _matrices(counted: StemCounts, threads: int) -> Callable[[Setting], Any]:
    """A word that the collection lacks gets a row of its own, and takes no other word's place."""
    from termwise.algorithms.search.soft_matches import comparable, nearest_words
    from termwise.algorithms.similarity.term_matrix import MatrixBuilder
    from termwise.algorithms.similarity.term_neighbors import find_term_neighbors

    stems, vectors = counted.vectors()
    units, own = comparable(vectors), int((stems < counted.own).sum())
    outside = nearest_words(units, own, SOFT_MATCHES, first=own)
    units[own:] = 0
    neighbors = find_term_neighbors(units, _MATRIX_LIMIT, threads=threads)
    builder = MatrixBuilder(neighbors, _MATRIX_LIMIT, counted.idf[stems], threads)

    def matrix(setting: Setting) -> Any:
        S = builder.build(**setting) + outside.power(setting["exponent"])
        return themselves(counted).maximum(among_all(S, stems, counted))

    return matrix


def themselves(counted: StemCounts) -> Any:
    return sparse.eye_array(len(counted.stems.terms), dtype=np.float32, format="csr")


def among_all(matrix: Any, stems: np.ndarray, counted: StemCounts) -> Any:
    """From one with a row and a column for each of `stems`."""
    own = matrix.tocoo()
    return sparse.csr_array((own.data, (stems[own.row], stems[own.col])), themselves(counted).shape)


def inverted(
    counted: StemCounts, weights: sparse.csr_array, matches: sparse.csr_array, cosine: bool = False
) -> InvertedIndex:
    # Imported here, so that listing the methods needs no numba.
    from termwise.algorithms.search.ranking import Rows, Tables
    from termwise.models.inverted import InvertedIndex

    no_feedback = sparse.csr_array(weights.shape)
    postings, near, units = map(Rows.of_matrix, (weights.T, matches, no_feedback))
    tables = Tables(postings, near, units, not cosine, 0.0)
    return InvertedIndex(counted.stems, counted.idf, tables, cosine)


BM25 = Bm25(
    info=Info(
        "BM25", "Lucene's BM25 over stems, as search engines rank.", "Robertson et al. (1994)"
    ),
    grid=BM25_GRID,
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
