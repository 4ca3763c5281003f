"""The report: one HTML page that needs no other file and no network."""

import base64
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import yaml

from termwise.core.files import write_text
from termwise.reporting.claims import KINDS, VERDICTS, Judgement, judge
from termwise.reporting.comparison import fit_command
from termwise.reporting.data_section import warnings_of
from termwise.reporting.section import Opening, Plot, Section, Table
from termwise.reporting.summary import NoResults, Summary
from termwise.reporting.table_formats import text_rows
from termwise.reporting.templates import rendered
from termwise.reporting.verdicts import FAIR, FOREST, figures_of, name_of_test, without_rows

TARGET = "TARGET"
# These have places of their own.
_LEADING_FIGURES = (FOREST, "published")


def write_page(
    summary: Summary,
    sections: Sequence[Section],
    tables: Mapping[str, Table],
    plots: Mapping[str, Plot],
    command: str,
) -> None:
    """`tables` and `plots` are those that have results. The plots' files must be written."""

    def item(name: str, own: Table | Plot, file: str) -> dict[str, Any]:
        target = f"results/{summary.config['study']}/{file}"
        shown = {"name": name, "title": own.title, "note": own.note}
        shown["command"] = command.replace(TARGET, target, 1)
        if isinstance(own, Table):
            return shown | {"rows": text_rows(own.cells)}
        drawing = base64.b64encode((summary.folder / file).read_bytes()).decode()
        return shown | {"svg": drawing, "inches": own.figure.get_figwidth()}

    items = {name: item(name, table, f"tables/{name}.csv") for name, table in tables.items()}
    items |= {name: item(name, plot, f"figures/{name}.svg") for name, plot in plots.items()}
    judged = [judge(claim, summary) for section in sections for claim in section.claims]
    opening = next((section.opening for section in sections if section.opening), None)
    test, winner = name_of_test(judged), None
    with suppress(NoResults):
        winner = fit_command(summary)
    page = rendered(
        "page.html.jinja",
        figures_of=partial(figures_of, test=test),
        without_rows=partial(without_rows, test=test),
        has_original=test == FAIR,
        tally=tally,
        config=summary.config,
        settings=yaml.safe_dump(summary.config, sort_keys=False, default_flow_style=None),
        provenance=summary.provenance,
        opening=opening,
        findings=findings_of(opening, summary) if opening else [],
        groups={kind: [own for own in judged if own.claim.kind == kind] for kind in KINDS},
        warnings=warnings_of(summary),
        sections=[
            (own, [name for name in (*own.tables, *own.figures) if name not in _LEADING_FIGURES])
            for own in sections
        ],
        items=items,
        winner=winner,
        forest=items.get(FOREST),
    )
    write_text(summary.folder / "report.html", page)


def findings_of(opening: Opening, summary: Summary) -> list[str]:
    sentences = []
    for finding in opening.findings:
        with suppress(NoResults):
            sentences.append(finding(summary))
    return sentences


def tally(judged: Sequence[Judgement]) -> str:
    counts = Counter(own.verdict for own in judged)
    return "; ".join(f"{verdict}: {counts[verdict]}" for verdict in VERDICTS if counts[verdict])
