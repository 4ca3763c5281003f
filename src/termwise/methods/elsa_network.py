"""eLSA whose word weights learn from a network with one hidden layer."""

import warnings
from copy import deepcopy

import numpy as np
from scipy import sparse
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
    """This is eLSA with a network of 16 hidden units in place of the logistic regression."""

    info = relative("eLSA, one hidden layer", "eLSA through a small network.", base="elsa_tfidf")
    grid = WeightedLinear.grid

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Return the function that trains the word weights and the network in turn, for one C."""
        data = weigh(train)
        start = ReweightedLSA(data.M, data.labels, DIMENSIONS, context.seed)

        def fit(setting: Setting) -> Fitted:
            lsa = deepcopy(start)
            U = start.solver.right_vectors()
            net = MLPClassifier((16,), "tanh", solver="lbfgs", alpha=1 / setting["C"])
            net.set_params(max_iter=50, warm_start=True, random_state=context.seed)
            for epoch in range(EPOCHS + 1):
                if epoch:
                    gradient = gradient_through_network(
                        net, data.M, lsa.word_weights, U, data.labels
                    )
                    lsa.decompose(lsa.word_weights - LEARNING_RATE * gradient)
                    previous_U = U
                    U = lsa.solver.right_vectors()
                    # The new directions come in any order and sign; the network must follow them.
                    net.coefs_[0] = U.T @ (previous_U @ net.coefs_[0])
                    net.n_features_in_ = U.shape[1]
                    net.max_iter = 10
                basis = lsa.word_weights[:, None] * U
                with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                    net.fit(data.M @ basis, data.labels)
            return Fitted(net, lambda texts: data.bag.weigh(texts) @ basis, net.classes_.tolist())

        return fit


def gradient_through_network(
    net: MLPClassifier, M: sparse.csr_array, w: np.ndarray, U: np.ndarray, y: np.ndarray
) -> np.ndarray:
    """Return the gradient of the thesis's squared error by the word weights w, a value per term.

    M is documents × terms, U is terms × dimensions, and y holds the class indices. U and the
    network are held constant.
    """
    X = M @ (w[:, None] * U)
    shares = net.predict_proba(X)
    hidden = np.tanh(X @ net.coefs_[0] + net.intercepts_[0])
    errors = shares - np.eye(shares.shape[1])[y]
    output_gradient = shares * (errors - np.sum(errors * shares, axis=1, keepdims=True))
    if shares.shape[1] == 2:
        # With two classes, the error counts the second alone.
        output_gradient = output_gradient[:, 1:] / 2
    hidden_gradient = output_gradient @ net.coefs_[1].T * (1 - hidden**2)
    return np.sum((U @ net.coefs_[0]) * (M.T @ hidden_gradient), axis=1)
