"""The paper's charts about error and speed, with the published numbers beside ours."""

from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from termwise.reporting.neighbors.figures import error_panels
from termwise.reporting.neighbors.tables import sample_note, stand_in_note
from termwise.reporting.section import Plot
from termwise.reporting.style import COLOURS, GREY, MARKERS, log_scale, new_figure
from termwise.reporting.summary import NoResults, Summary
from termwise.studies.soft_cosine.control_tables import MAIN_NOTE, MAIN_QUESTION, main_gains
from termwise.studies.soft_cosine.measurements import SCALING_LABELS, SPEED_LABELS, slopes
from termwise.studies.soft_cosine.paper_methods import PAPER_METHODS
from termwise.studies.soft_cosine.tables import (
    SPEED_NOTE,
    errors_beside_published,
    relative_errors,
    speeds_beside_published,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


_OUR_MARK: dict[str, Any] = {
    "marker": "o",
    "color": COLOURS[0],
    "linestyle": "none",
    "markersize": 4,
    "label": "ours",
}
_PUBLISHED_MARK: dict[str, Any] = _OUR_MARK | {
    "marker": "x",
    "color": COLOURS[1],
    "markersize": 6,
    "label": "published",
}


def against_published(summary: Summary) -> Plot:
    """Return the scatter plot of our test errors against the published ones."""
    data = errors_beside_published(summary).dropna(subset="published_pct")
    if data.empty:
        raise NoResults
    figure, (axes,) = new_figure(height=5.8)
    top = 1.05 * data[["error_pct", "published_pct"]].to_numpy().max()
    axes.plot([0, top], [0, top], color=GREY, linewidth=0.8)
    colours = dict(zip(data["task"].unique(), COLOURS, strict=False))
    markers = dict(zip(PAPER_METHODS, MARKERS, strict=True))
    for row in data.itertuples():
        marker, colour = markers[row.method], colours[row.task]
        axes.plot(row.published_pct, row.error_pct, marker=marker, color=colour, alpha=0.85)
    for task, colour in colours.items():
        name = f"{task} (stand-in)" if task in summary.stand_ins() else task
        axes.plot([], [], linewidth=6, color=colour, label=name)
    for method, marker in markers.items():
        axes.plot([], [], marker, color=GREY, label=summary.label(method))
    axes.set(xlabel="published test error, %", ylabel="our test error, %", aspect="equal")
    axes.set(xlim=(0, top), ylim=(0, top))
    figure.legend(loc="outside lower center", ncols=2)
    note = "Seven methods on each dataset. On the line, the two agree." + stand_in_note(summary)
    return Plot("Our test errors against the published ones", figure, note)


def test_error(summary: Summary) -> Plot:
    """Return the figure of each method's test error by task, ours and the published."""
    data = errors_beside_published(summary)
    figure, panels = error_panels(summary, data)
    for task, axes in panels.items():
        published_errors = data.loc[data["task"] == task, "published_pct"]
        axes.plot([], [], **_OUR_MARK)
        axes.plot(published_errors, np.arange(len(published_errors)), **_PUBLISHED_MARK)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    note = "With 95% Agresti-Coull intervals." + sample_note(data).replace("* On", "WMD is on")
    return Plot("Test error", figure, note + stand_in_note(summary))


def _rows(labels: list[str], inches: float = 0.24) -> tuple["Figure", "Axes", np.ndarray]:
    """Return a figure with a row so many `inches` high per label, its axes and the rows' places."""
    figure, (axes,) = new_figure(height=1 + inches * len(labels))
    places = np.arange(len(labels))
    axes.set_yticks(places, labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.grid(axis="y", color="0.92")
    return figure, axes, places


def _intervals(axes: "Axes", data: pd.DataFrame, column: str) -> None:
    """Draw each row's value in `column` as a dot, on a bar from its `low` to its `high`."""
    places = np.arange(len(data))
    axes.hlines(places, data["low"], data["high"], color=COLOURS[0])
    axes.plot(data[column], places, **_OUR_MARK)


def relative_error(summary: Summary) -> Plot:
    """Return the figure of each method's mean error in percent of BoW's."""
    data = relative_errors(summary)
    figure, axes, places = _rows([summary.label(name) for name in data["method"]])
    _intervals(axes, data, "pct_of_bow")
    axes.plot(data["published"], places, **_PUBLISHED_MARK)
    axes.set(xlabel="mean error, % of BoW's", xlim=(0, None))
    figure.legend(loc="outside upper center", ncols=2)
    note = "With 95% paired intervals." + stand_in_note(summary)
    return Plot("Error relative to BoW", figure, note)


def speed(summary: Summary) -> Plot:
    """Return the figure of each method's pairs of documents per second."""
    from matplotlib.ticker import LogLocator

    data = speeds_beside_published(summary)
    figure, axes, places = _rows([fill(SPEED_LABELS[name], 20) for name in data["method"]], 0.34)
    axes.plot(data["ours"], places, **_OUR_MARK)
    axes.plot(data["published"], places, **_PUBLISHED_MARK)
    log_scale(axes, "x")
    # Closer ticks leave no room for such long numbers.
    axes.xaxis.set_major_locator(LogLocator(base=1000))
    axes.set_xticks([], minor=True)
    axes.set_xlabel("pairs per second and core")
    figure.legend(loc="outside upper center", ncols=2)
    return Plot("Speed", figure, SPEED_NOTE + stand_in_note(summary))


def gain_over_identity(summary: Summary) -> Plot:
    """Return the figure of regularized SCM's gain over tf-idf cosine, by dataset."""
    data = main_gains(summary)
    figure, axes, _ = _rows(list(data["task"]))
    axes.axvline(0, color=GREY, linewidth=0.8)
    _intervals(axes, data, "gain")
    axes.set_xlabel("SCM's gain in accuracy, points")
    return Plot(MAIN_QUESTION, figure, MAIN_NOTE)


def scaling(summary: Summary) -> Plot:
    """Return the figure of the time per pair of documents against their length."""
    figure, (axes,) = new_figure(height=3.8)
    for (name, slope), marker in zip(slopes(summary).items(), MARKERS, strict=False):
        times = 1e6 * summary.rows("scaling", measure=name).groupby("words")["seconds"].median()
        axes.plot(times, marker=marker, label=f"{SCALING_LABELS[name]}: slope {slope.value:.2f}")
    log_scale(axes, "x")
    log_scale(axes, "y")
    axes.set_xticks(times.index)
    axes.set_xticks([], minor=True)
    axes.set(xlabel="distinct words per document", ylabel="microseconds per pair")
    figure.legend(loc="outside upper center")
    note = "Random documents. Sparse SCM runs in a batch; the others solve one pair at a time."
    return Plot("Time per pair of documents against their length", figure, note)
