"""An evaluation as one HTML page that needs no other file."""

import base64
import io
from collections.abc import Sequence
from typing import Any

from termwise.reporting.evaluation import Evaluation, summary_of, tables_of
from termwise.reporting.evaluation_changes import change_tables
from termwise.reporting.style import COLOURS, GREY, NARROW_INCHES, new_figure, plot_style
from termwise.reporting.table_formats import text_rows
from termwise.reporting.templates import rendered


def evaluation_page(found: Evaluation, title: str, notes: Sequence[str]) -> str:
    drawings = {"calibration": _calibration, "coverage": _coverage}
    with plot_style():
        pictures = {name: draw(found) for name, draw in drawings.items() if found[name]}
    changes = change_tables(found["against"]) if "against" in found else {}
    tables = changes | tables_of(found)
    return rendered(
        "evaluation.html.jinja",
        title=title,
        notes=notes,
        sentences=summary_of(found),
        confusions=found["confusions"],
        changes=list(changes),
        tables={name: (table, text_rows(table.cells)) for name, table in tables.items()},
        pictures=pictures,
        inches=NARROW_INCHES,
    )


def _calibration(found: Evaluation) -> str:
    figure, axes = _accuracy_against(found["calibration"]["bins"], "confidence")
    axes.axline((100, 100), slope=1, color=GREY, linewidth=0.8, label="as often right as sure")
    axes.set(xlabel="how sure it is, %", ylabel="how often it is right, %")
    axes.legend(loc="lower right")
    return _svg(figure)


def _coverage(found: Evaluation) -> str:
    figure, axes = _accuracy_against([own for own in found["coverage"] if own["rows"]], "coverage")
    axes.set(xlabel="rows answered, %", ylabel="right among those, %")
    return _svg(figure)


def _accuracy_against(rows: Sequence[dict[str, Any]], name: str) -> tuple[Any, Any]:
    figure, (axes,) = new_figure(height=2.8)
    places = [100 * own[name] for own in rows]
    low, high = ([100 * own["accuracy_interval"][side] for own in rows] for side in (0, 1))
    axes.vlines(places, low, high, color=COLOURS[0], alpha=0.5)
    axes.plot(places, [100 * own["accuracy"] for own in rows], "o-", ms=4, lw=1)
    return figure, axes


def _svg(figure: Any) -> str:
    figure.savefig(drawing := io.BytesIO(), format="svg", metadata={"Date": None})
    return base64.b64encode(drawing.getvalue()).decode()
