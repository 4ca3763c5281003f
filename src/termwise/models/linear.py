"""One weight per class for each column of a bag of words: BOW, LSA, eLSA and the SVMs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from termwise.algorithms.wordsum.table import per_class
from termwise.core.lazy import sparse
from termwise.models.bag import Bag
from termwise.models.scorer import Scored, Scorer, Stored, leads, softmax
from termwise.models.stored import Content
from termwise.text.columns import AnyColumns
from termwise.text.corpus import Corpus, Texts


@dataclass(frozen=True, eq=False)
class LinearScorer(Scorer):
    """The probabilities are the softmax of `X @ coef + intercept`."""

    kind = "linear"
    bag: Bag
    coef: np.ndarray  # columns × classes
    intercept: np.ndarray

    @classmethod
    def from_outputs(cls, bag: Bag, coef: np.ndarray, intercept: np.ndarray) -> Self:
        """From one output per class, or from a single one for the second of two classes."""
        coef = np.ascontiguousarray(per_class(coef), np.float32)
        return cls(bag, coef, per_class(intercept).astype(np.float32))

    @classmethod
    def from_stored(cls, content: Content) -> Self:
        bag, classes = Bag.from_stored(content), len(content.classes)
        coef = content.numbers("coef", len(bag.columns), classes)
        return cls.from_outputs(bag, coef, content.numbers("intercept", classes))

    def stored(self) -> Stored:
        header, arrays = self.bag.stored()
        return header, arrays | {"coef": self.coef, "intercept": self.intercept}

    @property
    def columns(self) -> AnyColumns:
        return self.bag.columns

    def in_hash_order(self) -> Self:
        bag, order = self.bag.in_hash_order()
        return replace(self, bag=bag, coef=self.coef[order])

    def scaled(self, factor: float) -> Self:
        return self.from_outputs(self.bag, factor * self.coef, factor * self.intercept)

    def margins(self, texts: Texts) -> np.ndarray:
        return self._margins(self.bag.weigh(texts))

    def _margins(self, X: sparse.csr_array) -> np.ndarray:
        # In float32, or SciPy would convert all coefficients for every batch.
        return (X.astype(np.float32) @ self.coef + self.intercept).astype(np.float64)

    def score(self, texts: Texts, explain: bool) -> Scored:
        X = self.bag.weigh(texts)
        margins, evidence = self._margins(X), None
        if explain:
            evidence = self.columns.by_word(texts, X, leads(X, self.coef, margins))
        return Scored(softmax(margins), partial(self.bag.knows, texts), texts.terms, evidence)

    def strengths(self, train: Corpus) -> Iterator[np.ndarray]:
        """The words that favour a class most; among equals, those that it uses more."""
        columns = self.columns.find(train.terms)
        words = columns[columns >= 0]
        X, coef = self.bag.weigh(train).tocsr(), self.coef[words]
        leanings = coef - coef.mean(axis=1, keepdims=True)
        for label in range(len(train.classes)):
            used = abs(X[train.labels == label]).sum(axis=0)[words]
            strength = np.zeros(len(columns))
            strength[columns >= 0] = leanings[:, label] * np.sqrt(used)
            yield strength
