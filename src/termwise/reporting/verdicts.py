"""The tables and the forest plot of a study's verdicts."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from math import isnan, nan
from textwrap import fill
from typing import Any

import pandas as pd

from termwise.reporting.claims import OURS, Claim, Judgement, judge, verdict
from termwise.reporting.reads import union
from termwise.reporting.section import Opening, Output, Plot, Section, Table
from termwise.reporting.style import COLOURS, GREY, log_scale, new_figure
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Estimate

FOREST = "main_claims"

_MARKS: dict[str, dict[str, Any]] = {
    "published": {"marker": "x", "color": COLOURS[1], "ms": 6, "mew": 1.6},
    "original protocol": {"marker": "o", "color": "black", "mfc": "white", "ms": 5.5},
    "fair test": {"marker": "o", "color": COLOURS[0], "ms": 5.5},
}
_LETTERS_PER_LINE = 66


def verdict_section(claims: Sequence[Claim], opening: Opening, plotted: Sequence[str]) -> Section:
    by_id = {claim.id: claim for claim in claims}
    main = [by_id[name] for name in plotted]
    reads = union(claim.reads for claim in claims)
    return Section(
        "Verdicts as tables",
        {
            "verdicts": Output(partial(verdicts, claims), reads),
            "without_each": Output(partial(without_each, claims), reads),
        },
        {FOREST: Output(partial(forest, main), union(claim.reads for claim in main))},
        sorted(claims, key=lambda claim: int(claim.id[1:])),
        opening=opening,
    )


def figures_of(judged: Judgement) -> dict[str, str]:
    """The published, original and fair figure, all to the same precision."""
    claim, found = judged.claim, judged.finding
    points = (claim.published, found.original if found else nan)
    fair = found.fair if found else Estimate(nan, nan, nan)
    texts = [*(claim.text(Estimate(value, nan, nan)) for value in points), claim.text(fair)]
    return dict(zip(_MARKS, texts, strict=True))


def without_rows(judged: Judgement) -> list[dict[str, str]]:
    return [
        {
            "without": name,
            "fair test": judged.claim.text(found.fair),
            "verdict": verdict(judged.claim, found) + " (flips)" * (name in judged.flips),
        }
        for name, found in judged.without.items()
    ]


def _in_order(claims: Sequence[Claim], summary: Summary) -> list[Judgement]:
    return [judge(claim, summary) for claim in sorted(claims, key=lambda c: int(c.id[1:]))]


def verdicts(claims: Sequence[Claim], summary: Summary) -> Table:
    rows = [
        {"id": own.claim.id, "kind": own.claim.kind, **figures_of(own), "verdict": own.verdict}
        for own in _in_order(claims, summary)
    ]
    note = "Each claim has its own quantity, which claims.csv names. Intervals are 95%."
    return Table("Verdicts", pd.DataFrame(rows), note)


def without_each(claims: Sequence[Claim], summary: Summary) -> Table:
    rows, data = [], []
    for own in _in_order(claims, summary):
        rows += [{"id": own.claim.id, **row} for row in without_rows(own)]
        data += [
            {"id": own.claim.id, "without": name, **vars(found.fair)}
            | {"verdict": verdict(own.claim, found), "flips": name in own.flips}
            for name, found in own.without.items()
        ]
    if not rows:
        raise NoResults
    note = "Every verdict that pools datasets, decided again by its rule without some of them."
    return Table("What each verdict rests on", pd.DataFrame(rows), note, pd.DataFrame(data))


def forest(claims: Sequence[Claim], summary: Summary) -> Plot:
    """A strip for each claim. Neighbours with the same unit share their scale."""
    judged = [judge(claim, summary) for claim in claims]
    groups = [list(own) for _, own in groupby(judged, lambda one: one.claim.unit)]
    figure, panels = new_figure(len(judged), height=0.45 + 0.58 * len(judged) + 0.36 * len(groups))
    strips = iter(panels)
    for group in groups:
        own = [next(strips) for _ in group]
        for axes, one in zip(own, group, strict=True):
            if axes is not own[0]:
                axes.sharex(own[0])
            _strip(axes, one)
            axes.tick_params(labelbottom=axes is own[-1], bottom=axes is own[-1])
        if group[0].claim.is_ratio:
            log_scale(own[-1], "x")
        own[-1].set_xlabel(group[0].claim.unit, labelpad=1)
    drawn = {line.get_label(): line for axes in panels for line in axes.lines}
    if names := [name for name in _MARKS if name in drawn]:
        figure.legend(
            [drawn[name] for name in names],
            names,
            loc="outside upper center",
            ncols=3,
            handletextpad=0.1,
        )
    note = (
        "Bars are 95% intervals. The grey line is the value that a claim's rule holds its interval "
        "against; some rules ask for more. A verdict flips if leaving out a dataset changes it."
    )
    return Plot("The main claims at a glance", figure, note)


def _strip(axes: Any, judged: Judgement) -> None:
    claim, found = judged.claim, judged.finding
    values = [claim.published, *((found.original, found.fair.value) if found else ())]
    for height, value, name in zip((0.55, 0, -0.55), values, _MARKS, strict=False):
        if not isnan(value):
            axes.plot(value, height, ls="none", clip_on=False, label=name, **_MARKS[name])
    if found:
        axes.hlines(-0.55, found.fair.low, found.fair.high, color=COLOURS[0], linewidth=1.8)
    axes.axvline(claim.null, color=GREY, linewidth=0.8, zorder=0)
    axes.set(ylim=(-1.1, 1.1), yticks=[], facecolor="0.96")
    axes.spines[:].set_visible(False)
    flips = " (flips)" if judged.flips else ""
    whose = "Our question: " * (claim.kind == OURS)
    title = f"{claim.id} {whose}{claim.claim} {judged.verdict.upper()}{flips}"
    axes.set_title(fill(title, _LETTERS_PER_LINE), loc="left", fontsize=8.5, pad=2)
