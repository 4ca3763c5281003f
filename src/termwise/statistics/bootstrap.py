"""A bootstrap of test documents, for one model's score."""

from collections.abc import Callable

import numpy as np

from termwise.statistics.intervals import ALPHA, Estimate
from termwise.statistics.metrics import metrics


def metric_interval(truth: np.ndarray, predicted: np.ndarray, metric: str) -> Estimate:
    answers = np.stack([predicted, truth], axis=1)
    return _over_rows(answers, lambda rows, n: metrics(rows[:, 0], rows[:, 1], n)[metric])


def _over_rows(
    answers: np.ndarray, statistic: Callable[[np.ndarray, np.ndarray], float]
) -> Estimate:
    """`statistic` takes the distinct rows, and how often each occurs."""
    rows, counts = np.unique(answers, axis=0, return_counts=True)
    random, shares = np.random.default_rng(0), counts / len(answers)
    # Sets of labels make many distinct rows, and each resample dear.
    resamples = 4000 if answers.ndim == 2 else 1000
    drawn = [statistic(rows, random.multinomial(len(answers), shares)) for _ in range(resamples)]
    low, high = np.quantile(drawn, [ALPHA / 2, 1 - ALPHA / 2])
    return Estimate(statistic(rows, counts), float(low), float(high))
