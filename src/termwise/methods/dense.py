"""Logistic regression on a dense vector per text, for the methods that make such vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from termwise.algorithms.embeddings.store import Embedding
from termwise.algorithms.wordsum.table import per_class
from termwise.core.arrays import Matrix
from termwise.methods.contract import Context, Method, Setting, grid_of
from termwise.models.scorer import softmax
from termwise.text.corpus import Corpus, Texts

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

# It takes texts and gives a row for each.
Features = Callable[[Texts], np.ndarray]


@dataclass(frozen=True, eq=False)
class Margins:
    """This is a model that answers with the class of the highest margin.

    `margins` gives texts × outputs: one output for two classes, and else one per class.
    """

    margins: Features

    def predict(self, texts: Texts) -> np.ndarray:
        """Return each text's class index."""
        return per_class(self.margins(texts)).argmax(axis=1)

    def predict_proba(self, texts: Texts) -> np.ndarray:
        """Return the softmax of the margins, as texts × classes."""
        return softmax(per_class(self.margins(texts)))


def fit_linear(
    estimator: "BaseEstimator", X: Matrix, truth: np.ndarray, weights: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return a linear estimator's coefficients, as features × outputs, and its intercepts.

    If `truth` is texts × labels, each label is fitted against the rest.
    """
    if truth.ndim == 2:
        by_label = [fit_linear(estimator, X, has_label, weights) for has_label in truth.T]
        coefs, intercepts = zip(*by_label, strict=True)
        return np.hstack(coefs), np.concatenate(intercepts)
    if len(np.unique(truth)) < 2:
        # scikit-learn refuses a label that every text has, or none.
        return np.zeros((X.shape[1], 1)), np.array([1.0 if truth[0] else -1.0])
    estimator.fit(X, truth, weights)
    return estimator.coef_.T, estimator.intercept_


class OnFeatures(Method):
    """This is logistic regression on the standardized rows that a subclass's `features` gives."""

    several_labels = True
    weighs = True
    grid = grid_of(C=(0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 3))

    def features(self, train: Corpus, context: Context) -> Features:
        """Return the function that turns texts into texts × features, learned from `train`."""
        raise NotImplementedError

    def prepare(self, train: Corpus, context: Context) -> Callable[[Setting], Margins]:
        """Learn the features, and return the function that fits the regression for one C."""
        from sklearn.linear_model import LogisticRegression

        features = standardized(self.features(train, context), train)

        def fit(setting: Setting) -> Margins:
            # A weight of C on every text is the penalty 1 / C, whose name varies with the version.
            weights = float(setting["C"]) * train.relative_weights().astype(float)
            regression = LogisticRegression(max_iter=500)
            coef, intercept = fit_linear(regression, features(train), train.truth, weights)
            return Margins(lambda texts: features(texts) @ coef + intercept)

        return fit


def standardized(features: Features, train: Texts) -> Features:
    """Return the features, scaled to mean 0 and variance 1 on `train`.

    The result remembers its last few answers, as every setting of a grid asks for the same.
    """
    from sklearn.preprocessing import StandardScaler

    unscaled = lru_cache(1)(lambda texts: features(texts).astype(np.float64))
    scaler = StandardScaler().fit(unscaled(train))
    return lru_cache(4)(lambda texts: scaler.transform(unscaled(texts)))


def summed(embedding: Embedding, mean: bool) -> Features:
    """Return the function that gives the sum, or the mean, of each text's word vectors."""

    def features(texts: Texts) -> np.ndarray:
        sums = texts.counts() @ embedding.aligned(texts.terms)
        if not mean:
            return sums
        lengths = np.diff(texts.offsets).clip(1)
        return sums / lengths[:, None]

    return features
