import numpy as np
import pytest
from scipy import stats

from termwise.reporting.claims import Finding, Outcome, all_of, below, gain, no_difference, verdict
from termwise.statistics.intervals import Estimate, sample_mean

YES, NO, UNKNOWN = Outcome.SUPPORTED, Outcome.CONTRADICTED, Outcome.UNDECIDED


def test_without_overlap_the_interval_is_students():
    values = np.random.default_rng(0).normal(size=10)
    estimate = sample_mean(values).estimate(5)
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.99)
    assert (estimate.low, estimate.high) == pytest.approx(expected)


def test_overlap_widens_ten_splits_by_half():
    plain, corrected = (sample_mean(np.arange(10) - 4.5, ratio).estimate() for ratio in (0, 1 / 8))
    assert corrected.high / plain.high == pytest.approx(1.5)


def test_one_split_has_no_interval_and_a_failure_no_mean():
    assert sample_mean([2.0], 0.1).estimate().text() == "+2.00"
    assert sample_mean([2.0, np.nan], 0.1).estimate().text() == "failed"


@pytest.mark.parametrize(
    ("low", "high", "gains", "equal"),
    [
        (1.2, 3, YES, NO),
        (0.1, 0.9, YES, YES),
        (-0.5, 0.5, NO, YES),
        (-0.5, 1.5, UNKNOWN, UNKNOWN),
        (-3, -0.1, NO, UNKNOWN),
        (np.nan, np.nan, UNKNOWN, UNKNOWN),
    ],
)
def test_rules(low, high, gains, equal):
    estimate = Estimate((low + high) / 2, low, high)
    assert (gain(estimate), no_difference(estimate)) == (gains, equal)


def test_rules_combine():
    assert [below(Estimate(2, 1, 3), limit) for limit in (4, 2, 0)] == [YES, UNKNOWN, NO]
    assert [all_of(YES, YES), all_of(YES, UNKNOWN), all_of(UNKNOWN, NO)] == [YES, UNKNOWN, NO]


@pytest.mark.parametrize(
    ("originally", "outcome", "expected"),
    [
        (False, YES, "holds"),
        (True, NO, "holds only under the original protocol"),
        (False, NO, "fails"),
        (True, UNKNOWN, "inconclusive"),
    ],
)
def test_verdicts(originally, outcome, expected):
    assert verdict(Finding(0, originally, Estimate(0, 0, 0), outcome)) == expected
