"""A fitted model that predicts from raw text."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise, repeat
from typing import Any, Protocol

import numpy as np
from scipy import sparse

from termwise.data.tokens import TOKENIZERS
from termwise.errors import InputError
from termwise.weighting.schemes import Weighting


class Classifier(Protocol):
    """Works on weighted documents × terms matrices."""

    def probabilities(self, X: sparse.csr_matrix) -> np.ndarray: ...

    def evidence(self, X: sparse.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities, and how far each stored entry of X speaks for its row's winner."""

    def arrays(self) -> dict[str, np.ndarray]: ...


@dataclass(frozen=True)
class Decisions:
    labels: list[str]
    probabilities: list[float]
    words: list[list[str]]  # empty unless asked for
    unknown: int  # texts without any word that the model knows


class TextModel:
    """What `termwise fit` saves and `load_model` returns.

    Attributes
    ----------
    classes_ : the labels, in the order of `predict_proba`'s columns.
    method : "bow", "lsa", "elsa", "scm" or "wmd".
    info : how the model was made: its settings, held-out scores and most telling words.
    """

    def __init__(
        self,
        method: str,
        tokenizer: str,
        terms: list[str],
        classes: list[str],
        weighting: Weighting,
        classifier: Classifier,
        info: dict[str, Any],
    ) -> None:
        self.method = method
        self.classes_ = np.array(classes, dtype=object)
        self.info = info
        self._tokenizer = tokenizer
        self._terms = terms
        self._weighting = weighting
        self._classifier = classifier
        self._column_of = {term: column for column, term in enumerate(terms)}

    def __repr__(self) -> str:
        return f"<{self.method} model: {len(self.classes_)} classes, {len(self._terms)} terms>"

    def predict(self, texts: Iterable[str]) -> np.ndarray:
        """One label per text."""
        return self.classes_[self.predict_proba(texts).argmax(axis=1)]

    def predict_proba(self, texts: Iterable[str]) -> np.ndarray:
        """Texts × classes. For the kNN methods, these are shares of the neighbours' votes."""
        return self._classifier.probabilities(self._weighted(texts))

    def explain(self, texts: Iterable[str], n_words: int = 5) -> list[list[str]]:
        """The words of each text that speak most for its predicted label, strongest first."""
        return self._decide(texts, n_words).words

    def _decide(self, texts: Iterable[str], n_words: int = 0) -> Decisions:
        X = self._weighted(texts)
        words = []
        if n_words > 0:
            probabilities, evidence = self._classifier.evidence(X)
            for start, end in pairwise(X.indptr):
                best = start + np.argsort(-evidence[start:end], kind="stable")[:n_words]
                words.append([self._terms[X.indices[at]] for at in best if evidence[at] > 0])
        else:
            probabilities = self._classifier.probabilities(X)
        labels = self.classes_[probabilities.argmax(axis=1)].tolist()
        unknown = int(np.sum(np.diff(X.indptr) == 0))
        return Decisions(labels, probabilities.max(axis=1).tolist(), words, unknown)

    def _weighted(self, texts: Iterable[str]) -> sparse.csr_matrix:
        if isinstance(texts, str | bytes) or getattr(texts, "ndim", 1) != 1:
            raise InputError("expected a list of texts, or one column of them")
        tokenize = TOKENIZERS[self._tokenizer]
        columns: list[int] = []
        ends = [0]
        for text in texts:
            if not isinstance(text, str):
                raise InputError(f"texts must be strings, but text {len(ends) - 1} is {text!r}")
            columns += map(self._column_of.get, tokenize(text), repeat(-1))
            ends.append(len(columns))
        # An unknown word counts zero times as the first term.
        found = np.array(columns, np.int64)
        entries = (found >= 0).astype(np.float64), np.maximum(found, 0), ends
        shape = len(ends) - 1, len(self._terms)
        return self._weighting.apply(sparse.csr_matrix(entries, shape=shape))
