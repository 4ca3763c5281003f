"""Logistic regression on a dense vector per text: the frame of the methods that make one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from termwise.algorithms.embeddings.store import Embedding
from termwise.algorithms.wordsum.table import per_class
from termwise.methods.contract import Context, Method, Setting, grid_of
from termwise.models.scorer import softmax
from termwise.text.corpus import Corpus, Texts

Features = Callable[[Texts], np.ndarray]


@dataclass(frozen=True, eq=False)
class Margins:
    """`of` gives texts × outputs: one output for two classes, else one per class."""

    margins: Features

    def predict(self, texts: Texts) -> np.ndarray:
        return per_class(self.margins(texts)).argmax(axis=1)

    def predict_proba(self, texts: Texts) -> np.ndarray:
        return softmax(per_class(self.margins(texts)))


def fit_linear(estimator: Any, X: Any, truth: np.ndarray, weights: Any) -> tuple[Any, Any]:
    """Features × outputs, and intercepts. Each of several labels stands against the rest."""
    if truth.ndim == 2:
        found = [fit_linear(estimator, X, own, weights) for own in truth.T]
        return np.hstack([coef for coef, _ in found]), np.concatenate([bias for _, bias in found])
    if len(np.unique(truth)) < 2:
        return np.zeros((X.shape[1], 1)), np.array([1.0 if truth[0] else -1.0])
    estimator.fit(X, truth, weights)
    return estimator.coef_.T, estimator.intercept_


class OnFeatures(Method):
    several_labels = weighs = True
    grid = grid_of(C=(0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 3))

    def features(self, train: Corpus, context: Context) -> Features:
        """Learn how a text becomes a row."""
        raise NotImplementedError

    def prepare(self, train: Corpus, context: Context) -> Callable[[Setting], Margins]:
        from sklearn.linear_model import LogisticRegression

        features = standardized(self.features(train, context), train)

        def fit(setting: Setting) -> Margins:
            # A weight of C on every text is the penalty 1 / C, whose name varies with the version.
            weights = float(setting["C"]) * train.relative_weights().astype(float)
            model = LogisticRegression(max_iter=500)
            coef, intercept = fit_linear(model, features(train), train.truth, weights)
            return Margins(lambda texts: features(texts) @ coef + intercept)

        return fit


def standardized(features: Features, train: Texts) -> Features:
    """It remembers the last few answers, as every setting of a grid asks for the same."""
    from sklearn.preprocessing import StandardScaler

    rows = lru_cache(1)(lambda texts: features(texts).astype(np.float64))
    scaler = StandardScaler().fit(rows(train))
    return lru_cache(4)(lambda texts: scaler.transform(rows(texts)))


def summed(embedding: Embedding, mean: bool) -> Features:
    """The sum or the mean of a text's word vectors."""

    def features(texts: Texts) -> np.ndarray:
        total = texts.counts() @ embedding.aligned(texts.terms)
        return total / np.diff(texts.offsets).clip(1)[:, None] if mean else total

    return features
