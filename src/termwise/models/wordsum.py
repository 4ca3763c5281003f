"""wordsum's table of weights as a model."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from termwise.algorithms.wordsum.features import LONGEST_WORD, Reading, find_features
from termwise.algorithms.wordsum.table import WeightTable, per_class, sigmoid
from termwise.core.sparse_rows import row_of_entries
from termwise.models.scorer import FromRaw, Scored, Scorer, Stored, leads, softmax
from termwise.models.stored import Content
from termwise.text.columns import AnyColumns, by_word
from termwise.text.corpus import Corpus, Texts
from termwise.text.tokenizers import OfRawText


@dataclass(frozen=True, eq=False)
class WordsumScorer(Scorer):
    kind = "wordsum"
    table: WeightTable
    learned: dict[str, float] | None = None  # each classifier's share in the mix
    thresholds: np.ndarray | None = None

    @classmethod
    def from_stored(cls, content: Content) -> Self:
        listed, pieces = content.columns("columns", has_pairs=True), content.columns("pieces")
        rows, classes = len(listed) + len(pieces), len(content.classes)
        thresholds, scales = (
            content.numbers(name, size) if name in content.arrays else None
            for name, size in (("thresholds", classes), ("scales", rows))
        )
        shape = rows, classes if classes > 2 or thresholds is not None else 1
        weights = (content.numbers if scales is None else content.bytes)("weights", *shape)
        intercept, reading = content.numbers("intercept", classes), _reading(content.header)
        return cls(
            WeightTable(listed, pieces, weights, intercept, scales, reading), None, thresholds
        )

    def stored(self) -> Stored:
        table = self.table
        arrays = {
            "columns": table.listed.hashes,
            "pieces": table.pieces.hashes,
            "weights": table.weights,
            "scales": table.scales,
            "intercept": table.intercept,
            "thresholds": self.thresholds,
        }
        present = {name: array for name, array in arrays.items() if array is not None}
        return {"reading": asdict(table.reading)}, present

    @property
    def columns(self) -> AnyColumns:
        return self.table.listed

    def in_hash_order(self) -> Self:
        return replace(self, table=self.table.in_hash_order())

    def margins(self, texts: Texts) -> np.ndarray:
        return self.table.margins(find_features(texts, self.table.reading))

    def probabilities(self, margins: np.ndarray) -> np.ndarray:
        return softmax(margins) if self.thresholds is None else sigmoid(margins)

    def score(self, texts: Texts, explain: bool) -> Scored:
        features = find_features(texts, self.table.reading)
        X, (weights, is_listed) = features.matrix, self.table.look_up(features)
        margins = X @ weights + self.table.intercept
        shares, known = (
            self.probabilities(margins),
            partial(texts.has_word, is_listed[: len(texts.terms)]),
        )
        if not explain:
            return Scored(shares, known, features.words, None)
        if self.thresholds is None:
            values = leads(X, weights, margins)
        else:
            given = shares >= self.thresholds
            given[np.arange(len(given)), shares.argmax(axis=1)] |= ~given.any(axis=1)
            values = X.data * np.einsum("ij,ij->i", weights[X.indices], given[row_of_entries(X)])
        # An edge is no word, so its pairs count wholly to their other half.
        is_edge = (features.pairs == len(features.words) - 1) & self.table.reading.edges
        pairs = np.where(is_edge, features.pairs[:, ::-1], features.pairs)
        return Scored(shares, known, features.words, by_word(X, values, pairs))

    def compiled(self, tokenizer: OfRawText) -> FromRaw:
        from termwise.algorithms.wordsum.lookup import Lookup

        lookup = Lookup(self.table, tokenizer)

        def score(texts: Sequence[str]) -> Scored:
            margins, known = lookup.margins(texts)
            return Scored(margins, lambda: known, (), None, self.probabilities)

        return score

    def strengths(self, train: Corpus) -> Iterator[np.ndarray]:
        """The words that favour a class most; among equals, those that it uses more."""
        columns, table = self.columns.find(train.terms), self.table
        weights = per_class(table.weights[columns])
        scales = 1 if table.scales is None else table.scales[columns]
        for label in range(len(train.classes)):
            inside = np.repeat(train.has(np.array([label]))[:, 0], np.diff(train.offsets))
            used = np.log1p(np.bincount(train.tokens[inside], minlength=len(columns)))
            yield weights[:, label] * used * scales


def _reading(header: Any) -> Reading:
    own = Reading(**header["reading"])
    types = [type(value) for value in asdict(own).values()]
    is_typed = types[:3] == [int, int, bool] and types[3] in (int, float)
    if not (is_typed and 2 <= own.shortest_piece <= own.longest_piece <= LONGEST_WORD):
        raise ValueError(f"no model reads texts as {own}")
    if not 0 <= own.least_length < 1e9:
        raise ValueError(f"the least length is {own.least_length}")
    return own
