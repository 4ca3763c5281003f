"""Answering only where a model is sure enough."""

import numpy as np

from termwise.statistics.proportions import exact_bounds

# The chance that a threshold's precision is taken for higher than it is.
_RISK = 0.05


def threshold_for(precision: float, confidence: np.ndarray, right: np.ndarray) -> float | None:
    """The lowest confidence from which on the answers reach `precision`, with a safety margin."""
    thresholds, answered, correct = by_threshold(confidence, right)
    is_enough = exact_bounds(correct, answered, _RISK)[0] >= precision
    return float(thresholds[is_enough][-1]) if is_enough.any() else None


def assured_precision(confidence: np.ndarray, right: np.ndarray) -> float:
    """The most that `threshold_for` can be asked for."""
    _, answered, correct = by_threshold(confidence, right)
    return float(exact_bounds(correct, answered, _RISK)[0].max(initial=0))


def by_threshold(confidence: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return each confidence above 0, falling; how many rows reach it; and how many are right."""
    right = right[confidence > 0]
    lowered, places = np.unique(-confidence[confidence > 0], return_inverse=True)
    return -lowered, np.bincount(places).cumsum(), np.bincount(places, right).cumsum()
