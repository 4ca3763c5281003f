"""Standard retrievers on an inverted index: BM25, and the cosine plain or soft."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from termwise.core.arrays import Sparse
from termwise.core.lazy import sparse
from termwise.methods.contract import BuildIndex, Context, Index, Info, Setting, grid_of
from termwise.methods.stem_counts import VECTORS, OverStems, StemCounts, divided, of_unit_length
from termwise.text.corpus import Texts

if TYPE_CHECKING:
    from termwise.models.inverted import InvertedIndex

# The first is the default.
BM25_GRID = grid_of(k1=(1.5, 0.6, 0.9, 1.2, 2.0, 3.0), b=(0.75, 0.2, 0.4, 0.6, 0.9))
# How many similar words a query word can match.
SOFT_MATCHES = 16
# How many similar words the soft cosine's matrix keeps for each word.
_MATRIX_LIMIT = 100


class Bm25(OverStems):
    """This ranks by Lucene's BM25."""

    indexes = True

    def prepare(self, documents: Texts, context: Context) -> BuildIndex:
        """Count the stems, and return the function that indexes them for a k1 and b."""
        counted = self.counted(documents, context)

        def build(setting: Setting) -> Index:
            return inverted(counted, counted.saturated(**setting), exact_matches(counted))

        return build


class Cosine(OverStems):
    """This ranks by the cosine of tf-idf weights or, given vectors, by gensim's soft cosine."""

    indexes = True

    def prepare(self, documents: Texts, context: Context) -> BuildIndex:
        """Weigh the stems, and return the function that indexes them for a setting's matrix."""
        counted = self.counted(documents, context)
        X = counted.tfidf(counted.counts)
        if not counted.embedding:
            return lambda _: inverted(
                counted, of_unit_length(X), exact_matches(counted), cosine=True
            )
        from termwise.algorithms.similarity.quadratic_forms import soft_squares

        matrix_of = _similarity_matrices(counted, context.threads)

        def build(setting: Setting) -> Index:
            S = matrix_of(setting)
            return inverted(counted, divided(X, soft_squares(X, S)), S, cosine=True)

        return build


def _similarity_matrices(
    counted: StemCounts, threads: int
) -> Callable[[Setting], sparse.csr_array]:
    """Return the function that builds a setting's terms × terms matrix of similarities.

    A word that the collection lacks gets a row of its own, and takes no other word's place.
    """
    from termwise.algorithms.search.soft_matches import comparable, nearest_words
    from termwise.algorithms.similarity.term_matrix import MatrixBuilder
    from termwise.algorithms.similarity.term_neighbors import find_term_neighbors

    stems, vectors = counted.vectors()
    units = comparable(vectors)
    in_collection = int((stems < counted.in_collection).sum())
    outside_matches = nearest_words(units, in_collection, SOFT_MATCHES, first=in_collection)
    units[in_collection:] = 0
    neighbors = find_term_neighbors(units, _MATRIX_LIMIT, threads=threads)
    builder = MatrixBuilder(neighbors, _MATRIX_LIMIT, counted.idf[stems], threads)

    def matrix_of(setting: Setting) -> sparse.csr_array:
        S = builder.build(**setting) + outside_matches.power(setting["exponent"])
        return exact_matches(counted).maximum(among_all_terms(S, stems, counted))

    return matrix_of


def exact_matches(counted: StemCounts) -> sparse.csr_array:
    """Return the terms × terms identity matrix, by which each term matches only itself."""
    return sparse.eye_array(len(counted.stems.terms), dtype=np.float32, format="csr")


def among_all_terms(matrix: Sparse, stems: np.ndarray, counted: StemCounts) -> sparse.csr_array:
    """Return a matrix over some `stems` as terms × terms, with zeros for the other terms."""
    entries = matrix.tocoo()
    places = stems[entries.row], stems[entries.col]
    terms = len(counted.stems.terms)
    return sparse.csr_array((entries.data, places), (terms, terms))


def inverted(
    counted: StemCounts, weights: sparse.csr_array, matches: sparse.csr_array, cosine: bool = False
) -> InvertedIndex:
    """Return the index of these documents × terms `weights`, without feedback.

    `matches` says, as terms × terms, how strongly a query's term matches a document's. For the
    `cosine` all matches of a term add up, and otherwise only its best counts.
    """
    # Imported here, so that listing the methods needs no numba.
    from termwise.algorithms.search.ranking import Rows, Tables
    from termwise.models.inverted import InvertedIndex

    tables = Tables(
        postings=Rows.of_matrix(weights.T),
        matches=Rows.of_matrix(matches),
        units=Rows.of_matrix(sparse.csr_array(weights.shape)),
        takes_best=not cosine,
        feedback=0.0,
    )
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
