"""An index that scores every document for every query."""

from collections.abc import Callable

import numpy as np

from termwise.methods.contract import FunctionIndex, Index, Ranked
from termwise.text.corpus import Texts

_QUERIES_PER_BLOCK = 64


def by_scores(scores_of: Callable[[Texts], np.ndarray]) -> Index:
    """Return the index that ranks by the queries × documents that `scores_of` gives."""

    def search(queries: Texts, k: int) -> Ranked:
        scores = []
        indices = []
        block_starts = range(_QUERIES_PER_BLOCK, len(queries), _QUERIES_PER_BLOCK)
        for block in np.split(np.arange(len(queries)), block_starts):
            table = scores_of(queries.subset(block))
            best = np.empty((len(table), min(k, table.shape[1])), np.intp)
            for query, query_scores in enumerate(table):
                best[query] = _highest(query_scores, best.shape[1])
            indices.append(best)
            scores.append(np.take_along_axis(table, best, 1))
        return without_unmatched(np.vstack(scores), np.vstack(indices))

    return FunctionIndex(search)


def _highest(scores: np.ndarray, k: int) -> np.ndarray:
    """Return the places of the k highest scores, best first. Ties go to the lowest place."""
    reaching = np.flatnonzero(scores >= np.partition(scores, -k)[-k])
    return reaching[np.argsort(-scores[reaching], kind="stable")[:k]]


def without_unmatched(scores: np.ndarray, indices: np.ndarray) -> Ranked:
    """Return the scores and indices, with -1 as the indices of a query whose scores are all 0."""
    return scores, np.where(scores.any(axis=1, keepdims=True), indices, -1)
