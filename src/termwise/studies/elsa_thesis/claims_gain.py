"""E1 to E5: does eLSA gain over LSA?"""

from typing import Any

import pandas as pd

from termwise.reporting.claims import GAIN_RULE, Claim, Finding, above, all_of, gain
from termwise.reporting.linear.selection import chosen, mean_by, pooled, pooled_by
from termwise.reporting.summary import Summary, select
from termwise.statistics.intervals import Estimate
from termwise.studies.elsa_thesis.scores import by_seed, grid_gain, tuned_gain

_RATES = (0.001, 0.01, 0.1, 0.3, 1.0)


def _beats_lsa(summary: Summary) -> Finding:
    original = grid_gain(summary).mean(skipna=False)
    over_lsa, over_bow = (pooled(tuned_gain(summary, over), 2) for over in ("lsa", "bow"))
    detail = (
        f"At C = 1 on the same splits: {pooled(tuned_gain(summary, C=1)).text()}. "
        f"Against BOW with tuned C: {over_bow.text()}; "
        f"that eLSA beats BOW is {gain(over_bow).value} by the same rule."
    )
    return Finding(original, original > 0, over_lsa, gain(over_lsa), detail)


def _largest_gain(summary: Summary) -> Finding:
    cell: dict[str, Any] = {"task": "MR", "scheme": "tfidf"}
    original = grid_gain(summary, dim=200, **cell).mean(skipna=False)
    fair = pooled(tuned_gain(summary, **cell))
    elsa, lsa = (chosen(summary, experiment="worst-cell", method=m) for m in ("elsa", "lsa"))
    detail = (
        f"The published worst cell, -4 on CR with tfrf at k = 300: {pooled(elsa - lsa).text()}."
    )
    return Finding(original, original > 4, fair, above(fair, 4), detail)


def _everywhere(original: pd.Series, fair: dict[str, Estimate], level: str) -> Finding:
    smallest = mean_by(original, level).min(skipna=False)
    weakest = min(fair.values(), key=lambda estimate: estimate.value)
    detail = "; ".join(f"{name} {estimate.text()}" for name, estimate in fair.items()) + "."
    return Finding(smallest, smallest > 0, weakest, all_of(*map(gain, fair.values())), detail)


def _every_scheme(summary: Summary) -> Finding:
    return _everywhere(grid_gain(summary), pooled_by(tuned_gain(summary), "scheme"), "scheme")


def _every_task(summary: Summary) -> Finding:
    original, fair = (
        gains.drop("TREC-ABBR", level="task", errors="ignore")
        for gains in (grid_gain(summary), tuned_gain(summary))
    )
    return _everywhere(original, pooled_by(fair, "task"), "task")


def rate_scores(summary: Summary) -> dict[float, pd.Series]:
    return {rate: chosen(summary, experiment="rates", learning_rate=rate) for rate in _RATES}


def equal_progress(summary: Summary) -> Estimate:
    """Rate 0.1 after 3 epochs minus rate 0.01 after 30."""
    curves = summary.rows("curves", experiment="rates")
    fast, slow = (
        by_seed(
            select(curves, learning_rate=rate, epoch=epoch), ["task", "scheme"], "test_accuracy"
        )
        for rate, epoch in ((0.1, 3), (0.01, 30))
    )
    return pooled(100 * (fast - slow))


def _best_rate(summary: Summary) -> Finding:
    gains = {rate: grid_gain(summary, rate).mean(skipna=False) for rate in _RATES[:3]}
    original = gains[0.1] - max(gains[0.01], gains[0.001])
    scores = rate_scores(summary)
    leads = {r: pooled(scores[0.1] - scores[r], len(_RATES) - 1) for r in _RATES if r != 0.1}
    smallest = min(leads.values(), key=lambda estimate: estimate.value)
    detail = (
        "; ".join(f"over {rate:g}: {lead.text()}" for rate, lead in leads.items())
        + ". Over the rate that validation data picks: "
        + f"{pooled(scores[0.1] - chosen(summary, experiment='rates')).text()}. "
        + f"At equal rate × epochs, over 0.01: {equal_progress(summary).text()}."
    )
    outcome = all_of(*(above(lead) for lead in leads.values()))
    return Finding(original, original > 0, smallest, outcome, "Lead of 0.1 " + detail)


CLAIMS = (
    Claim(
        "E1",
        "eLSA consistently beats LSA.",
        "Mean gain over LSA, in points",
        1.11,
        f"All tasks and six schemes, with C tuned for both. {GAIN_RULE}",
        ("main_question", "controls", "gain_by_task", "4.12", "4.13"),
        _beats_lsa,
    ),
    Claim(
        "E2",
        "Gains reach 7 points.",
        "Gain on MR with tfidf at k = 200, in points",
        6.7,
        "The published cell is the best of 210, so a gain above 4 is enough. With C tuned for "
        "both, an interval above 4 supports and one below 4 contradicts.",
        ("gain_by_task", "4.12"),
        _largest_gain,
    ),
    Claim(
        "E3",
        "Every scheme can be improved.",
        "Smallest mean gain of a scheme, in points",
        0.52,
        f"E1's test must support each of the six schemes; one contradiction decides. {GAIN_RULE}",
        ("main_question", "4.12", "4.13"),
        _every_scheme,
    ),
    Claim(
        "E4",
        "Every task improves, except ABBR.",
        "Smallest mean gain of the other nine tasks, in points",
        0.85,
        f"E1's test must support each of the nine tasks; one contradiction decides. {GAIN_RULE}",
        ("main_question", "gain_by_task"),
        _every_task,
    ),
    Claim(
        "E5",
        "The learning rate 0.1 is best.",
        "Lead of 0.1 over the best other rate, in points",
        0.65,
        "Against 0.001, 0.01, 0.3 and 1. Four intervals above 0 support; one below 0 contradicts.",
        ("rates", "B.15", "B.17"),
        _best_rate,
    ),
)
