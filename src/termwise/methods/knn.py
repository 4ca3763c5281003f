"""Any retriever as a classifier: a vote among the nearest training texts."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from termwise.methods.contract import Context, Fit, Method, Retriever, Setting, Skip
from termwise.models.index import DocumentIndex
from termwise.models.neighbors import NeighborsScorer, Vote
from termwise.text.corpus import Corpus

_K_VALUES = (1, 3, 5, 7, 9, 13, 19)


class Knn(Method):
    """Validation data chooses k, and one of the retriever's settings."""

    def __init__(self, retriever: Retriever) -> None:
        self.retriever = retriever
        self.info, self.needs, self.saves = retriever.info, retriever.needs, retriever.saves
        self.grid = [{**setting, "k": k} for setting in retriever.grid for k in _K_VALUES]

    def prepare(self, train: Corpus, context: Context) -> Fit:
        build = self.retriever.prepare(train.unlabelled(), context)
        depth = max(setting["k"] for setting in context.settings or self.grid)
        last: list[Any] = [None, None]

        def fit(setting: Setting) -> Vote:
            own = {name: value for name, value in setting.items() if name != "k"}
            if last[0] != own:
                last[:] = own, _votes(build(own), train, depth)
            return last[1](setting["k"])

        return fit


def _votes(index: Any, train: Corpus, depth: int) -> Callable[[int], Vote]:
    """From k to its vote. Those below `depth` share a search, so a grid costs just one."""
    kind, labels = Vote, train.labels
    if isinstance(index, DocumentIndex):
        # Under WMD, an empty document would be at no distance from any one-word query.
        filled = np.diff(index.documents.indptr) > 0
        if not filled.any():
            raise Skip("no training text holds a word that the method can use")
        kind, labels = NeighborsScorer, labels[filled]
        index = replace(index, documents=index.documents[filled].astype(np.float32))
    shared, asked = lru_cache(1)(partial(index.search, k=depth)), []

    def vote(k: int) -> Vote:
        asked.append(k)
        is_alone = asked == [k] and k >= depth
        return kind(index, labels, len(train.classes), k, None if is_alone else shared)

    return vote
