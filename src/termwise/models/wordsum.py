"""wordsum's table of weights as a model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from termwise.algorithms.wordsum.features import find_features
from termwise.algorithms.wordsum.table import WeightTable, per_class
from termwise.models.scorer import Scored, Scorer, Stored, leads, softmax
from termwise.models.stored import Content
from termwise.text.columns import by_word
from termwise.text.corpus import Corpus, Texts


@dataclass(frozen=True, eq=False)
class WordsumScorer(Scorer):
    kind = "wordsum"
    table: WeightTable
    learned: dict[str, float] | None = None  # each classifier's share in the mix

    @classmethod
    def from_stored(cls, content: Content) -> Self:
        words, pairs, pieces = content.terms, content.pairs(), content.names("pieces")
        rows, classes = len(words) + len(pairs) + len(pieces), len(content.classes)
        weights = content.numbers("weights", rows, classes if classes > 2 else 1)
        return cls(
            WeightTable(words, pairs, pieces, weights, content.numbers("intercept", classes))
        )

    def stored(self) -> Stored:
        arrays = {name: getattr(self.table, name) for name in ("pairs", "weights", "intercept")}
        return {"pieces": self.table.pieces}, arrays

    @property
    def terms(self) -> Sequence[str]:
        return self.table.words

    def score(self, texts: Texts, explain: bool) -> Scored:
        features = find_features(texts)
        X, found = features.matrix, self.table.look_up(features)
        margins = self.table.margins(features, found)
        known = X @ found.any(axis=1).astype(np.float32) > 0
        evidence = by_word(X, leads(X, found, margins), features.pairs) if explain else None
        return Scored(softmax(margins), known, features.words, evidence)

    def strengths(self, train: Corpus) -> Iterator[np.ndarray]:
        """The words that favour a class most; among equals, those that it uses more."""
        weights, counts = per_class(self.table.weights[: len(train.terms)]), train.counts()
        for label in range(len(train.classes)):
            used = np.bincount(counts[train.labels == label].indices, minlength=len(weights))
            yield weights[:, label] * np.log1p(used)
