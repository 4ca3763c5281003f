"""The default search: BM25 over all forms of words, in documents and their passages.

With vectors, similar words match too. With an encoder, so does the meaning of a passage.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from termwise.algorithms.embeddings.encoder import PACKAGES
from termwise.core.lazy import sparse
from termwise.methods.contract import BuildIndex, Context, Index, Info, Setting
from termwise.methods.encoder_search import passage_vectors
from termwise.methods.stem_counts import VECTORS, OverStems, StemCounts, of_unit_length, with_values
from termwise.methods.stem_search import BM25_GRID, SOFT_MATCHES, among_all_terms, exact_matches
from termwise.text.corpus import Texts
from termwise.text.passages import Passages

if TYPE_CHECKING:
    from termwise.algorithms.search.ranking import Vectors

_LEAST_COSINE = 0.3


class SoftBm25(OverStems):
    """This ranks by BM25 with similar words, best passages, feedback and an encoder's meaning.

    docs/search.md gives the formula, in which the attributes below are the weights.
    """

    indexes = True
    grid = BM25_GRID[:1]
    passage_share = 0.5
    meaning = 1.5
    feedback = 4.0
    feedback_with_encoder = 1.0

    def prepare(self, documents: Texts, context: Context) -> BuildIndex:
        """Count and compare the words, and return the function that indexes for a k1 and b."""
        # Imported here, so that listing the methods needs no numba.
        from termwise.algorithms.search.ranking import NO_VECTORS, Rows, Tables
        from termwise.algorithms.search.soft_matches import comparable
        from termwise.models.inverted import InvertedIndex

        passages = Passages.of(documents.raw_or_joined())
        by_passage = self.counted_forms(passages.texts, context)
        by_document = replace(
            by_passage,
            counts=passages.summed(by_passage.counts),
            lengths=passages.summed(by_passage.lengths),
        )
        matches = exact_matches(by_document)
        feedback = 0.0
        if by_document.embedding:
            stems, vectors = by_document.vectors()
            stem_vectors = comparable(vectors)
            matches = matches + _soft_matches(by_document, stems, stem_vectors, context.threads)
            feedback = self.feedback_with_encoder if self.needs.passages else self.feedback
        # Only feedback reads the documents' unit rows.
        units = sparse.csr_array((len(documents), 1))
        if feedback:
            counts = by_document.counts[:, : by_document.in_collection]
            units = of_unit_length(by_document.tfidf(counts))
        match_rows = Rows.of_matrix(matches)
        unit_rows = Rows.of_matrix(units)
        word_vectors = row_vectors = NO_VECTORS
        if self.needs.passages:
            encoded = passage_vectors(passages.texts, context)
            word_vectors, row_vectors = _meanings(
                passages, encoded, by_document, by_passage, stems, stem_vectors
            )

        def build(setting: Setting) -> Index:
            document_weights = by_document.saturated(**setting)
            passage_weights = by_passage.saturated(**setting)[passages.is_part]
            tables = Tables(
                postings=Rows.of_matrix(sparse.vstack([document_weights, passage_weights]).T),
                matches=match_rows,
                units=unit_rows,
                takes_best=True,
                feedback=feedback,
                owners=passages.owners[passages.is_part],
                passage_share=self.passage_share,
                word_vectors=word_vectors,
                row_vectors=row_vectors,
                meaning=self.meaning if self.needs.passages else 0.0,
            )
            return InvertedIndex(by_document.stems, by_document.idf, tables)

        return build


def _meanings(
    passages: Passages,
    encoded: np.ndarray,
    by_document: StemCounts,
    by_passage: StemCounts,
    stems: np.ndarray,
    stem_vectors: np.ndarray,
) -> tuple[Vectors, Vectors]:
    """Return a vector for each stem, and one for each document and then each passage.

    `encoded` is the encoder's passages × dimensions. The stems' vectors are fitted to those,
    starting from the `stem_vectors` that some `stems` have.
    """
    from termwise.algorithms.search.meaning import centred, fitted_words
    from termwise.algorithms.search.ranking import Vectors
    from termwise.algorithms.similarity.inputs import unit_rows

    passage_rows = centred(encoded)
    starts = np.zeros((len(by_document.spellings), passage_rows.shape[1]), np.float32)
    if stem_vectors.shape[1] == passage_rows.shape[1]:  # a study may name another model's vectors
        starts[stems] = stem_vectors
    counts = by_passage.counts[:, : len(starts)]
    weights = with_values(counts, np.sqrt(counts.data) * by_document.idf[counts.indices])
    rows = np.vstack([unit_rows(passages.summed(passage_rows)), passage_rows[passages.is_part]])
    return Vectors.of_matrix(fitted_words(starts, weights, passage_rows)), Vectors.of_matrix(rows)


def _soft_matches(
    counted: StemCounts, stems: np.ndarray, vectors: np.ndarray, threads: int
) -> sparse.csr_array:
    """Return terms × terms: how strongly each of `stems` matches its nearest in the collection."""
    from termwise.algorithms.search.soft_matches import nearest_words

    in_collection = (stems < counted.in_collection).sum()
    nearest = nearest_words(vectors, in_collection, SOFT_MATCHES, threads=threads)
    nearest.data = (nearest.data - _LEAST_COSINE).clip(0) / (1 - _LEAST_COSINE)
    return among_all_terms(nearest, stems, counted)


SOFT_BM25 = SoftBm25(
    info=Info(
        "soft BM25", "BM25 in which similar words match too, with feedback from the best hits."
    ),
    needs=replace(VECTORS, vectors="optional"),
)
NO_FEEDBACK = SOFT_BM25.but(
    info=Info("soft BM25, no feedback", "soft_bm25 without its second step.", minor=True),
    feedback=0.0,
    feedback_with_encoder=0.0,
)
WITH_ENCODER = SOFT_BM25.but(
    info=Info(
        "soft BM25 + encoder", "soft_bm25, and the query's words against each passage's meaning."
    ),
    needs=replace(VECTORS, passages=True, packages=PACKAGES),
)
