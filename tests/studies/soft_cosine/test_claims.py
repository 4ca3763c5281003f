import pytest

from termwise.reporting.claims import judge
from termwise.statistics.intervals import Estimate
from termwise.studies.soft_cosine.claims_classification import main_answer
from termwise.studies.soft_cosine.outline import paper_section

ONLY_ORIGINALLY = "holds only under the original protocol"


def judged(summary, name):
    (claim,) = (claim for claim in paper_section(summary.config).claims if claim.id == name)
    return judge(claim, summary)


@pytest.mark.parametrize(
    ("name", "original", "fair"),
    [
        ("S1", 75, 100 * 2 / 3),
        ("S2", 20, 20),
        ("S3", 4e6, 1e5),
        ("S4", 1, 1e-9),
        ("S5", float("nan"), 1),
        ("S6", 20, 20),
        ("S7", 4, 4),
        ("S8", 0, 0),
        ("S9", 30, 20),
        ("S10", 2, 2),
    ],
)
def test_planted_effects_are_measured_and_hold(summary, name, original, fair):
    row = judged(summary, name)
    assert (row["original"], row["fair"]) == pytest.approx((original, fair), nan_ok=True)
    assert row["verdict"] == "holds"


@pytest.mark.parametrize(
    ("changes", "verdicts"),
    [
        (
            {"errors": {"scm_powered": 11, "wmd_tfidf": 8, "identity": 10}, "wmd_seconds": 100},
            {"S1": ONLY_ORIGINALLY, "S2": ONLY_ORIGINALLY, "S3": ONLY_ORIGINALLY}
            | {"S6": "fails", "S9": ONLY_ORIGINALLY},
        ),
        # Similarities help here, but supply only 2 of the 30 points.
        ({"errors": {"identity": 12, "wmd_quant": 25}}, {"S6": "fails", "S7": "fails"}),
        (
            {"factor_error": 0.1, "sparse_slope": 2, "one_bit_analogies": 25, "idf_gain": -0.01},
            {"S4": "fails", "S5": "fails", "S8": "fails", "S10": ONLY_ORIGINALLY},
        ),
        ({"errors": {"scm_shuffled": 10}}, {"S6": ONLY_ORIGINALLY}),
        ({"without": "AMAZON"}, {"S1": "inconclusive", "S3": "inconclusive", "S6": "inconclusive"}),
    ],
)
def test_contrary_evidence_changes_the_verdict(made_up, changes, verdicts):
    summary = made_up(**changes)
    assert {name: judged(summary, name)["verdict"] for name in verdicts} == verdicts


@pytest.mark.parametrize(
    ("low", "high", "answer"),
    [
        (0.5, 2, "yes"),
        (0.1, 0.9, "yes, by less than a point"),
        (-0.5, 0.5, "no, they are within a point"),
        (-2, -0.1, "no, it is worse"),
        (-0.5, 1.5, "undecided"),
    ],
)
def test_the_main_answer_follows_its_interval(low, high, answer):
    assert main_answer(Estimate((low + high) / 2, low, high)) == answer
