"""A stochastic eLSA that stays stable: AdaGrad on log w', and a new SVD after each pass."""

import math

import numpy as np

from termwise.algorithms.latent.reweighted import ReweightedLSA
from termwise.algorithms.logistic import sigmoid

BATCH_SIZE = 256
# Weights stay between 1 / LIMIT and LIMIT.
LIMIT = 10.0


def train_minibatch(
    model: ReweightedLSA, C: float, learning_rate: float, passes: int, seed: int
) -> None:
    """Train `model` in place, by `passes` passes of minibatch descent on the log loss.

    A pass that raises the loss is undone, and halves the learning rate.
    """
    rng = np.random.default_rng(seed)
    # From 0, a rare word's first faint gradient would earn it a full step.
    squared_gradients = np.ones_like(model.word_weights)
    model.classify(C)
    for _ in range(passes):
        weights_before = model.word_weights
        loss_before = model.log_loss(model.M, model.targets)
        model.decompose(_one_pass(model, learning_rate, squared_gradients, rng))
        model.classify(C)
        if model.log_loss(model.M, model.targets) > loss_before:
            learning_rate /= 2
            model.decompose(weights_before)
            model.classify(C)


def _one_pass(
    model: ReweightedLSA,
    learning_rate: float,
    squared_gradients: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return the word weights after one pass in random order, with SVD and classifier fixed.

    `squared_gradients` holds AdaGrad's running sum for each word, and is updated in place.
    """
    log_weights = np.log(model.word_weights)
    order = rng.permutation(len(model.targets))
    for batch in np.array_split(order, math.ceil(len(order) / BATCH_SIZE)):
        rows = model.M[batch]
        words = np.unique(rows.indices)
        rows = rows[:, words]
        coef = np.exp(log_weights[words, None]) * model.direction[words]
        errors = sigmoid(rows @ coef + model.intercept) - model.targets[batch]
        gradient = np.sum(coef * (rows.T @ errors), axis=1)
        squared_gradients[words] += gradient**2
        moved = log_weights[words] - learning_rate * gradient / np.sqrt(squared_gradients[words])
        log_weights[words] = moved.clip(-np.log(LIMIT), np.log(LIMIT))
    return np.exp(log_weights)
