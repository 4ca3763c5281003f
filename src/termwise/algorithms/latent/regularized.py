"""eLSA with log loss, a pull towards 1, positive weights and a return to the best epoch."""

import numpy as np
from scipy import sparse

from termwise.algorithms.latent.reweighted import ReweightedLSA
from termwise.algorithms.logistic import sigmoid

PULL = 3.0  # the strength of the L2 penalty on log w'
RATE = 0.5  # the share of a Newton step that is taken
MAX_STEP = 0.5  # the largest change of a log w' in one epoch
MAX_EPOCHS = 20
PATIENCE = 5  # training stops so many epochs after the best one


def regularized_weights(
    model: ReweightedLSA, C: float, held_rows: sparse.csr_array, held_targets: np.ndarray
) -> np.ndarray:
    """Train `model` in place, and return the word weights of its best epoch.

    That is the epoch with the least log loss on `held_rows` (documents × terms) and their 0/1
    `held_targets` (documents × outputs). The model itself stays at its last epoch.
    """
    model.classify(C)
    losses = [model.log_loss(held_rows, held_targets)]
    weights_by_epoch = [model.word_weights]
    while len(losses) <= min(MAX_EPOCHS, int(np.argmin(losses)) + PATIENCE):
        model.decompose(model.word_weights * np.exp(newton_step(model, PULL)))
        model.classify(C)
        losses.append(model.log_loss(held_rows, held_targets))
        weights_by_epoch.append(model.word_weights)
    return weights_by_epoch[np.argmin(losses)]


def newton_step(model: ReweightedLSA, pull: float) -> np.ndarray:
    """Return the change in each word's log weight: a damped, clipped Newton step.

    The objective is the summed log loss + pull * |log w'|^2 / 2, with the SVD and the classifier
    fixed. Gradient and curvature grow alike with the number of documents, so their ratio does not.
    """
    M, coef = model.M, model.coef
    p = sigmoid(M @ coef + model.intercept)
    gradient = np.sum(coef * (M.T @ (p - model.targets)), axis=1)
    gradient += pull * np.log(model.word_weights)
    curvature = np.sum(coef**2 * (M.power(2).T @ (p * (1 - p))), axis=1) + pull
    return np.clip(-RATE * gradient / curvature, -MAX_STEP, MAX_STEP)
