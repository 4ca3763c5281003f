"""Other ways to train eLSA's word weights, which the thesis proposes."""

from copy import deepcopy

import numpy as np

from termwise.algorithms.latent.exact import train_exact
from termwise.algorithms.latent.minibatch import train_minibatch
from termwise.algorithms.latent.regularized import regularized_weights
from termwise.algorithms.latent.reweighted import ReweightedLSA
from termwise.algorithms.logistic import class_targets
from termwise.datasets.splits import stratified_split
from termwise.methods.contract import Context, Setting
from termwise.methods.elsa import LEARNING_RATE
from termwise.methods.lsa import DIMENSIONS, relative
from termwise.methods.weighted import Solution, Solve, Weighted, WeightedLinear


class Exact(WeightedLinear):
    """This is eLSA whose gradient also follows how the SVD changes with the word weights."""

    info = relative(
        "eLSA, gradient through the SVD", "eLSA with the exact gradient.", base="elsa_tfidf"
    )
    dim = DIMENSIONS

    def train(self, model: ReweightedLSA, C: float, seed: int) -> None:
        """Learn the model's word weights in place."""
        train_exact(model, C, LEARNING_RATE, epochs=15)

    def solve(self, data: Weighted, context: Context) -> Solve:
        """Take the first SVD, and return the function that trains from it for one C."""
        start = ReweightedLSA(data.M, data.labels, self.dim, context.seed)

        def fit(setting: Setting) -> Solution:
            model = deepcopy(start)
            self.train(model, setting["C"], context.seed)
            return Solution(model.coef, model.intercept)

        return fit


class Minibatch(Exact):
    """This is eLSA that learns by AdaGrad, from a batch of documents at a time."""

    info = relative("eLSA, stable stochastic", "eLSA by AdaGrad on batches.", base="elsa_tfidf")

    def train(self, model: ReweightedLSA, C: float, seed: int) -> None:
        """Learn the model's word weights in place, in ten passes over the documents."""
        train_minibatch(model, C, LEARNING_RATE, passes=10, seed=seed)


class Regularized(WeightedLinear):
    """This is eLSA with the log loss, a pull of the word weights towards 1 and early stopping."""

    info = relative(
        "eLSA, tamed", "eLSA with log loss, a pull towards 1 and early stopping.", base="elsa_tfidf"
    )
    dim = DIMENSIONS

    def solve(self, data: Weighted, context: Context) -> Solve:
        """Return the function that fits one C.

        It learns the word weights with a tenth of the documents held out, then fits LSA on all.
        """
        M = data.M
        labels = data.labels
        seed = context.seed
        held = stratified_split(labels, seed)["valid"]
        kept = np.setdiff1d(np.arange(len(labels)), held)
        start = ReweightedLSA(M[kept], labels[kept], self.dim, seed)
        targets = class_targets(labels, int(labels.max()) + 1)

        def fit(setting: Setting) -> Solution:
            weights = regularized_weights(deepcopy(start), setting["C"], M[held], targets[held])
            model = ReweightedLSA(M, labels, self.dim, seed, weights)
            model.classify(setting["C"])
            return Solution(model.coef, model.intercept)

        return fit
