from math import nan
from pathlib import Path

import pytest

from termwise.reporting.claims import MAIN, Claim, Finding
from termwise.reporting.sentences import comparison, gap_in_words, with_flips
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Estimate, Mean
from termwise.statistics.verdicts import above


@pytest.mark.parametrize(
    ("gap", "words"),
    [
        (Estimate(-1.07, -2.07, -0.04), "1.1 points below"),
        (Estimate(12.4, 8, 16), "12 points above"),
        (Estimate(0.03, 0.01, 0.05), "less than 0.1 points above"),
        (Estimate(0.5, -0.1, 1.1), "not clearly better or worse than"),
        (Estimate(5, nan, nan), "not clearly better or worse than"),
    ],
)
def test_a_gap_has_a_direction_only_if_its_interval_shows_one(gap, words):
    assert gap_in_words(gap) == words


def test_a_failed_fit_gives_no_sentence():
    with pytest.raises(NoResults):
        gap_in_words(Estimate(nan, nan, nan))


def test_the_datasets_that_a_lead_depends_on_are_named():
    lead_without = {(): 2, ("CR",): 0.1, ("MR",): 2, ("SUBJ",): 0}

    def test(view):
        mean = Mean(lead_without[view.left_out], 0.04, 100)
        return Finding(nan, False, mean.estimate(), above(mean))

    pools = {task: [task] for task in ("CR", "MR", "SUBJ")}
    claim = Claim("M1", MAIN, "", "A leads.", "", nan, "", (), test, pools)
    summary = Summary(Path("nowhere"), {"config": {}, "data": {"SUBJ": {"stand_in": "a copy"}}})
    condition = "If CR or the stand-in SUBJ is left out"
    assert comparison("A is {} B.", "A", claim, summary) == (
        f"A is 2.0 points above B. {condition}, the difference is not clear."
    )
    assert with_flips("Yes.", claim, summary) == f"Yes. {condition}, that verdict changes."
