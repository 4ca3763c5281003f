"""Logistic regression on dense document vectors, as the peers and the ceiling use it."""

from collections.abc import Callable

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from termwise.algorithms.logistic import predict_classes
from termwise.methods.pending.contender import Predictor, Training
from termwise.text.corpus import Corpus

# Documents × outputs: one output for two classes, else one per class of the training part.
Margins = Callable[[Corpus], np.ndarray]

DENSE_GRID = [{"C": C} for C in (0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 3)]


def softmax_margins(
    features_of: Callable[[Corpus], np.ndarray], corpus: Corpus
) -> Callable[[float], Margins]:
    """From C to a model of the standardized features."""
    scaler = StandardScaler()
    features = scaler.fit_transform(features_of(corpus).astype(np.float64))

    def fit(C: float) -> Margins:
        model = LogisticRegression(C=C, max_iter=500).fit(features, corpus.labels)
        return lambda new: scaler.transform(features_of(new)) @ model.coef_.T + model.intercept_

    return fit


def predictor(training: Training, margins_of: Margins) -> Predictor:
    classes = np.unique(training.corpus.labels)
    return lambda corpus: classes[predict_classes(margins_of(corpus))]
