"""The tables and the forest plot of a study's verdicts."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import isnan, nan
from textwrap import fill
from typing import Any

import pandas as pd

from termwise.reporting.claims import MAIN, OURS, Claim, Judgement, judge, verdict
from termwise.reporting.reads import union
from termwise.reporting.section import Opening, Output, Plot, Section, Table
from termwise.reporting.style import COLOURS, GREY, log_scale, new_figure
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Estimate

FOREST, FAIR = "main_claims", "fair test"

_MARKS: dict[str, dict[str, Any]] = {
    "published": {"marker": "x", "color": COLOURS[1], "ms": 6, "mew": 1.6},
    "original protocol": {"marker": "o", "color": "black", "mfc": "white", "ms": 5.5},
    FAIR: {"marker": "o", "color": COLOURS[0], "ms": 5.5},
}
_LETTERS_PER_LINE = 66


def verdict_section(claims: Sequence[Claim], opening: Opening | None) -> Section:
    """Without an `opening` to sum them up, the verdicts are printed after a run."""
    reads = union(claim.reads for claim in claims)
    tables = {"verdicts": Output(partial(verdicts, claims), reads)}
    if any(claim.pools for claim in claims):
        tables["without_each"] = Output(partial(without_each, claims), reads)
    plotted = [claim for claim in claims if claim.plotted] or claims
    figure = Output(partial(forest, plotted), union(claim.reads for claim in plotted))
    headline = None if opening else "verdicts"
    return Section(
        "Verdicts as tables", tables, {FOREST: figure}, claims, headline, opening=opening
    )


def name_of_test(judged: Iterable[Judgement]) -> str:
    """Return what to call our figure: the fair test only beside a source's own protocol."""
    has_original = any(one.finding and not isnan(one.finding.original) for one in judged)
    return FAIR if has_original else "measured"


def figures_of(judged: Judgement, test: str = FAIR) -> dict[str, str]:
    """Return the published and the original figure and that of our `test`, to one precision."""
    claim, finding = judged.claim, judged.finding
    original = finding.original if finding else nan
    return {
        "published": claim.text(Estimate(claim.published, nan, nan)),
        "original protocol": claim.text(Estimate(original, nan, nan)),
        test: claim.text(finding.fair if finding else Estimate(nan, nan, nan)),
    }


def without_rows(judged: Judgement, test: str = FAIR) -> list[dict[str, str]]:
    return [
        {
            "without": name,
            test: judged.claim.text(finding.fair),
            "verdict": verdict(judged.claim, finding) + " (flips)" * (name in judged.flips),
        }
        for name, finding in judged.without.items()
    ]


def verdicts(claims: Sequence[Claim], summary: Summary) -> Table:
    judged = [judge(claim, summary) for claim in claims]
    cells = pd.DataFrame(
        {"id": one.claim.id, "kind": one.claim.kind, "claim": one.claim.claim}
        | figures_of(one)
        | {"verdict": one.verdict, "can fail": "yes" if one.claim.can_fail else "no"}
        for one in judged
    )
    unused = [name for name in ("published", "original protocol") if set(cells[name]) == {"–"}]
    unused += ["kind"] if set(cells["kind"]) == {MAIN} else []
    unused += ["can fail"] if all(claim.can_fail for claim in claims) else []
    is_in_points = all(claim.unit == "points" for claim in claims)
    note = "In points." if is_in_points else "Each claim has its own unit, which claims.csv names."
    note += " Intervals are 95%. Where a claim has several parts, the verdict rests on all of them."
    shown = cells.drop(columns=unused).rename(columns={FAIR: name_of_test(judged)})
    return Table("Verdicts", shown, note, cells.drop(columns="claim"))


def without_each(claims: Sequence[Claim], summary: Summary) -> Table:
    judged, rows, data = [judge(claim, summary) for claim in claims], [], []
    for one in judged:
        rows += [{"id": one.claim.id, **row} for row in without_rows(one, name_of_test(judged))]
        data += [
            {"id": one.claim.id, "without": name, **vars(finding.fair)}
            | {"verdict": verdict(one.claim, finding), "flips": name in one.flips}
            for name, finding in one.without.items()
        ]
    if not rows:
        raise NoResults
    note = "Every verdict that pools datasets, decided again by its rule without some of them."
    return Table("What each verdict rests on", pd.DataFrame(rows), note, pd.DataFrame(data))


def forest(claims: Sequence[Claim], summary: Summary) -> Plot:
    """A strip for each claim. Those with the same unit stand together, and share their scale."""
    judged = [judge(claim, summary) for claim in claims]
    units = dict.fromkeys(claim.unit for claim in claims)
    groups = [[one for one in judged if one.claim.unit == unit] for unit in units]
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
            [name_of_test(judged) if name == FAIR else name for name in names],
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
    marks = " (flips)" * bool(judged.flips) + " (could not fail)" * (not claim.can_fail)
    whose = "Our question: " * (claim.kind == OURS)
    title = f"{claim.id} {whose}{claim.claim} {judged.verdict.upper()}{marks}"
    axes.set_title(fill(title, _LETTERS_PER_LINE), loc="left", fontsize=8.5, pad=2)
