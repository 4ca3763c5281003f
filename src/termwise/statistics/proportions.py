"""Intervals and tests for error rates on one test set."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from termwise.statistics.intervals import ALPHA, Estimate, sample_mean

_Z = 1.96


def agresti_coull(count: float, total: float) -> Estimate:
    """The share `count / total` with its 95% interval."""
    padded = total + _Z**2
    centre = (count + _Z**2 / 2) / padded
    margin = _Z * np.sqrt(centre * (1 - centre) / padded)
    return Estimate(count / total, max(centre - margin, 0.0), min(centre + margin, 1.0))


def exact_bounds(count: ArrayLike, total: ArrayLike, tail: float = ALPHA / 2) -> tuple[Any, Any]:
    """Clopper and Pearson's bounds on a share. Each is wrong with a chance of at most `tail`."""
    hits, misses = np.asarray(count, float), np.subtract(total, count, dtype=float)
    low = np.where(hits > 0, special.betaincinv(hits.clip(1), misses + 1, tail), 0)
    return low, np.where(misses > 0, special.betaincinv(hits + 1, misses.clip(1), 1 - tail), 1)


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


def over_splits(
    points: ArrayLike,
    test_size: float,
    test_to_train: float,
    comparisons: int = 1,
    difference: bool = False,
) -> Estimate:
    """The mean of a percentage, or of a paired `difference` of two, that each split measures.

    Splits can agree by chance, so their spread counts as at least that of `test_size` documents.
    Under three show no spread: a percentage then has one test part's interval, a difference none.
    """
    values = np.asarray(points, float)
    mean, least = sample_mean(values, test_to_train), -100 * difference
    share, unknown = mean.value / 100, Estimate(mean.value, np.nan, np.nan)
    if np.isnan(share) or (difference and len(values) < 3):
        return unknown
    alone = None if difference else agresti_coull(share * test_size, test_size).scaled(100)
    if alone and len(values) < 3:
        return alone
    # Two methods differ on at least the documents that make their difference, and on one more.
    padded = (share * test_size + 2) / (test_size + 4)
    each = abs(share) + 1 / test_size - share**2 if difference else padded * (1 - padded)
    # However many splits there are, they draw on the same documents.
    floor = 1e4 * each / test_size / min(len(values), 1 + 1 / test_to_train)
    found = replace(mean, variance=max(mean.variance, floor)).estimate(comparisons)
    low, high = max(found.low, least), min(found.high, 100)
    return unknown if (low, high) == (least, 100) else Estimate(mean.value, low, high)
