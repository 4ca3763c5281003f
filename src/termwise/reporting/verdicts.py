"""The tables and the forest plot of a study's verdicts."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import isnan, nan
from textwrap import fill
from typing import TYPE_CHECKING, Any

import pandas as pd

from termwise.reporting.claims import MAIN, OURS, Claim, Judgement, judge, verdict
from termwise.reporting.reads import union
from termwise.reporting.section import Opening, Output, Plot, Section, Table
from termwise.reporting.style import COLOURS, GREY, log_scale, new_figure
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes


FOREST, FAIR = "main_claims", "fair test"

_MARKS: dict[str, dict[str, Any]] = {
    "published": {"marker": "x", "color": COLOURS[1], "ms": 6, "mew": 1.6},
    "original protocol": {"marker": "o", "color": "black", "mfc": "white", "ms": 5.5},
    FAIR: {"marker": "o", "color": COLOURS[0], "ms": 5.5},
}
_LETTERS_PER_LINE = 66


def verdict_section(claims: Sequence[Claim], opening: Opening | None) -> Section:
    """Return the section with the verdicts' tables and their figure.

    Without an `opening` to sum them up, the verdicts are printed after a run.
    """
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


def name_of_test(judgements: Iterable[Judgement]) -> str:
    """Return what to call our figure: the fair test only beside a source's own protocol."""
    has_original = any(
        judgement.finding and not isnan(judgement.finding.original) for judgement in judgements
    )
    return FAIR if has_original else "measured"


def figures_of(judgement: Judgement, test: str = FAIR) -> dict[str, str]:
    """Return the published and the original figure and that of our `test`, to one precision."""
    claim, finding = judgement.claim, judgement.finding
    original = finding.original if finding else nan
    return {
        "published": claim.text(Estimate(claim.published, nan, nan)),
        "original protocol": claim.text(Estimate(original, nan, nan)),
        test: claim.text(finding.fair if finding else Estimate(nan, nan, nan)),
    }


def without_rows(judgement: Judgement, test: str = FAIR) -> list[dict[str, str]]:
    """Return a row for each dataset that can be left out, with the figure and the verdict then."""
    rows = []
    for name, finding in judgement.without.items():
        verdict_then = verdict(judgement.claim, finding)
        if name in judgement.flips:
            verdict_then += " (flips)"
        figure = judgement.claim.text(finding.fair)
        rows.append({"without": name, test: figure, "verdict": verdict_then})
    return rows


def verdicts(claims: Sequence[Claim], summary: Summary) -> Table:
    """Return the table of each claim's figures and verdict, without columns that say nothing."""
    judgements = [judge(claim, summary) for claim in claims]
    cells = pd.DataFrame(
        {
            "id": claim.id,
            "kind": claim.kind,
            "claim": claim.claim,
            **figures_of(judgement),
            "verdict": judgement.verdict,
            "can fail": "yes" if claim.can_fail else "no",
        }
        for claim, judgement in zip(claims, judgements, strict=True)
    )
    unused = [name for name in ("published", "original protocol") if set(cells[name]) == {"–"}]
    if set(cells["kind"]) == {MAIN}:
        unused.append("kind")
    if all(claim.can_fail for claim in claims):
        unused.append("can fail")
    is_in_points = all(claim.unit == "points" for claim in claims)
    note = "In points." if is_in_points else "Each claim has its own unit, which claims.csv names."
    note += " Intervals are 95%. Where a claim has several parts, the verdict rests on all of them."
    shown = cells.drop(columns=unused).rename(columns={FAIR: name_of_test(judgements)})
    return Table("Verdicts", shown, note, cells.drop(columns="claim"))


def without_each(claims: Sequence[Claim], summary: Summary) -> Table:
    """Return the table of each verdict as it would be without each of its datasets."""
    judgements = [judge(claim, summary) for claim in claims]
    test = name_of_test(judgements)
    rows = []
    records = []
    for claim, judgement in zip(claims, judgements, strict=True):
        rows += [{"id": claim.id, **row} for row in without_rows(judgement, test)]
        records += [
            {
                "id": claim.id,
                "without": name,
                **vars(finding.fair),
                "verdict": verdict(claim, finding),
                "flips": name in judgement.flips,
            }
            for name, finding in judgement.without.items()
        ]
    if not rows:
        raise NoResults
    note = "Every verdict that pools datasets, decided again by its rule without some of them."
    return Table("What each verdict rests on", pd.DataFrame(rows), note, pd.DataFrame(records))


def forest(claims: Sequence[Claim], summary: Summary) -> Plot:
    """Return a figure with a strip for each claim. Claims with the same unit share a scale."""
    judgements = [judge(claim, summary) for claim in claims]
    units = dict.fromkeys(claim.unit for claim in claims)
    groups = [
        [judgement for judgement in judgements if judgement.claim.unit == unit] for unit in units
    ]
    figure, panels = new_figure(
        len(judgements), height=0.45 + 0.58 * len(judgements) + 0.36 * len(groups)
    )
    unused_panels = iter(panels)
    for group in groups:
        group_panels = [next(unused_panels) for _ in group]
        for axes, judgement in zip(group_panels, group, strict=True):
            if axes is not group_panels[0]:
                axes.sharex(group_panels[0])
            _strip(axes, judgement)
            axes.tick_params(labelbottom=axes is group_panels[-1], bottom=axes is group_panels[-1])
        if group[0].claim.is_ratio:
            log_scale(group_panels[-1], "x")
        group_panels[-1].set_xlabel(group[0].claim.unit, labelpad=1)
    drawn = {line.get_label(): line for axes in panels for line in axes.lines}
    if names := [name for name in _MARKS if name in drawn]:
        figure.legend(
            [drawn[name] for name in names],
            [name_of_test(judgements) if name == FAIR else name for name in names],
            loc="outside upper center",
            ncols=3,
            handletextpad=0.1,
        )
    note = (
        "Bars are 95% intervals. The grey line is the value that a claim's rule holds its interval "
        "against; some rules ask for more. A verdict flips if leaving out a dataset changes it."
    )
    return Plot("The main claims at a glance", figure, note)


def _strip(axes: "Axes", judgement: Judgement) -> None:
    """Draw one claim's published, original and fair figures, with its verdict as the title."""
    claim, finding = judgement.claim, judgement.finding
    values = [claim.published]
    if finding:
        values += [finding.original, finding.fair.value]
    for height, value, name in zip((0.55, 0, -0.55), values, _MARKS, strict=False):
        if not isnan(value):
            axes.plot(value, height, ls="none", clip_on=False, label=name, **_MARKS[name])
    if finding:
        axes.hlines(-0.55, finding.fair.low, finding.fair.high, color=COLOURS[0], linewidth=1.8)
    axes.axvline(claim.null, color=GREY, linewidth=0.8, zorder=0)
    axes.set(ylim=(-1.1, 1.1), yticks=[], facecolor="0.96")
    axes.spines[:].set_visible(False)
    statement = f"Our question: {claim.claim}" if claim.kind == OURS else claim.claim
    title = f"{claim.id} {statement} {judgement.verdict.upper()}"
    if judgement.flips:
        title += " (flips)"
    if not claim.can_fail:
        title += " (could not fail)"
    axes.set_title(fill(title, _LETTERS_PER_LINE), loc="left", fontsize=8.5, pad=2)
