"""eLSA whose word weights learn from a network with one hidden layer."""

import warnings
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from termwise.algorithms.latent.reweighted import ReweightedLSA
from termwise.methods.contract import Context, Fit, Method, Setting
from termwise.methods.elsa import EPOCHS, LEARNING_RATE
from termwise.methods.estimator import Fitted
from termwise.methods.lsa import DIMENSIONS, relative
from termwise.methods.weighted import WeightedLinear, weigh
from termwise.text.corpus import Corpus


class ElsaNetwork(Method):
    info = relative("eLSA, one hidden layer", "eLSA through a small network.", base="elsa_tfidf")
    grid = WeightedLinear.grid

    def prepare(self, train: Corpus, context: Context) -> Fit:
        data = weigh(train)
        start = ReweightedLSA(data.M, data.labels, DIMENSIONS, context.seed)

        def fit(setting: Setting) -> Fitted:
            lsa, U = deepcopy(start), start.solver.right_vectors()
            net = MLPClassifier((16,), "tanh", solver="lbfgs", alpha=1 / setting["C"])
            net.set_params(max_iter=50, warm_start=True, random_state=context.seed)
            for epoch in range(EPOCHS + 1):
                if epoch:
                    slope = weight_gradient(net, data.M, lsa.word_weights, U, data.labels)
                    lsa.decompose(lsa.word_weights - LEARNING_RATE * slope)
                    before, U = U, lsa.solver.right_vectors()
                    # The new directions come in any order and sign; the network must follow them.
                    net.coefs_[0], net.max_iter = U.T @ (before @ net.coefs_[0]), 10
                    net.n_features_in_ = U.shape[1]
                basis = lsa.word_weights[:, None] * U
                with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                    net.fit(data.M @ basis, data.labels)
            return Fitted(net, lambda new: data.bag.weigh(new) @ basis, net.classes_.tolist())

        return fit


def weight_gradient(net: Any, M: Any, w: np.ndarray, U: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Of the thesis's squared error by the word weights, with U and the network held constant."""
    X = M @ (w[:, None] * U)
    p, hidden = net.predict_proba(X), np.tanh(X @ net.coefs_[0] + net.intercepts_[0])
    errors = p - np.eye(p.shape[1])[y]
    slope = p * (errors - np.sum(errors * p, axis=1, keepdims=True))
    # With two classes, the error counts the second alone.
    slope = slope[:, 1:] / 2 if p.shape[1] == 2 else slope
    return np.sum((U @ net.coefs_[0]) * (M.T @ (slope @ net.coefs_[1].T * (1 - hidden**2))), axis=1)
