"""The figure that any kNN study gets."""

import math
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from termwise.reporting.neighbors.tables import errors, stand_in_note
from termwise.reporting.section import Plot
from termwise.reporting.style import COLOURS, new_figure
from termwise.reporting.summary import Summary

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


_PANELS_ACROSS = 2


def test_error(summary: Summary, experiment: str) -> Plot:
    """Return the figure of each method's test error in this experiment, by task."""
    figure, _ = error_panels(summary, errors(summary, [experiment]))
    note = f"Experiment {experiment}, with 95% intervals.{stand_in_note(summary)}"
    return Plot("Test error of nearest neighbours", figure, note)


def error_panels(summary: Summary, data: pd.DataFrame) -> tuple["Figure", dict[str, "Axes"]]:
    """Return a figure of the errors and their intervals, and its panel for each task.

    `data` has the columns task, method, error_pct, low and high. Methods keep its order.
    """
    tasks, methods = data["task"].unique(), data["method"].unique()
    columns = min(len(tasks), _PANELS_ACROSS)
    rows = math.ceil(len(tasks) / columns)
    figure, panels = new_figure(rows, columns, rows * (0.8 + 0.2 * len(methods)), sharey=True)
    for axes, task in zip(panels, tasks, strict=False):
        of_task = data[data["task"] == task]
        margins = np.abs(of_task[["low", "high"]].to_numpy().T - of_task["error_pct"].to_numpy())
        places = pd.Index(methods).get_indexer(of_task["method"])
        axes.errorbar(of_task["error_pct"], places, xerr=margins, fmt="o", ms=4, color=COLOURS[0])
        axes.set(title=task, xlabel="test error, %", ylim=(len(methods) - 0.5, -0.5))
        axes.set_yticks(range(len(methods)), [summary.label(name) for name in methods])
        axes.grid(axis="y", color="0.92")
    for axes in panels[len(tasks) :]:
        axes.set_axis_off()
    return figure, dict(zip(tasks, panels, strict=False))
