"""The report: one HTML page that needs no other file and no network."""

import base64
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import yaml

from termwise.core.files import write_text
from termwise.experiments.frames import read_frame
from termwise.reporting.data_section import warnings_of
from termwise.reporting.outputs import CAPTIONS, build_table
from termwise.reporting.section import Section
from termwise.reporting.summary import Summary
from termwise.reporting.table_formats import text_rows


def write_report(summary: Summary, outline: Sequence[Section]) -> None:
    """Needs the figures and the claims to be written."""
    figures = _figures(summary.folder)
    sections = [_section(section, summary, figures) for section in outline]
    items = [item for section in sections for item in section["tables"] + section["figures"]]
    titles = {item["name"]: item["title"] for item in (*items, *figures.values())}
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["figure"] = _number
    page = environment.get_template("page.html.jinja").render(
        config=summary.config,
        settings=yaml.safe_dump(summary.config, sort_keys=False, default_flow_style=None),
        provenance=summary.provenance,
        claims=read_frame(summary.folder / "claims.csv").fillna("").to_dict("records"),
        warnings=warnings_of(summary),
        published=figures.get("published"),
        sections=sections,
        titles=titles,
    )
    write_text(summary.folder / "report.html", page)


def _figures(folder: Path) -> dict[str, dict[str, str]]:
    figures = json.loads((folder / CAPTIONS).read_bytes())
    for name, figure in figures.items():
        drawing = (folder / "figures" / f"{name}.svg").read_bytes()
        figure |= {"name": name, "svg": base64.b64encode(drawing).decode()}
    return figures


def _section(section: Section, summary: Summary, figures: dict[str, Any]) -> dict[str, Any]:
    tables = []
    for name, build in section.tables.items():
        table = build_table(name, build, summary)
        rows = text_rows(table.cells)
        tables.append({"name": name, "title": table.title, "note": table.note, "rows": rows})
    return {
        "title": section.title,
        "introduction": section.introduction,
        "tables": tables,
        "figures": [figures[name] for name in section.figures if name != "published"],
    }


def _number(value: float | str) -> str:
    if isinstance(value, str):
        return "–"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
