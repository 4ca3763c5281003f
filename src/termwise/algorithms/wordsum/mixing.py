"""How much each view counts, learned from its margins on rows that it was not fitted on."""

from collections.abc import Iterator

import numpy as np
from scipy import optimize
from scipy.special import log_softmax

from termwise.datasets.splits import deal
from termwise.statistics.metrics import soft_targets

_FOLDS = 5
# A handful of weights is learned well from this many rows, so large data needs fewer folds.
_ENOUGH_ROWS = 5000
# On little data, a view is pulled to this weight, in units of its margins' spread.
_USUAL_WEIGHT = 0.5
_PULL = 10.0


def held_out_folds(labels: np.ndarray, originals: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    """Stratified masks of rows. Copies of a text stay together, and no class is held out whole."""
    fold_of = deal(np.unique(originals), labels, _FOLDS, np.random.default_rng(seed))
    sizes, done = np.bincount(labels), 0
    for fold in range(_FOLDS):
        held = fold_of[originals] == fold
        emptied = np.bincount(labels[held], minlength=len(sizes)) == sizes
        held &= ~np.isin(originals, originals[emptied[labels]])
        if held.any() and done < _ENOUGH_ROWS:
            done += held.sum()
            yield held


def learn_mix(
    margins: np.ndarray, labels: np.ndarray, log_prior: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Positive weights and class intercepts, for rows × classes × views of unit spread.

    They minimize the log loss, which also makes the softmax of the mix a calibrated probability.
    """
    views = margins.shape[2]
    usual = np.append(np.full(views, _USUAL_WEIGHT), log_prior)
    pull = np.append(np.full(views, _PULL), np.ones(len(log_prior)))
    targets = soft_targets(labels, len(log_prior))

    def loss(guess: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(margins @ guess[:views] + guess[views:], axis=1)
        errors = np.exp(logs) - targets
        slope = np.append(np.tensordot(errors, margins, 2), errors.sum(axis=0))
        away = guess - usual
        return pull @ away**2 / 2 - np.vdot(targets, logs), slope + pull * away

    # A few rows can speak against every view by chance, and a model of zeros is no use to anyone.
    least = _USUAL_WEIGHT * _PULL / (_PULL + len(labels))
    bounds = [(least, None)] * views + [(None, None)] * len(log_prior)
    best = optimize.minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=bounds).x
    return best[:views], best[views:]
