"""BM25 with relevance feedback: the query gains the commonest words of its best hits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from termwise.core.lazy import sparse
from termwise.methods.contract import Context, Index, Info, Setting, grid_of
from termwise.methods.stem_counts import OverStems, divided
from termwise.methods.stem_search import BM25_GRID, inverted
from termwise.text.corpus import Texts

# As in Anserini: a word of more documents than this share is not added.
_COMMONEST = 0.1


class Rm3(OverStems):
    info = Info(
        "BM25 + RM3", "BM25 again, with words of its best hits.", "Abdul-Jaleel et al. (2004)"
    )
    grid = grid_of(hits=(10, 3), words=(10, 40), kept=(0.5, 0.75))

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        found = self.counted(documents, context)
        themselves = sparse.eye_array(found.own, format="csr")
        index = inverted(found, found.saturated(**BM25_GRID[0]), themselves)
        is_telling = found.frequencies <= _COMMONEST * len(documents)
        shares = (_shares(found.counts) * is_telling).tocsr()
        return lambda setting: _Expanding(index, shares, **setting)


@dataclass(frozen=True, eq=False)
class _Expanding:
    index: Any
    shares: Any
    hits: int
    words: int
    kept: float

    def search(self, queries: Texts, k: int) -> tuple[np.ndarray, np.ndarray]:
        from termwise.algorithms.search.ranking import Rows, best_documents

        scores, hits = self.index.search(queries, self.hits)
        entries = scores.ravel(), hits.ravel().clip(0), np.arange(len(hits) + 1) * hits.shape[1]
        added = sparse.csr_array(entries, (len(hits), len(self.index))) @ self.shares
        for values in np.split(added.data, added.indptr[1:-1]):
            values[np.argsort(-values, kind="stable")[self.words :]] = 0
        added.eliminate_zeros()
        own = _shares(self.index.stems.counts(queries))
        weights = (self.kept * own + (1 - self.kept) * _shares(added)) * self.index.idf
        return best_documents(self.index.tables, Rows.of_matrix(weights), min(k, len(self.index)))


def _shares(X: Any) -> Any:
    return divided(X, X.sum(axis=1) ** 2)
