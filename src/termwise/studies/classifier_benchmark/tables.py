"""A contest's tables of accuracy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from termwise.reporting.contest import roles
from termwise.reporting.contest.standings import DEVELOPMENT, HELD_OUT, Standings
from termwise.reporting.labels import label
from termwise.reporting.section import Table
from termwise.reporting.summary import NoResults, Summary

Pair = tuple[str, str]

_PAIRED = (
    "Points of test accuracy, with paired 95% intervals that are not corrected for the number of "
    "rows. Folds are paired with Nadeau and Bengio's correction, and a fixed test set document by "
    "document. A mean that covers only some of its datasets names them."
)


def accuracy(summary: Summary) -> Table:
    standings = Standings(summary)
    note = "Percent. Validation data chose each fold's setting, and a fresh fit was tested once."
    if {HELD_OUT, DEVELOPMENT} <= set(standings.groups):
        tasks = ", ".join(standings.groups[DEVELOPMENT])
        note += f" The methods were developed on {tasks}, so the held-out mean is the measure."
    methods = [method for method in standings.methods if roles.is_main(method)]
    cells, data = _accuracies(standings, methods)
    cells.insert(1, "pretrained", [roles.pretraining(method) for method in methods])
    return Table("Test accuracy in the contest", cells, note, data)


def latent_accuracy(summary: Summary) -> Table:
    standings = Standings(summary)
    cells, data = _accuracies(
        standings, [m for m in standings.methods if roles.family(m) == "latent"]
    )
    note = "Percent. A method did not run where its cell is empty."
    return Table("Test accuracy of eLSA and its relatives", cells, note, data)


def against_peers(summary: Summary) -> Table:
    standings = Standings(summary)
    pairs = roles.against_peers(standings.methods)
    return _differences("wordsum minus each peer", standings, pairs, _PAIRED, by_task=True)


def latent_gains(summary: Summary) -> Table:
    title = "The thesis's relatives and future work, each minus its base"
    standings = Standings(summary)
    return _differences(title, standings, roles.with_bases(standings.methods, "latent"), _PAIRED)


def _columns(standings: Standings) -> dict[str, list[str]]:
    """Each group's tasks, then their mean."""
    columns: dict[str, list[str]] = {}
    for group, tasks in standings.groups.items():
        columns |= {task: [task] for task in tasks}
        if len(tasks) > 1:
            columns[f"{group} mean"] = tasks
    return columns


def _accuracies(standings: Standings, methods: Sequence[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    if not methods:
        raise NoResults
    columns, cells, records = _columns(standings), [], []
    for method in methods:
        ran = {name: tasks for name, tasks in columns.items() if standings.ran(method, tasks)}
        values = {name: standings.accuracy(method, tasks) for name, tasks in ran.items()}
        cells.append({"method": label(method)} | {name: _number(values[name]) for name in ran})
        records += [{"method": method, "task": name, "accuracy": values[name]} for name in ran]
    return _in_order(cells, ["method", *columns]), pd.DataFrame(records)


def _differences(
    title: str, standings: Standings, pairs: Sequence[Pair], note: str, by_task: bool = False
) -> Table:
    """`by_task` adds the first group's single tasks, whose intervals only the CSV file shows."""
    columns, cells, records = _columns(standings), [], []
    groups = list(standings.groups.values())
    for method, other in pairs:
        row = {}
        for name, tasks in columns.items():
            shared = [t for t in tasks if standings.ran(method, [t]) and standings.ran(other, [t])]
            if not shared:
                continue
            gap = standings.gap(method, other, shared).estimate()
            names = {"method": method, "minus": other, "task": name, "over": " ".join(shared)}
            records.append(names | vars(gap))
            if tasks in groups:
                partly = f" ({', '.join(shared)})" if shared != tasks else ""
                row[name] = gap.if_spread().text() + partly
            elif by_task and name in groups[0]:
                row[name] = _number(gap.value, "+")
        if row:
            cells.append({"method": label(method), "minus": label(other), **row})
    if not cells:
        raise NoResults
    return Table(
        title, _in_order(cells, ["method", "minus", *columns]), note, pd.DataFrame(records)
    )


def _in_order(rows: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    frame = pd.DataFrame(rows)
    return frame[[name for name in columns if name in frame]].fillna("")


def _number(points: float, sign: str = "") -> str:
    return "failed" if np.isnan(points) else f"{points:{sign}.1f}"
