"""A stochastic eLSA that stays stable: AdaGrad on log w', and a new SVD after each pass."""

import numpy as np

from termwise.algorithms.latent.reweighted import ReweightedLSA
from termwise.algorithms.logistic import sigmoid

BATCH_SIZE = 256
# Weights stay between 1 / LIMIT and LIMIT.
LIMIT = 10.0


def train_minibatch(
    model: ReweightedLSA, C: float, learning_rate: float, passes: int, seed: int
) -> None:
    """Descend the log loss. A pass that raises it is undone, and halves the learning rate."""
    rng = np.random.default_rng(seed)
    # From 0, a rare word's first faint gradient would earn it a full step.
    squares = np.ones_like(model.word_weights)
    model.classify(C)
    for _ in range(passes):
        weights, loss = model.word_weights, model.log_loss(model.M, model.targets)
        model.decompose(_one_pass(model, learning_rate, squares, rng))
        model.classify(C)
        if model.log_loss(model.M, model.targets) > loss:
            learning_rate /= 2
            model.decompose(weights)
            model.classify(C)


def _one_pass(
    model: ReweightedLSA, learning_rate: float, squares: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The new weights. `squares` gathers each word's squared gradients."""
    logs, order = np.log(model.word_weights), rng.permutation(len(model.targets))
    for batch in np.array_split(order, -(-len(order) // BATCH_SIZE)):
        rows = model.M[batch]
        words = np.unique(rows.indices)
        rows, coef = rows[:, words], np.exp(logs[words, None]) * model.direction[words]
        errors = sigmoid(rows @ coef + model.intercept) - model.targets[batch]
        gradient = np.sum(coef * (rows.T @ errors), axis=1)
        squares[words] += gradient**2
        moved = logs[words] - learning_rate * gradient / np.sqrt(squares[words])
        logs[words] = moved.clip(-np.log(LIMIT), np.log(LIMIT))
    return np.exp(logs)
