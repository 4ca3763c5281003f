"""A paired bootstrap of test documents, within each dataset."""

from collections.abc import Callable, Sequence

import numpy as np

from termwise.statistics.intervals import ALPHA, Estimate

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
