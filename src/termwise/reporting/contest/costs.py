"""What a contest's methods cost, and which settings they chose."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from termwise.reporting.contest.roles import PRETRAINING, family, is_main, pretraining
from termwise.reporting.contest.standings import Standings
from termwise.reporting.labels import label
from termwise.reporting.section import Plot, Table
from termwise.reporting.style import COLOURS, MARKERS, log_scale, new_figure
from termwise.reporting.summary import NoResults, Summary

_COUNTED = (
    "One thread, from tokenized text, without compiling or loading vectors. MiniLM's times include "
    "encoding the documents."
)
# Where a label may stand, in points from its marker, the best place first.
_PLACES = [(side * 6, rise) for rise in (0, 8, -8, 16, -16, 24, -24) for side in (1, -1)]


def seconds(summary: Summary) -> Table:
    def cell(cost: pd.Series) -> str:
        total, fit = _seconds(cost["total_seconds"]), _seconds(cost["fit_seconds"])
        return f"{total} ({fit})" if cost["search_seconds"] else total

    note = f"Means over the folds. In brackets: the final fit, without the search. {_COUNTED}"
    return _by_task("CPU seconds to tune and train", summary, cell, note)


def prediction_speed(summary: Summary) -> Table:
    def cell(cost: pd.Series) -> str:
        return f"{float(f'{cost.test_size / max(cost.predict_seconds, 1e-6):.2g}'):,.0f}"

    note = f"Each test part is one batch, so small ones show a method's overhead. {_COUNTED}"
    return _by_task("Documents predicted per CPU second", summary, cell, note)


def chosen_settings(summary: Summary) -> Table:
    standings, fits, rows = Standings(summary), summary.rows("contest_fits"), []
    searched = fits[fits["settings"] > 1].groupby(["method", "task"])
    for key in ((method, task) for method in standings.methods for task in standings.tasks):
        if key in searched.groups:
            own = searched.get_group(key)
            counts, edges = own["setting"].value_counts(), own["at_edge"].dropna()
            names = ", ".join(sorted(set(" ".join(edges).split())))
            rows.append(
                {
                    "method": label(key[0]),
                    "task": key[1],
                    "settings tried": own["settings"].iloc[0],
                    "chosen most often": counts.index[0],
                    "in folds": f"{counts.iloc[0]} of {len(own)}",
                    "folds at an edge": f"{len(edges)} ({names})" if names else "0",
                }
            )
    note = (
        "A choice is at an edge if it takes the least or greatest of a parameter's three or more "
        "values. A wider grid might then do better, unless accuracy is level there."
    )
    return Table("Chosen settings", pd.DataFrame(rows or [{"searches": "none"}]), note)


def accuracy_against_time(summary: Summary) -> Plot:
    standings, costs = Standings(summary), _costs(summary)
    panels = {
        group: methods
        for group, tasks in standings.groups.items()
        if (
            methods := [m for m in standings.methods if is_main(m) and _scored(standings, m, tasks)]
        )
    }
    if not panels:
        raise NoResults
    figure, all_axes = new_figure(len(panels), height=0.8 + 3.6 * len(panels))
    points: dict[Any, dict[str, tuple[float, float]]] = {axes: {} for axes in all_axes}
    legend = {}
    for axes, (group, methods) in zip(all_axes, panels.items(), strict=True):
        tasks = standings.groups[group]
        for method in methods:
            cost, y = costs.loc[method].loc[tasks].mean(), standings.accuracy(method, tasks)
            x, kind = cost["total_seconds"], PRETRAINING.index(pretraining(method))
            axes.plot([cost["fit_seconds"], x], [y, y], color=COLOURS[kind], alpha=0.35, lw=1)
            (legend[kind],) = axes.plot(x, y, MARKERS[kind], color=COLOURS[kind])
            points[axes][method] = x, y
        log_scale(axes, "x")
        axes.margins(0.18, 0.1)
        axes.set_title(f"{group.capitalize()}: {', '.join(tasks)}")
        axes.set(xlabel="CPU seconds to tune and train", ylabel="test accuracy, %")
    kinds = sorted(legend)
    handles, names = [legend[kind] for kind in kinds], [PRETRAINING[kind] for kind in kinds]
    figure.legend(handles, names, title="pretrained", loc="outside upper center", ncols=3)
    figure.draw_without_rendering()
    for axes, of_axes in points.items():
        _label_points(axes, of_axes)
    note = (
        "Means over the datasets. A line reaches left to the time of the final fit, without the "
        f"search for a setting. {_COUNTED}"
    )
    return Plot("Accuracy against CPU time", figure, note)


def _scored(standings: Standings, method: str, tasks: list[str]) -> bool:
    return standings.ran(method, tasks) and pd.notna(standings.accuracy(method, tasks))


def _label_points(axes: Any, points: dict[str, tuple[float, float]]) -> None:
    """Each label takes the first place where it covers least of the markers, lines and labels."""
    taken = [line.get_window_extent().padded(1) for line in axes.lines]
    for method, point in points.items():
        weight = "bold" if family(method) == "wordsum" else "normal"
        text = axes.annotate(
            label(method), point, (0, 0), textcoords="offset points", va="center", weight=weight
        )
        text.set(fontsize=8.5, in_layout=False)

        def move(place: tuple[int, int], text: Any = text) -> int:
            text.set(position=place, ha="left" if place[0] > 0 else "right")
            box = text.get_window_extent()
            return box.count_overlaps(taken) + len(taken) * (box.x1 > axes.figure.bbox.x1)

        move(min(_PLACES, key=move))
        taken.append(text.get_window_extent())


def _costs(summary: Summary) -> pd.DataFrame:
    """Means over the folds, by method and task."""
    columns = ["search_seconds", "fit_seconds", "predict_seconds", "test_size"]
    costs = summary.rows("contest_fits").groupby(["method", "task"])[columns].mean()
    return costs.assign(total_seconds=costs["search_seconds"] + costs["fit_seconds"])


def _by_task(title: str, summary: Summary, cell: Callable[[pd.Series], str], note: str) -> Table:
    """The CSV file also has the variants."""
    standings, costs = Standings(summary), _costs(summary)
    cells = costs.apply(cell, axis=1).unstack(fill_value="")
    methods = [method for method in standings.methods if method in cells.index]
    shown = [method for method in methods if is_main(method)] or methods
    cells = cells.loc[shown, [task for task in standings.tasks if task in cells]]
    return Table(title, cells.rename(index=label).reset_index(), note, costs.reset_index())


def _seconds(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.2g}"
