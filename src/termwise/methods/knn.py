"""Any retriever as a classifier: a vote among the nearest training texts."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from termwise.methods.contract import Context, Fit, Index, Method, Retriever, Setting, Skip
from termwise.models.index import DocumentIndex
from termwise.models.neighbors import NeighborsScorer, Vote
from termwise.text.corpus import Corpus

_K_VALUES = (1, 3, 5, 7, 9, 13, 19)


class Knn(Method):
    """The k nearest training texts vote. Validation data chooses k and the retriever's setting."""

    def __init__(self, retriever: Retriever) -> None:
        self.retriever = retriever
        self.info = retriever.info
        self.needs = retriever.needs
        self.saves = retriever.saves
        self.grid = [{**setting, "k": k} for setting in retriever.grid for k in _K_VALUES]

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Return the function that gives a setting's vote. Successive k share one index."""
        build_index = self.retriever.prepare(train.unlabelled(), context)
        largest_k = max(setting["k"] for setting in context.settings or self.grid)
        indexed_setting: Setting | None = None
        vote_of: Callable[[int], Vote] | None = None

        def fit(setting: Setting) -> Vote:
            nonlocal indexed_setting, vote_of
            retriever_setting = {name: value for name, value in setting.items() if name != "k"}
            if vote_of is None or retriever_setting != indexed_setting:
                vote_of = _votes(build_index(retriever_setting), train, largest_k)
                indexed_setting = retriever_setting
            return vote_of(setting["k"])

        return fit


def _votes(index: Index, train: Corpus, largest_k: int) -> Callable[[int], Vote]:
    """Return the function from k to its vote. All k share one search for `largest_k` texts."""
    vote_class = Vote
    labels = train.labels
    if isinstance(index, DocumentIndex):
        # Under WMD, an empty document would be at no distance from any one-word query.
        is_filled = np.diff(index.documents.indptr) > 0
        if not is_filled.any():
            raise Skip("no training text holds a word that the method can use")
        vote_class = NeighborsScorer
        labels = labels[is_filled]
        index = replace(index, documents=index.documents[is_filled].astype(np.float32))
    shared_search = lru_cache(1)(lambda queries: index.search(queries, largest_k))
    asked_for = []

    def vote(k: int) -> Vote:
        asked_for.append(k)
        # A final model, which is fitted for one k, searches by itself and so can be pickled.
        is_alone = asked_for == [k] and k >= largest_k
        search = None if is_alone else shared_search
        return vote_class(index, labels, len(train.classes), k, search)

    return vote
