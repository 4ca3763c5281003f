"""Predicting by a vote among the nearest training documents."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, Self

import numpy as np

from termwise.algorithms.similarity.voting import vote
from termwise.models.index import DocumentIndex
from termwise.models.scorer import Scored, Scorer, Stored
from termwise.models.stored import Content
from termwise.text.columns import AnyColumns
from termwise.text.corpus import Corpus, Texts


@dataclass(frozen=True, eq=False)
class Vote:
    """Over any index. Votes with several k can share one `search`, which goes to the largest."""

    index: Any
    labels: np.ndarray
    classes: int
    k: int
    search: Any = None

    def nearest(self, texts: Texts) -> np.ndarray:
        found = self.search(texts) if self.search else self.index.search(texts, self.k)
        return np.asarray(found[1])[:, : self.k]

    def predict_proba(self, texts: Texts) -> np.ndarray:
        return vote(self.nearest(texts), self.labels, self.classes)

    def predict(self, texts: Texts) -> np.ndarray:
        return self.predict_proba(texts).argmax(axis=1)


class NeighborsScorer(Scorer, Vote):
    """Over a `DocumentIndex`. A text without a known word has no neighbours."""

    kind = "neighbors"
    index: DocumentIndex

    @classmethod
    def from_stored(cls, content: Content) -> Self:
        labels = content.indices("labels", len(content.classes), None)
        k = int(content.indices("k", 2**31))
        if not k or not len(labels):
            raise ValueError("there must be a neighbour to vote")
        return cls(DocumentIndex.from_stored(content, len(labels)), labels, len(content.classes), k)

    def stored(self) -> Stored:
        header, arrays = self.index.stored()
        return header, arrays | {"labels": self.labels, "k": np.array(self.k)}

    @property
    def columns(self) -> AnyColumns:
        return self.index.bag.columns

    def in_hash_order(self) -> Self:
        return replace(self, index=self.index.in_hash_order(), search=None)

    def score(self, texts: Texts, explain: bool) -> Scored:
        X = self.index.weigh(texts)
        known, is_filled = partial(self.index.bag.knows, texts), np.diff(X.indptr) > 0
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
        """A word's mean weight inside the class, less that outside."""
        X = self.index.bag.weigh(train).tocsr()
        total, columns = X.sum(axis=0), self.columns.find(train.terms)
        for label in range(self.classes):
            inside = train.labels == label
            of_class = X[inside].sum(axis=0)
            strength = of_class / inside.sum() - (total - of_class) / (~inside).sum()
            yield np.where(columns >= 0, strength[columns], 0)
