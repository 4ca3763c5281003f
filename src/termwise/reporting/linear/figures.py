"""Figures for any study of eLSA."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

from termwise.reporting.reads import Value
from termwise.reporting.section import Plot
from termwise.reporting.style import log_scale, new_figure
from termwise.reporting.summary import Summary

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


_LINES = {"train": ("training", "-"), "valid": ("validation", "--"), "test": ("test", ":")}
_PANELS_PER_ROW = 3


def learning_curve(summary: Summary, **setting: Value) -> Plot:
    """Return eLSA's accuracy by epoch at this setting, with a panel for each scheme."""
    figure, panels = _scheme_panels(summary.rows("curves", **setting))
    for axes, curves in panels:
        # Later epochs exist only for the splits that happened to run on.
        shared = curves[curves["epoch"] <= curves.groupby("seed")["epoch"].max().min()]
        for part, (label, style) in _LINES.items():
            axes.plot(100 * shared.groupby("epoch")[f"{part}_accuracy"].mean(), style, label=label)
        axes.set_xlabel("epoch")
    first_axes = panels[0][0]
    first_axes.set_ylabel("accuracy, %")
    figure.legend(*first_axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    note = "Means over the splits, until the first one stops. Epoch 0 is LSA. "
    note += _setting_in_words(setting)
    return Plot(f"eLSA's accuracy by epoch on {setting['task']}", figure, note)


def weight_histogram(summary: Summary, **setting: Value) -> Plot:
    """Return a histogram of the learned word weights at this setting, for each scheme."""
    figure, panels = _scheme_panels(summary.rows("word_weights", **setting))
    for axes, words in panels:
        axes.hist(words["weight"], bins=10, edgecolor="white")
        log_scale(axes, "y")
        axes.set_xlabel("weight w'")
    panels[0][0].set_ylabel("words")
    panels[0][0].set_ylim(bottom=0.5)
    note = f"One split. Every word starts at 1. {_setting_in_words(setting)}"
    return Plot(f"Learned word weights on {setting['task']}", figure, note)


def _scheme_panels(rows: pd.DataFrame) -> tuple["Figure", list[tuple["Axes", pd.DataFrame]]]:
    """Return a figure, and for each scheme its titled axes and its rows."""
    schemes = rows.groupby("scheme", sort=False)
    lines = math.ceil(schemes.ngroups / _PANELS_PER_ROW)
    columns = min(schemes.ngroups, _PANELS_PER_ROW)
    figure, all_axes = new_figure(lines, columns, height=0.6 + 2.2 * lines, sharey=True)
    for axes in all_axes[schemes.ngroups :]:
        axes.remove()
    panels = []
    for axes, (scheme, group) in zip(all_axes, schemes, strict=False):
        axes.set_title(scheme)
        panels.append((axes, group))
    return figure, panels


def _setting_in_words(setting: Mapping[str, Value]) -> str:
    return "k = {dim}, rate {learning_rate:g}, C = {C:g}.".format_map(setting)
