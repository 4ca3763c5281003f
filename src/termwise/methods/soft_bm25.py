"""The default search: BM25 over all forms of words, in documents and their passages.

With vectors, similar words match too. With an encoder, so does the meaning of a passage.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from termwise.algorithms.embeddings.encoder import PACKAGES
from termwise.core.lazy import sparse
from termwise.methods.contract import Context, Index, Info, Setting
from termwise.methods.encoder_search import passage_vectors
from termwise.methods.stem_counts import VECTORS, OverStems, StemCounts, of_unit_length, with_values
from termwise.methods.stem_search import BM25_GRID, SOFT_MATCHES, among_all, themselves
from termwise.text.corpus import Texts
from termwise.text.passages import Passages

if TYPE_CHECKING:
    from termwise.algorithms.search.ranking import Vectors

_LEAST_COSINE = 0.3


class SoftBm25(OverStems):
    """docs/search.md gives the formula, in which the attributes below are the weights."""

    indexes = True
    grid = BM25_GRID[:1]
    passage_share, meaning = 0.5, 1.5
    feedback, feedback_with_encoder = 4.0, 1.0

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        # Imported here, so that listing the methods needs no numba.
        from termwise.algorithms.search.ranking import Rows, Tables
        from termwise.algorithms.search.soft_matches import comparable
        from termwise.models.inverted import InvertedIndex

        cut = Passages.of(documents.raw_or_joined())
        by_passage = self.counted_forms(cut.texts, context)
        counts, lengths = cut.summed(by_passage.counts), cut.summed(by_passage.lengths)
        counted = replace(by_passage, counts=counts, lengths=lengths)
        matches, units, feedback = themselves(counted), sparse.csr_array((len(documents), 1)), 0.0
        if counted.embedding:
            stems, vectors = counted.vectors()
            words = comparable(vectors)
            matches = matches + _soft_matches(counted, stems, words, context.threads)
            feedback = self.feedback_with_encoder if self.needs.passages else self.feedback
        if feedback:
            units = of_unit_length(counted.tfidf(counts[:, : counted.own]))
        matching = Rows.of_matrix(matches), Rows.of_matrix(units), True, feedback
        encoded: tuple[Vectors, Vectors, float] | tuple[()] = ()
        if self.needs.passages:
            rows = passage_vectors(cut.texts, context)
            encoded = *_meanings(cut, rows, counted, by_passage, stems, words), self.meaning

        def build(setting: Setting) -> Index:
            weights = [counted.saturated(**setting), by_passage.saturated(**setting)[cut.is_part]]
            postings, owners = Rows.of_matrix(sparse.vstack(weights).T), cut.owners[cut.is_part]
            tables = Tables(postings, *matching, owners, self.passage_share, *encoded)
            return InvertedIndex(counted.stems, counted.idf, tables)

        return build


def _meanings(
    cut: Passages,
    encoded: np.ndarray,
    counted: StemCounts,
    by_passage: StemCounts,
    stems: np.ndarray,
    words: np.ndarray,
) -> tuple[Vectors, Vectors]:
    """Return the vectors of the terms, starting from the `words` of `stems`, and of the rows."""
    from termwise.algorithms.search.meaning import centred, fitted_words
    from termwise.algorithms.search.ranking import Vectors
    from termwise.algorithms.similarity.inputs import unit_rows

    passages = centred(encoded)
    starts = np.zeros((len(counted.spellings), passages.shape[1]), np.float32)
    if words.shape[1] == passages.shape[1]:  # a study may name vectors of another model
        starts[stems] = words
    counts = by_passage.counts[:, : len(starts)]
    weights = with_values(counts, np.sqrt(counts.data) * counted.idf[counts.indices])
    rows = np.vstack([unit_rows(cut.summed(passages)), passages[cut.is_part]])
    return Vectors.of_matrix(fitted_words(starts, weights, passages)), Vectors.of_matrix(rows)


def _soft_matches(
    counted: StemCounts, stems: np.ndarray, vectors: np.ndarray, threads: int
) -> sparse.csr_array:
    """Return terms × terms: how strongly each of `stems` matches its nearest in the collection."""
    from termwise.algorithms.search.soft_matches import nearest_words

    near = nearest_words(vectors, (stems < counted.own).sum(), SOFT_MATCHES, threads=threads)
    near.data = (near.data - _LEAST_COSINE).clip(0) / (1 - _LEAST_COSINE)
    return among_all(near, stems, counted)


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
