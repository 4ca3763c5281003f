"""wordsum's table of weights as a model's scorer."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from termwise.algorithms.wordsum.features import features_of, pair_keys
from termwise.algorithms.wordsum.table import WeightTable, word_evidence
from termwise.models.scorer import Scored


class WordsumScorer:
    def __init__(self, table: WeightTable) -> None:
        self._table, self.terms = table, table.words

    @classmethod
    def from_stored(cls, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Self:
        words, pieces, classes = header["terms"], header["pieces"], len(header["classes"])
        pairs, weights, intercept = arrays["pairs"], arrays["weights"], arrays["intercept"]
        shape = len(words) + len(pairs) + len(pieces), classes if classes > 2 else 1
        if weights.shape != shape or intercept.shape != (classes,):
            raise ValueError("the weights do not match the terms and classes")
        if ((pairs < 0) | (pairs >= len(words))).any() or (np.diff(pair_keys(*pairs.T)) <= 0).any():
            raise ValueError("the pairs must name terms, in ascending order")
        return cls(WeightTable(words, pairs, pieces, weights, intercept))

    def stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        arrays = {name: getattr(self._table, name) for name in ("pairs", "weights", "intercept")}
        return {"pieces": self._table.pieces}, arrays

    def score(self, texts: Sequence[list[str]], explain: bool) -> Scored:
        features = features_of(texts)
        found = self._table.look_up(features)
        margins = self._table.margins(features, found)
        known = features.matrix @ found.any(axis=1).astype(np.float32) > 0
        evidence = None
        if explain:
            ranked = np.argsort(-margins, axis=1, kind="stable")[:, :2]
            evidence = word_evidence(features, found, ranked)
        return Scored(softmax(margins, axis=1), known, features.words, evidence)
