"""E1 to E5 and E20: what does eLSA gain?"""

from typing import Any

import numpy as np
import pandas as pd

from termwise.reporting.claims import (
    GAIN_RULE,
    MAIN,
    OURS,
    REMARK,
    Claim,
    Finding,
    least,
    listing,
    unclear,
)
from termwise.reporting.linear.selection import chosen, mean_by, means, pooled, pooled_by
from termwise.reporting.summary import Summary, select
from termwise.statistics.intervals import Mean
from termwise.statistics.verdicts import Evidence, above, every, some
from termwise.studies.elsa_thesis.scores import (
    ALL_DATA,
    DIMS,
    FEW_DATA,
    by_seed,
    grid,
    grid_gain,
    thesis,
    tuned_gain,
    tuned_lead,
)

_TRIED_RATES, _HIGHER_RATES = (0.001, 0.01), (0.3, 1.0)
_LARGE_GAIN = 4


def _beats_lsa(summary: Summary) -> Finding:
    original, gains = grid_gain(summary).mean(skipna=False), tuned_gain(summary)
    cells = means(gains)
    detail = (
        f"eLSA leads in {(cells > 0).sum()} of the {len(cells)} pairs of a task and a scheme. "
        f"At C = 1 on the same splits it gains {pooled(tuned_gain(summary, C=1)).text()}."
    )
    return Finding(original, original > 0, pooled(gains).estimate(), above(pooled(gains)), detail)


def _largest_gain(summary: Summary) -> Finding:
    cell: dict[str, Any] = {"task": "MR", "scheme": "tfidf"}
    original = grid_gain(summary, dim=200, **cell).mean(skipna=False)
    fair = pooled(tuned_gain(summary, **cell))
    elsa, lsa = (chosen(summary, experiment="worst-cell", method=m) for m in ("elsa", "lsa"))
    detail = (
        "The thesis also reports a loss of 4 points, on CR with tfrf at 300 dimensions. "
        f"There we measure {pooled(elsa - lsa).text()}."
    )
    evidence = above(fair, _LARGE_GAIN)
    return Finding(original, original > _LARGE_GAIN, fair.estimate(), evidence, detail)


def _every_scheme(summary: Summary) -> Finding:
    original, gains = mean_by(grid_gain(summary), "scheme").min(skipna=False), tuned_gain(summary)
    fair = pooled_by(gains, "scheme")
    somewhere = (
        some(*map(above, pooled_by(own, "task").values())) for _, own in gains.groupby("scheme")
    )
    evidence = Evidence(every(*map(above, fair.values())).supports, every(*somewhere).contradicts)
    return Finding(original, original > 0, least(fair), evidence, f"{listing(fair)}.")


def _every_task(summary: Summary) -> Finding:
    original = mean_by(grid_gain(summary), "task").drop("TREC-ABBR").min(skipna=False)
    fair = pooled_by(tuned_gain(summary), "task")
    exception = fair.pop("TREC-ABBR")
    detail = f"{unclear(fair)}{listing(fair)}. TREC-ABBR itself: {exception.text()}."
    return Finding(original, original > 0, least(fair), every(*map(above, fair.values())), detail)


def rate_scores(summary: Summary) -> dict[float, pd.Series]:
    rates = (*_TRIED_RATES, 0.1, *_HIGHER_RATES)
    return {rate: chosen(summary, experiment="rates", learning_rate=rate) for rate in rates}


def equal_progress(summary: Summary) -> Mean:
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
    gains = {rate: grid_gain(summary, rate).mean(skipna=False) for rate in (*_TRIED_RATES, 0.1)}
    original, scores = gains.pop(0.1) - max(gains.values()), rate_scores(summary)
    tried, higher = (
        {f"over {rate:g}": pooled(scores[0.1] - scores[rate]) for rate in rates}
        for rates in (_TRIED_RATES, _HIGHER_RATES)
    )
    detail = (
        f"The lead of 0.1 {listing(tried)}. Over rates that the thesis did not try: "
        f"{listing(higher)}. Over 0.01 at equal rate × epochs: {equal_progress(summary).text()}."
    )
    return Finding(original, original > 0, least(tried), every(*map(above, tried.values())), detail)


def over_bow(summary: Summary) -> dict[int, Mean]:
    return {dim: pooled(tuned_lead(summary, "elsa", "bow", dim)) for dim in DIMS}


def _beats_bow(summary: Summary) -> Finding:
    bow, fair = grid(summary, "bow").mean(skipna=False), over_bow(summary)
    original = {
        dim: grid(summary, "elsa", learning_rate=0.1, dim=dim).mean(skipna=False) - bow
        for dim in DIMS
    }
    best = max(fair, key=lambda dim: fair[dim].value)
    detail = (
        f"With C tuned, by dimensions: {listing({f'at {dim}': fair[dim] for dim in DIMS})}. "
        f"Under the original protocol: {', '.join(f'{gap:+.2f}' for gap in original.values())}."
    )
    evidence = some(*map(above, fair.values()))
    return Finding(max(original.values()), False, fair[best].estimate(), evidence, detail)


CLAIMS = (
    Claim(
        "E1",
        MAIN,
        thesis("4.3.2; Conclusion"),
        "eLSA is consistently above LSA, in most experiments.",
        "Mean gain in accuracy over LSA",
        1.11,
        f"All tasks and six schemes at 200 dimensions, with C tuned for both. {GAIN_RULE}",
        ("main_question", "controls", "gain_by_task", "4.12", "4.13"),
        _beats_lsa,
        ALL_DATA,
    ),
    Claim(
        "E2",
        MAIN,
        thesis("4.5; Conclusion"),
        "eLSA's gains reach 7 points.",
        "Gain over LSA on MR with tfidf at 200 dimensions",
        6.7,
        f"The published gain is the best of 210, so one above {_LARGE_GAIN} is enough. With C "
        "tuned for both, an interval above that supports, and one below contradicts.",
        ("gain_by_task", "4.12"),
        _largest_gain,
        null=_LARGE_GAIN,
    ),
    Claim(
        "E3",
        MAIN,
        thesis("4.3.2; 4.5"),
        "Each weighting scheme can be improved, though not on every dataset.",
        "Smallest mean gain of a scheme",
        0.52,
        "With C tuned, intervals above 0 for all six schemes support. A scheme that loses on "
        "every task contradicts.",
        ("main_question", "4.12", "4.13"),
        _every_scheme,
        ALL_DATA,
    ),
    Claim(
        "E4",
        REMARK,
        thesis("4.3.2"),
        "Every task other than TREC-ABBR improves.",
        "Smallest mean gain of the other nine tasks",
        0.85,
        "With C tuned, intervals above 0 for all nine support, and one below 0 contradicts.",
        ("main_question", "gain_by_task"),
        _every_task,
    ),
    Claim(
        "E5",
        REMARK,
        thesis("4.3.2"),
        "The learning rate 0.1 is the best of the three tried.",
        "Lead of 0.1 over the better of 0.01 and 0.001",
        0.65,
        "On CR, MR and TREC-DESC, two intervals above 0 support, and one below 0 contradicts.",
        ("rates", "B.15", "B.17"),
        _best_rate,
        FEW_DATA,
    ),
    Claim(
        "E20",
        OURS,
        OURS,
        "Does eLSA beat a plain bag of words, at 200, 300 or 400 dimensions?",
        "eLSA minus BOW, at the best of these for eLSA",
        np.nan,
        "All tasks. At 200 dimensions, six schemes with C tuned for both; at 300 and 400, four "
        "schemes, each with the C chosen at 200. One interval above 0 means yes, and "
        "three below 0 mean no.",
        ("dimensions", "main_question", "gain_by_task"),
        _beats_bow,
        ALL_DATA,
    ),
)
