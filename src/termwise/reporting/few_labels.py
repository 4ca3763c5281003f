"""Tables of a comparison's macro F1, by which methods with few labels are judged."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from termwise.experiments.config.study import Study
from termwise.reporting.contest.f1_standings import F1Standings, Group
from termwise.reporting.labels import label
from termwise.reporting.reads import Reads
from termwise.reporting.section import Output, Section, Table
from termwise.reporting.summary import NoResults, Summary

MEANS_NOTE = "Means over the splits or draws. A method did not run where its cell is empty."


def few_labels_section(study: Study) -> Section | None:
    """Return the section that any comparison with `per_class` gets."""
    names = [experiment.name for experiment in study.comparison if experiment.per_class]
    if not names:
        return None
    table = Output(_few_labels, Reads(experiment=names))
    return Section("Few labels", {"few_labels": table}, headline="few_labels")


def _few_labels(summary: Summary) -> Table:
    standings = F1Standings(summary, few=True)
    columns = {task: [[task]] for task in standings.tasks}
    return f1_table("Test macro F1 with few labels, in percent", standings, columns, MEANS_NOTE)


def f1_table(
    title: str, standings: F1Standings, columns: Mapping[str, Sequence[Group]], note: str
) -> Table:
    """Return each method's mean over the groups of tasks that each column names."""
    rows = []
    for method in standings.methods:
        row: dict[str, Any] = {}
        for name, groups in columns.items():
            with suppress(NoResults):
                row[name] = standings.score(method, groups)
        rows += [{"method": method, **row}] if row else []
    if not rows:
        raise NoResults
    data = pd.DataFrame(rows, columns=["method", *columns])
    cells = data.set_index("method").map(lambda x: "" if np.isnan(x) else f"{x:.1f}")
    return Table(title, cells.rename(index=label).reset_index(), note, data)
