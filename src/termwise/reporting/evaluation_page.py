"""An evaluation as one HTML page that needs no other file."""

import base64
import io
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from termwise.reporting.evaluation import Evaluation, summary_of, tables_of
from termwise.reporting.evaluation_changes import change_tables
from termwise.reporting.style import COLOURS, GREY, NARROW_INCHES, new_figure, plot_style
from termwise.reporting.table_formats import text_rows
from termwise.reporting.templates import rendered

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def evaluation_page(evaluation: Evaluation, title: str, notes: Sequence[str]) -> str:
    """Return the page's HTML. The `notes` are warnings from reading the data."""
    drawings = {"calibration": _calibration, "coverage": _coverage}
    with plot_style():
        pictures = {name: draw(evaluation) for name, draw in drawings.items() if evaluation[name]}
    changes = change_tables(evaluation["against"]) if "against" in evaluation else {}
    tables = changes | tables_of(evaluation)
    return rendered(
        "evaluation.html.jinja",
        title=title,
        notes=notes,
        sentences=summary_of(evaluation),
        confusions=evaluation["confusions"],
        changes=list(changes),
        tables={name: (table, text_rows(table.cells)) for name, table in tables.items()},
        pictures=pictures,
        inches=NARROW_INCHES,
    )


def _calibration(evaluation: Evaluation) -> str:
    """Return the picture of how often the model is right against how sure it is."""
    figure, axes = _accuracy_against(evaluation["calibration"]["bins"], "confidence")
    axes.axline((100, 100), slope=1, color=GREY, linewidth=0.8, label="as often right as sure")
    axes.set(xlabel="how sure it is, %", ylabel="how often it is right, %")
    axes.legend(loc="lower right")
    return _svg(figure)


def _coverage(evaluation: Evaluation) -> str:
    """Return the picture of how often the model is right against how many rows it answers."""
    figure, axes = _accuracy_against(
        [row for row in evaluation["coverage"] if row["rows"]], "coverage"
    )
    axes.set(xlabel="rows answered, %", ylabel="right among those, %")
    return _svg(figure)


def _accuracy_against(rows: Sequence[dict[str, Any]], key: str) -> tuple["Figure", "Axes"]:
    """Return a plot of the rows' accuracies and their intervals against their share under `key`."""
    figure, (axes,) = new_figure(height=2.8)
    places = [100 * row[key] for row in rows]
    lows = [100 * row["accuracy_interval"][0] for row in rows]
    highs = [100 * row["accuracy_interval"][1] for row in rows]
    axes.vlines(places, lows, highs, color=COLOURS[0], alpha=0.5)
    axes.plot(places, [100 * row["accuracy"] for row in rows], "o-", ms=4, lw=1)
    return figure, axes


def _svg(figure: "Figure") -> str:
    """Return the figure as SVG in base 64."""
    drawing = io.BytesIO()
    figure.savefig(drawing, format="svg", metadata={"Date": None})
    return base64.b64encode(drawing.getvalue()).decode()
