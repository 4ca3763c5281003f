"""The methods of the two papers: weight a bag of words, then classify it."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from typing import Any, Protocol, Self

import numpy as np
from scipy import sparse

from termwise.algorithms.weighting.schemes import Weighting
from termwise.models.linear import LinearClassifier
from termwise.models.names import LINEAR_METHODS
from termwise.models.neighbors import NeighborsClassifier
from termwise.models.scorer import Scored

_WEIGHTING_SETTINGS = ("scheme", "mean_length", "slope", "k1", "normalize")


class Classifier(Protocol):
    """Works on weighted documents × terms matrices."""

    def probabilities(self, X: sparse.csr_matrix) -> np.ndarray: ...

    def evidence(self, X: sparse.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities, and how far each stored entry of X speaks for its row's winner."""

    def arrays(self) -> dict[str, np.ndarray]: ...


class WeightedScorer:
    def __init__(self, terms: list[str], weighting: Weighting, classifier: Classifier) -> None:
        self.terms, self._weighting, self._classifier = terms, weighting, classifier
        self._column_of = {term: column for column, term in enumerate(terms)}

    @classmethod
    def from_stored(cls, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Self:
        terms, weights = header["terms"], arrays["term_weights"]
        if weights.shape != (len(terms),):
            raise ValueError("the weights do not match the terms")
        weighting = Weighting(weights=weights, **header["weighting"])
        kind = LinearClassifier if header["method"] in LINEAR_METHODS else NeighborsClassifier
        return cls(terms, weighting, kind.from_arrays(arrays, len(terms), len(header["classes"])))

    def stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        settings = {name: getattr(self._weighting, name) for name in _WEIGHTING_SETTINGS}
        arrays = {"term_weights": self._weighting.weights, **self._classifier.arrays()}
        return {"weighting": settings}, arrays

    def score(self, texts: Sequence[list[str]], explain: bool) -> Scored:
        X = self.weighted(texts)
        known = np.diff(X.indptr) > 0
        if not explain:
            return Scored(self._classifier.probabilities(X), known, self.terms, None)
        probabilities, evidence = self._classifier.evidence(X)
        by_word = sparse.csr_matrix((evidence, X.indices, X.indptr), shape=X.shape)
        return Scored(probabilities, known, self.terms, by_word)

    def weighted(self, texts: Sequence[list[str]]) -> sparse.csr_matrix:
        columns = map(self._column_of.get, chain.from_iterable(texts), repeat(-1))
        found, ends = np.fromiter(columns, np.int64), np.cumsum([0, *map(len, texts)])
        # An unknown word counts zero times as the first term.
        entries = (found >= 0).astype(np.float64), np.maximum(found, 0), ends
        shape = len(texts), len(self.terms)
        return self._weighting.apply(sparse.csr_matrix(entries, shape=shape))
