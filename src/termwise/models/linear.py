"""One weight per class for each column of a bag of words: BOW, LSA, eLSA and the SVMs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from termwise.algorithms.wordsum.table import per_class
from termwise.core.sparse_rows import RowMatrix
from termwise.models.bag import Bag
from termwise.models.scorer import Scored, Scorer, Stored, lead_parts, softmax
from termwise.models.stored import ModelContent
from termwise.text.columns import AnyColumns
from termwise.text.corpus import Corpus, Texts


@dataclass(frozen=True, eq=False)
class LinearScorer(Scorer):
    """A model whose probabilities are the softmax of `X @ coef + intercept`, for its bag's X."""

    kind = "linear"
    bag: Bag
    coef: np.ndarray  # columns × classes
    intercept: np.ndarray

    @classmethod
    def from_outputs(cls, bag: Bag, coef: np.ndarray, intercept: np.ndarray) -> Self:
        """Return the model of an output per class, or of a single one for the second of two."""
        coef = np.ascontiguousarray(per_class(coef), np.float32)
        return cls(bag, coef, per_class(intercept).astype(np.float32))

    @classmethod
    def from_stored(cls, content: ModelContent) -> Self:
        """Return the model that a file holds. A fault is a ValueError."""
        bag = Bag.from_stored(content)
        classes = len(content.classes)
        coef = content.numbers("coef", len(bag.columns), classes)
        return cls.from_outputs(bag, coef, content.numbers("intercept", classes))

    def stored(self) -> Stored:
        """Return the model's entries of a file's header, and its arrays."""
        header, arrays = self.bag.stored()
        return header, arrays | {"coef": self.coef, "intercept": self.intercept}

    @property
    def columns(self) -> AnyColumns:
        """Return the words and pairs that the model knows."""
        return self.bag.columns

    def in_hash_order(self) -> Self:
        """Return the same model without its words' spelling and order."""
        bag, order = self.bag.in_hash_order()
        return replace(self, bag=bag, coef=self.coef[order])

    def scaled(self, factor: float) -> Self:
        """Return the model with all its margins multiplied by this factor."""
        return self.from_outputs(self.bag, factor * self.coef, factor * self.intercept)

    def margins(self, texts: Texts) -> np.ndarray:
        """Return the margins, as texts × classes."""
        return self._margins(self.bag.weigh(texts))

    def _margins(self, X: RowMatrix) -> np.ndarray:
        # In float32, or SciPy would convert all coefficients for every batch.
        return (X.astype(np.float32) @ self.coef + self.intercept).astype(np.float64)

    def score(self, texts: Texts, explain: bool) -> Scored:
        """Return the texts' probabilities and, with `explain`, what each word adds."""
        X = self.bag.weigh(texts)
        margins = self._margins(X)
        evidence = None
        if explain:
            evidence = self.columns.by_word(texts, X, lead_parts(X, self.coef, margins))
        return Scored(softmax(margins), partial(self.bag.knows, texts), texts.terms, evidence)

    def strengths(self, train: Corpus) -> Iterator[np.ndarray]:
        """Yield for each class how much each term favours it, times the root of its use there."""
        columns = self.columns.find(train.terms)
        words = columns[columns >= 0]
        X = self.bag.weigh(train).tocsr()
        coef = self.coef[words]
        leanings = coef - coef.mean(axis=1, keepdims=True)
        for label in range(len(train.classes)):
            used = abs(X[train.labels == label]).sum(axis=0)[words]
            strength = np.zeros(len(columns))
            strength[columns >= 0] = leanings[:, label] * np.sqrt(used)
            yield strength
