"""Answering only where a model is sure enough.

`confidence` holds a model's probability for each of its answers, and `right` whether it was right.
"""

import numpy as np

from termwise.statistics.proportions import exact_bounds

# The chance that a threshold's precision is taken for higher than it is.
_RISK = 0.05


def threshold_for(precision: float, confidence: np.ndarray, right: np.ndarray) -> float | None:
    """Return the lowest confidence from which on the answers reach `precision`, or None.

    For safety, it is the lower confidence bound of their precision that must reach it.
    """
    thresholds, answered, correct = by_threshold(confidence, right)
    lower_bounds, _ = exact_bounds(correct, answered, _RISK)
    is_enough = lower_bounds >= precision
    return float(thresholds[is_enough][-1]) if is_enough.any() else None


def assured_precision(confidence: np.ndarray, right: np.ndarray) -> float:
    """Return the highest precision for which `threshold_for` finds a threshold."""
    _, answered, correct = by_threshold(confidence, right)
    lower_bounds, _ = exact_bounds(correct, answered, _RISK)
    return float(lower_bounds.max(initial=0))


def by_threshold(confidence: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return each confidence above 0, falling; how many rows reach it; and how many are right."""
    right = right[confidence > 0]
    negated, ranks = np.unique(-confidence[confidence > 0], return_inverse=True)
    return -negated, np.bincount(ranks).cumsum(), np.bincount(ranks, right).cumsum()
