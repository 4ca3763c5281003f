"""Predicting by a vote among the nearest training documents."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Protocol, Self

import numpy as np

from termwise.algorithms.similarity.voting import vote
from termwise.models.index import DocumentIndex
from termwise.models.scorer import Scored, Scorer, Stored
from termwise.models.stored import ModelContent
from termwise.text.columns import AnyColumns
from termwise.text.corpus import Corpus, Texts


class _Searchable(Protocol):
    def search(self, queries: Texts, k: int, /) -> tuple[np.ndarray, np.ndarray]:
        """Return scores and document indices, each queries × at most k, best first."""


@dataclass(frozen=True, eq=False)
class Vote:
    """A model that lets the k nearest documents of any index vote.

    Votes with several k can share one `search`, which must go as deep as the largest.
    """

    index: _Searchable
    labels: np.ndarray  # each document's class
    classes: int
    k: int
    search: Callable[[Texts], tuple[np.ndarray, np.ndarray]] | None = None

    def nearest(self, texts: Texts) -> np.ndarray:
        """Return the indices of each text's nearest documents, as texts × at most k."""
        ranked = self.search(texts) if self.search else self.index.search(texts, self.k)
        return np.asarray(ranked[1])[:, : self.k]

    def predict_proba(self, texts: Texts) -> np.ndarray:
        """Return each class's share of the votes, as texts × classes."""
        return vote(self.nearest(texts), self.labels, self.classes)

    def predict(self, texts: Texts) -> np.ndarray:
        """Return for each text the index of the class with the most votes."""
        return self.predict_proba(texts).argmax(axis=1)


class NeighborsScorer(Scorer, Vote):
    """A vote that can be saved and explained. A text without a known word has no neighbours."""

    kind = "neighbors"
    index: DocumentIndex

    @classmethod
    def from_stored(cls, content: ModelContent) -> Self:
        """Return the model that a file holds. A fault is a ValueError."""
        labels = content.indices("labels", len(content.classes), None)
        k = int(content.indices("k", 2**31))
        if not k or not len(labels):
            raise ValueError("there must be a neighbour to vote")
        return cls(DocumentIndex.from_stored(content, len(labels)), labels, len(content.classes), k)

    def stored(self) -> Stored:
        """Return the model's entries of a file's header, and its arrays."""
        header, arrays = self.index.stored()
        return header, arrays | {"labels": self.labels, "k": np.array(self.k)}

    @property
    def columns(self) -> AnyColumns:
        """Return the words and pairs that the model knows."""
        return self.index.bag.columns

    def in_hash_order(self) -> Self:
        """Return the same model without its words' spelling and order."""
        return replace(self, index=self.index.in_hash_order(), search=None)

    def score(self, texts: Texts, explain: bool) -> Scored:
        """Return the texts' probabilities and, with `explain`, what each word adds."""
        X = self.index.weigh(texts)
        known = partial(self.index.bag.knows, texts)
        is_filled = np.diff(X.indptr) > 0
        nearest = np.where(is_filled[:, None], self.nearest(texts), -1)
        shares = vote(nearest, self.labels, self.classes)
        if not explain:
            return Scored(shares, known, texts.terms, None)
        # Each word's weight, times its likeness to the neighbours that voted for the winner.
        likeness = np.zeros(X.nnz)
        for row, (start, end) in enumerate(pairwise(X.indptr)):
            for voter in nearest[row, self.labels[nearest[row]] == shares[row].argmax()]:
                likeness[start:end] += self.index.likeness(X.indices[start:end], voter)
        return Scored(shares, known, texts.terms, self.columns.by_word(texts, X, X.data * likeness))

    def strengths(self, train: Corpus) -> Iterator[np.ndarray]:
        """Yield for each class each term's mean weight inside it, less that outside."""
        X = self.index.bag.weigh(train).tocsr()
        total = X.sum(axis=0)
        columns = self.columns.find(train.terms)
        for label in range(self.classes):
            inside = train.labels == label
            of_class = X[inside].sum(axis=0)
            strength = of_class / inside.sum() - (total - of_class) / (~inside).sum()
            yield np.where(columns >= 0, strength[columns], 0)
