"""eLSA with log loss, a pull towards 1, positive weights and a return to the best epoch."""

import numpy as np
from scipy import sparse

from termwise.algorithms.latent.reweighted import ReweightedLSA
from termwise.algorithms.logistic import sigmoid

PULL = 3.0
RATE = 0.5
MAX_STEP = 0.5
MAX_EPOCHS = 20
PATIENCE = 5


def regularized_weights(
    model: ReweightedLSA, C: float, held_rows: sparse.csr_array, held_targets: np.ndarray
) -> np.ndarray:
    """Train in place, and return the w' of the epoch with the least held-out log loss."""
    model.classify(C)
    losses, weights = [model.log_loss(held_rows, held_targets)], [model.word_weights]
    while len(losses) <= min(MAX_EPOCHS, int(np.argmin(losses)) + PATIENCE):
        model.decompose(model.word_weights * np.exp(newton_step(model, PULL)))
        model.classify(C)
        losses.append(model.log_loss(held_rows, held_targets))
        weights.append(model.word_weights)
    return weights[np.argmin(losses)]


def newton_step(model: ReweightedLSA, pull: float) -> np.ndarray:
    """The change in log w' for the summed log loss + pull * |log w'|^2 / 2, with U theta fixed.

    Gradient and curvature grow alike with the number of documents, so their ratio does not.
    """
    M, coef = model.M, model.coef
    p = sigmoid(M @ coef + model.intercept)
    gradient = np.sum(coef * (M.T @ (p - model.targets)), axis=1)
    gradient += pull * np.log(model.word_weights)
    curvature = np.sum(coef**2 * (M.power(2).T @ (p * (1 - p))), axis=1) + pull
    return np.clip(-RATE * gradient / curvature, -MAX_STEP, MAX_STEP)
