"""Tables of a comparison's macro F1, by which methods with few labels are judged."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from termwise.experiments.config.study import Study
from termwise.reporting.labels import in_order
from termwise.reporting.linear.selection import chosen, means
from termwise.reporting.reads import Reads
from termwise.reporting.section import Output, Section, Table
from termwise.reporting.summary import NoResults, Summary

_MEANS_NOTE = "Means over the splits or draws. A method did not run where its cell is empty."


def few_labels_section(study: Study) -> Section | None:
    """Return the section that any comparison with `per_class` gets."""
    names = [experiment.name for experiment in study.comparison if experiment.per_class]
    if not names:
        return None
    table = Output(partial(_few_labels, names), Reads(experiment=names))
    return Section("Few labels", {"few_labels": table}, headline="few_labels")


def _few_labels(experiments: list[str], summary: Summary) -> Table:
    tasks = summary.scores(experiment=experiments, metric="macro_f1")["task"].unique()
    columns = {task: [[task]] for task in tasks}
    return f1_table(summary, "Test macro F1 with few labels, in percent", experiments, columns)


def f1_table(
    summary: Summary,
    title: str,
    experiments: list[str],
    columns: Mapping[str, Sequence[Sequence[str]]],
    note: str = _MEANS_NOTE,
) -> Table:
    """Return each method's mean over the groups of tasks that each column names."""
    points = chosen(summary, ["method", "task"], metric="macro_f1", experiment=experiments)
    by_task = means(points).unstack("task")
    data = pd.DataFrame(index=pd.Index(in_order(by_task.index), name="method"))
    for name, groups in columns.items():
        by_group = [by_task.reindex(columns=tasks).mean(axis=1, skipna=False) for tasks in groups]
        data[name] = sum(by_group) / len(by_group)
    if (data := data.dropna(how="all")).empty:
        raise NoResults
    cells = data.map(lambda x: "" if np.isnan(x) else f"{x:.1f}").rename(index=summary.label)
    return Table(title, cells.reset_index(), note, data.reset_index())
