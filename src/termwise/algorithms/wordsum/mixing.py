"""How much each view counts, learned from its margins on rows that it was not fitted on."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize
from scipy.special import expit

# On little data, a view is pulled to this weight, in units of its margins' spread.
_USUAL_WEIGHT = 0.5
_PULL = 10.0
# What the mix may be multiplied by. Beforehand, each is taken to be as likely as any other.
_CAUTIONS = np.linspace(0.025, 1.975, 40)
_ROWS_WITHOUT_CAUTION = 1000


@dataclass(frozen=True, eq=False)
class Goal:
    """The probabilities that some rows should get. If `exclusive`, each row's add up to 1."""

    targets: np.ndarray  # rows × classes
    weights: np.ndarray  # how much each row counts
    exclusive: bool
    usual: np.ndarray  # the margins of a text about which nothing is known

    def loss(self, margins: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the log loss of margins, rows × classes, and its slope in each of them."""
        if self.exclusive:
            margins = margins - margins.max(axis=1, keepdims=True)
            shares = np.exp(margins)
            totals = shares.sum(axis=1)
            shares /= totals[:, None]
            losses = np.log(totals)
        else:
            shares = expit(margins)
            losses = (margins.clip(0) + np.log1p(np.exp(-abs(margins)))).sum(axis=1)
        losses -= np.einsum("ij,ij->i", self.targets, margins)
        shares -= self.targets
        shares *= self.weights[:, None]
        return float(losses.astype(float) @ self.weights), shares


def learn_mix(margins: np.ndarray, goal: Goal) -> tuple[np.ndarray, np.ndarray]:
    """Return a positive weight for each view, and an intercept for each class.

    `margins` is views × rows × classes, of unit spread. The result minimizes the log loss, which
    also makes the mix give calibrated probabilities.
    """
    views, rows, classes = margins.shape
    usual = np.append(np.full(views, _USUAL_WEIGHT), goal.usual)
    pull = np.append(np.full(views, _PULL), np.ones(classes))
    # In these units the loss is about as curved in every direction, so a few steps settle it.
    units = (pull + np.append(np.full(views, rows), goal.weights @ goal.targets / 2)) ** -0.5
    flat = margins.reshape(views, -1)

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the penalized loss, and its slope, for the weights and intercepts in `units`."""
        guess = (scaled * units).astype(margins.dtype)
        away = scaled * units - usual
        total, errors = goal.loss((guess[:views] @ flat).reshape(rows, classes) + guess[views:])
        slope = np.append(flat @ errors.ravel(), errors.sum(axis=0, dtype=float))
        return total + pull @ away**2 / 2, (slope + pull * away) * units

    # A few rows can speak against every view by chance, and a model of zeros is no use to anyone.
    least = np.append(np.full(views, _USUAL_WEIGHT * _PULL / (_PULL + rows)), [-np.inf] * classes)
    options = {"bounds": optimize.Bounds(least / units), "options": {"ftol": 1e-6}}
    best = units * optimize.minimize(loss, usual / units, jac=True, method="L-BFGS-B", **options).x
    return best[:views], best[views:]


def caution(mixed: np.ndarray, goal: Goal) -> float:
    """Return a factor of at most 1 for the distance of the `mixed` margins from the usual ones.

    It is the posterior mean given these rows. On little data `learn_mix` is pulled towards taking
    each view to work, whether or not it does.
    """
    if len(mixed) > _ROWS_WITHOUT_CAUTION:
        return 1.0
    distance = mixed - goal.usual
    losses = np.array([goal.loss(goal.usual + factor * distance)[0] for factor in _CAUTIONS])
    return min(1.0, float(np.average(_CAUTIONS, weights=np.exp(losses.min() - losses))))
