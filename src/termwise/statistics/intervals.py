"""Paired estimates with their intervals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

ALPHA = 0.05


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def scaled(self, factor: float) -> "Estimate":
        low, high = sorted((self.low * factor, self.high * factor))
        return Estimate(self.value * factor, low, high)

    def text(self, digits: int = 2, sign: str = "+") -> str:
        value, low, high = (f"{x:{sign}.{digits}f}" for x in (self.value, self.low, self.high))
        if np.isnan(self.value):
            return "failed"
        return value if np.isnan(self.low) else f"{value} [{low}, {high}]"


def resampled_mean(values: ArrayLike, test_to_train: float, comparisons: int = 1) -> Estimate:
    """The mean of one value per random split, such as a paired difference.

    Splits overlap, so the variance gets the correction of Nadeau and Bengio (2003), which needs
    the ratio of test to training size. The interval holds at 95% jointly for a family of
    `comparisons` (Bonferroni). One split gives no interval.
    """
    sample = np.asarray(values, dtype=float)
    mean, count = float(sample.mean()), len(sample)
    if count < 2:
        return Estimate(mean, np.nan, np.nan)
    error = np.sqrt(sample.var(ddof=1) * (1 / count + test_to_train))
    margin = float(special.stdtrit(count - 1, 1 - ALPHA / (2 * comparisons)) * error)
    return Estimate(mean, mean - margin, mean + margin)
