"""The report: one HTML page that needs no other file and no network."""

import base64
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import yaml

from termwise.core.files import write_text
from termwise.reporting.claims import (
    MAIN,
    OUR_CLAIM,
    OURS,
    REMARK,
    VERDICTS,
    Judgement,
    judge,
)
from termwise.reporting.comparison import fit_command
from termwise.reporting.data_section import warnings_of
from termwise.reporting.outputs import Written
from termwise.reporting.section import Opening, Section
from termwise.reporting.summary import NoResults, Summary
from termwise.reporting.table_formats import text_rows
from termwise.reporting.templates import rendered
from termwise.reporting.verdicts import FAIR, FOREST, figures_of, name_of_test, without_rows
from termwise.reporting.verification import Verification

# These have places of their own.
_LEADING_FIGURES = (FOREST, "published")
_HEADINGS = {
    MAIN: "Main claims",
    OUR_CLAIM: "Our claims",
    REMARK: "Remarks in passing",
    OURS: "Our own questions, on which the source claims nothing",
}


def write_page(
    summary: Summary,
    sections: Sequence[Section],
    written: Mapping[str, Written],
    commands: Mapping[str, str],
    costs: Mapping[str, str],
    verification: Verification | None,
) -> None:
    """Write report.html. The mappings go by the names of the tables and figures."""
    items = {
        name: {"name": name, "command": commands[name], "cost": costs.get(name)}
        | _content(item, summary.folder / "figures" / f"{name}.svg")
        for name, item in written.items()
        if item.has_results
    }
    judgements = [judge(claim, summary) for section in sections for claim in section.claims]
    opening = next((section.opening for section in sections if section.opening), None)
    test = name_of_test(judgements)
    winner = None
    with suppress(NoResults):
        winner = fit_command(summary)
    page = rendered(
        "page.html.jinja",
        figures_of=partial(figures_of, test=test),
        without_rows=partial(without_rows, test=test),
        has_original=test == FAIR,
        tally=tally,
        study=summary.study,
        settings=yaml.safe_dump(
            summary.provenance["config"], sort_keys=False, default_flow_style=None
        ),
        has_stand_ins=bool(summary.stand_ins()),
        provenance=summary.provenance,
        opening=opening,
        findings=findings_of(opening, summary) if opening else [],
        groups=_by_heading(judgements),
        warnings=warnings_of(summary),
        sections=[
            (
                section,
                [
                    name
                    for name in (*section.tables, *section.figures)
                    if name not in _LEADING_FIGURES
                ],
            )
            for section in sections
        ],
        items=items,
        verification=verification,
        winner=winner,
        forest=items.get(FOREST),
    )
    write_text(summary.folder / "report.html", page)


def _by_heading(judgements: Sequence[Judgement]) -> dict[str, list[Judgement]]:
    """Return the judgements under the headings that they stand below, in the page's order."""
    groups: dict[str, list[Judgement]] = {heading: [] for heading in _HEADINGS.values()}
    for judgement in judgements:
        claim = judgement.claim
        groups[_HEADINGS[OUR_CLAIM if claim.source == OUR_CLAIM else claim.kind]].append(judgement)
    return groups


def _content(item: Written, picture: Path) -> dict[str, object]:
    """Return what the template shows of a table or a figure: its words, and its rows or picture."""
    words = {"title": item.title, "note": item.note}
    if item.table:
        return {**words, "rows": text_rows(item.table.cells)}
    return {**words, "svg": base64.b64encode(picture.read_bytes()).decode(), "inches": item.inches}


def findings_of(opening: Opening, summary: Summary) -> list[str]:
    """Return those of the opening's findings for which the run has the results."""
    sentences = []
    for finding in opening.findings:
        with suppress(NoResults):
            sentences.append(finding(summary))
    return sentences


def tally(judgements: Sequence[Judgement]) -> str:
    """Return how many claims have each verdict, and which ones could not have failed."""
    counts = Counter(judgement.verdict for judgement in judgements)
    words = [f"{verdict}: {counts[verdict]}" for verdict in VERDICTS if counts[verdict]]
    if cannot_fail := [
        judgement.claim.id for judgement in judgements if not judgement.claim.can_fail
    ]:
        words.append(f"no result could have contradicted {', '.join(cannot_fail)}")
    return "; ".join(words)
