"""Tables of paired differences, with Holm's correction for their number."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial

import pandas as pd

from termwise.experiments.config.experiments import Experiment, Knn, Linear
from termwise.experiments.config.study import Study
from termwise.reporting.labels import declared
from termwise.reporting.pairs import Pairs, paired
from termwise.reporting.reads import Reads
from termwise.reporting.section import Output, Section, Table
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.difference import holm
from termwise.statistics.intervals import ALPHA, Mean

# What names a row of the table, and its differences by column.
Row = tuple[Mapping[str, object], Mapping[str, Mean]]

MEAN, GENERAL = "mean", "datasets in general"
METRIC_NAMES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "macro_f1": "macro F1",
    "purity": "the share of the nearest neighbours with the same class",
    "ndcg_10": "nDCG@10",
    "map": "MAP",
    "recall_100": "Recall at 100",
}
_METHOD_COLUMNS = ("method", "minus")


def by_task_and_mean(pairs: Pairs) -> dict[str, Mean]:
    """Return the difference on each task, then their mean, then that for datasets in general."""
    columns: dict[str, Mean] = dict(pairs.differences("task"))
    if len(columns) > 1:
        columns[MEAN] = mean = pairs.difference()
        if mean.general:
            columns[GENERAL] = mean.general
    return columns


def difference_table(
    summary: Summary,
    title: str,
    rows: Iterable[Row],
    note: str = "",
    *,
    across: str = "task",
    digits: int = 1,
) -> Table:
    """Return the table, whose CSV file has a line per cell and names its column in `across`."""
    rows = [(names, means) for names, means in rows if means]
    if not rows:
        raise NoResults(title)
    corrected = iter(holm([mean.p_value for _, means in rows for mean in means.values()]))
    cells = []
    records = []
    for names, means in rows:
        methods = {key: summary.label(str(names[key])) for key in _METHOD_COLUMNS if key in names}
        cells.append({**names, **methods})
        for column, mean in means.items():
            estimate = mean.estimate().in_points()
            p_holm = next(corrected)
            cells[-1][column] = estimate.text(digits) + (" *" if p_holm < ALPHA else "")
            tests = {"p": mean.p_value, "p_holm": p_holm}
            records.append({**names, across: column, **vars(estimate), **tests})
    frame = pd.DataFrame(cells).fillna("")
    last_columns = [column for column in (MEAN, GENERAL) if column in frame]
    frame = frame[[*frame.columns.drop(last_columns), *last_columns]]
    if "experiment" in frame and frame["experiment"].nunique() == 1:
        frame = frame.drop(columns="experiment")
    sentences = [
        note,
        "Points, with paired 95% intervals. A star marks p < 0.05 after Holm's correction for all "
        "the differences in this table.",
    ]
    if GENERAL in last_columns:
        sentences.append("Only the last column treats the datasets as a sample of others.")
    return Table(title, frame, " ".join(filter(None, sentences)), pd.DataFrame(records))


def differences_section(study: Study) -> Section | None:
    """Return the table of each classifier minus its baseline, where no other table holds that."""
    methods_of: dict[str, list[str]] = {}
    linear_and_knn: list[Linear | Knn] = [*study.linear, *study.knn] if study.baseline else []
    entries: list[Experiment] = [*study.comparison, *linear_and_knn]
    for entry in entries:
        methods_of.setdefault(study.pooled_with(entry.name)[0], []).extend(entry.methods)
    if study.baseline:
        methods_of = {
            name: methods for name, methods in methods_of.items() if study.baseline in methods
        }
    # With all labels of one task, the table `comparison` shows them.
    tasks = {task for entry in study.comparison for task in entry.tasks}
    has_few_labels = any(entry.has_few_labels for entry in study.comparison)
    is_shown = not linear_and_knn and len(tasks) == 1 and not has_few_labels
    if is_shown or all(len(set(methods)) == 1 for methods in methods_of.values()):
        return None
    names = [name for first in methods_of for name in study.pooled_with(first)]
    table = Output(partial(_from_baselines, methods_of), Reads(experiment=names, training_run=0))
    return Section("Differences", {"differences": table})


def _from_baselines(methods_of: Mapping[str, list[str]], summary: Summary) -> Table:
    """Return the table of each method minus its baseline, given each experiment's methods."""
    rows = []
    for experiment, methods in methods_of.items():
        for method in dict.fromkeys(methods):
            baseline = summary.study.baseline or _usual_baseline(summary, method, methods)
            if method == baseline:
                continue
            of = {"experiment": experiment, "method": method}
            with suppress(NoResults):
                pairs = paired(summary, of, of | {"method": baseline}, metric=summary.metric)
                rows.append((of | {"minus": baseline}, by_task_and_mean(pairs)))
    has_mean = any(MEAN in means for _, means in rows)
    note = "A mean covers the tasks of its row." if has_mean else ""
    return difference_table(summary, f"Differences in {METRIC_NAMES[summary.metric]}", rows, note)


def _usual_baseline(summary: Summary, method: str, methods: list[str]) -> str:
    """Return the method that this one is a variant of, if it ran, and else the first."""
    variant = summary.study.variants.get(method)
    base = variant.of if variant else declared(summary.study, method).info.base
    return base if base in methods else methods[0]
