"""Intervals and tests for error rates on one test set."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from termwise.statistics.intervals import Estimate

_Z = 1.96


def agresti_coull(count: int, total: int) -> Estimate:
    """The share `count / total` with its 95% interval."""
    padded = total + _Z**2
    centre = (count + _Z**2 / 2) / padded
    margin = _Z * np.sqrt(centre * (1 - centre) / padded)
    return Estimate(count / total, max(centre - margin, 0.0), min(centre + margin, 1.0))


def mcnemar(first_wrong: ArrayLike, second_wrong: ArrayLike) -> float:
    """The exact two-sided p-value for two classifiers on the same documents."""
    first, second = np.asarray(first_wrong, bool), np.asarray(second_wrong, bool)
    only_first, only_second = int(np.sum(first & ~second)), int(np.sum(second & ~first))
    tail = special.bdtr(min(only_first, only_second), only_first + only_second, 0.5)
    return min(2 * float(tail), 1.0)


def paper_t_test(first: float, second: float, total: int) -> float:
    """The soft cosine paper's one-sided p-value for two error rates.

    It divides the variance by `total` twice, so it is invalid. It is here for comparison only.
    """
    if first == second:
        return 0.5
    variance = (first * (1 - first) + second * (1 - second)) / total**2
    if variance == 0:
        return 0.0
    return float(special.stdtr(2 * total - 2, -abs(first - second) / np.sqrt(variance)))


def benjamini_hochberg(p_values: ArrayLike) -> np.ndarray:
    # Importing scipy.stats would slow down every start of the workflow.
    from scipy.stats import false_discovery_control

    return false_discovery_control(p_values, method="bh")
