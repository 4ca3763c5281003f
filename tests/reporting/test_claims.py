import numpy as np
import pytest
from scipy import stats

from termwise.reporting.claims import MAIN, OURS, Claim, Finding, verdict
from termwise.statistics.intervals import Estimate, sample_mean
from termwise.statistics.verdicts import exactly, support_only

YES, NO, UNKNOWN = exactly(True), exactly(False), support_only(exactly(False))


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


def claim_of(kind, **more):
    return Claim("X1", kind, "here", "A claim.", "A gain", 1, "A rule.", (), None, **more)


@pytest.mark.parametrize(
    ("kind", "originally", "evidence", "expected"),
    [
        (MAIN, False, YES, "holds"),
        (MAIN, True, NO, "holds only under the original protocol"),
        (MAIN, False, NO, "fails"),
        (MAIN, True, UNKNOWN, "inconclusive"),
        (OURS, False, YES, "yes"),
        (OURS, False, NO, "no"),
        (OURS, True, NO, "no"),
    ],
)
def test_verdicts(kind, originally, evidence, expected):
    assert verdict(claim_of(kind), Finding(0, originally, Estimate(0, 0, 0), evidence)) == expected


def test_a_quantity_has_one_precision():
    assert claim_of(MAIN).text(Estimate(0.344, -0.0906, 0.778)) == "+0.34 [-0.09, +0.78]"
    speed = claim_of(MAIN, unit="times", digits=0)
    assert speed.text(Estimate(45752.2, 220.4, 1e6)) == "45,752 [220, 1,000,000]"
