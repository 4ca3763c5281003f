"""A bootstrap of test documents, for one model's score."""

import numpy as np

from termwise.statistics.intervals import ALPHA, Estimate
from termwise.statistics.metrics import metrics


def metric_interval(truth: np.ndarray, predicted: np.ndarray, metric: str) -> Estimate:
    """Return the score with its 95% interval, from resamples of the test documents.

    Both arrays hold a class index for each text, or are texts × labels masks.
    """
    # Texts with the same prediction and truth are alike, so a resample only needs their counts.
    outcomes, counts = np.unique(np.stack([predicted, truth], axis=1), axis=0, return_counts=True)

    def score(outcome_counts: np.ndarray) -> float:
        return metrics(outcomes[:, 0], outcomes[:, 1], outcome_counts)[metric]

    random = np.random.default_rng(0)
    shares = counts / len(truth)
    # Sets of labels make many distinct outcomes, and each resample dear.
    resamples = 4000 if truth.ndim == 1 else 1000
    scores = [score(random.multinomial(len(truth), shares)) for _ in range(resamples)]
    low, high = np.quantile(scores, [ALPHA / 2, 1 - ALPHA / 2])
    return Estimate(score(counts), float(low), float(high))
