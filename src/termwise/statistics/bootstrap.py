"""A paired bootstrap of test documents, within each dataset."""

from collections.abc import Callable, Sequence

import numpy as np

from termwise.statistics.intervals import ALPHA, Estimate
from termwise.statistics.metrics import metrics

_RESAMPLES = 10_000


def paired_bootstrap(
    datasets: Sequence[np.ndarray], statistic: Callable[..., np.ndarray], comparisons: int = 1
) -> Estimate:
    """Each dataset is a documents × methods array, and all count equally.

    `statistic` takes each method's mean over the datasets as one argument, and works elementwise.
    The percentile interval holds at 95% jointly for a family of `comparisons` (Bonferroni).
    """
    random = np.random.default_rng(0)
    resampled = []
    for values in datasets:
        # Few rows are distinct, so drawing their counts is far cheaper than drawing documents.
        rows, counts = np.unique(values, axis=0, return_counts=True)
        drawn = random.multinomial(len(values), counts / len(values), _RESAMPLES)
        resampled.append(drawn @ rows / len(values))
    observed = np.mean([values.mean(axis=0) for values in datasets], axis=0)
    tail = ALPHA / (2 * comparisons)
    low, high = np.quantile(statistic(*np.mean(resampled, axis=0).T), [tail, 1 - tail])
    return Estimate(float(statistic(*observed)), float(low), float(high))


def paired_difference(
    truth: np.ndarray, first: np.ndarray, second: np.ndarray, metric: str, comparisons: int = 1
) -> Estimate:
    """Of two methods' answers on one test set."""

    def difference(rows: np.ndarray, weights: np.ndarray) -> float:
        ours, theirs = (metrics(rows[:, at], rows[:, 0], weights)[metric] for at in (1, 2))
        return ours - theirs

    return _over_rows(np.stack([truth, first, second], axis=1), difference, comparisons)


def metric_interval(truth: np.ndarray, predicted: np.ndarray, metric: str) -> Estimate:
    answers = np.stack([predicted, truth], axis=1)
    return _over_rows(answers, lambda rows, n: metrics(rows[:, 0], rows[:, 1], n)[metric])


def _over_rows(
    answers: np.ndarray, statistic: Callable[[np.ndarray, np.ndarray], float], comparisons: int = 1
) -> Estimate:
    """`statistic` takes the distinct rows, and how often each occurs."""
    rows, counts = np.unique(answers, axis=0, return_counts=True)
    random, shares, tail = (
        np.random.default_rng(0),
        counts / len(answers),
        ALPHA / (2 * comparisons),
    )
    # Sets of labels make many distinct rows, and each resample dear.
    resamples = 4000 if answers.ndim == 2 else 1000
    drawn = [statistic(rows, random.multinomial(len(answers), shares)) for _ in range(resamples)]
    low, high = np.quantile(drawn, [tail, 1 - tail])
    return Estimate(statistic(rows, counts), float(low), float(high))
