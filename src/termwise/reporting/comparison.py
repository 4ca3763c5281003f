"""All methods that ran on the same splits, in one table."""

from collections.abc import Mapping
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from termwise.experiments.cells import decode
from termwise.experiments.config import EXPERIMENT_KINDS
from termwise.methods.knn import Knn
from termwise.reporting.labels import declared
from termwise.reporting.linear.selection import chosen, mean_by, over_test_parts
from termwise.reporting.section import Section, Table
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.bootstrap import paired_difference
from termwise.statistics.intervals import Estimate

_KEYS = ["task", "experiment", "method"]
_METRIC_NAMES = {"accuracy": "accuracy", "macro_f1": "macro F1"}
_NOTE = (
    "Percent, with 95% intervals that allow for the test part's size and the overlap of the "
    "splits. Validation {metric} chose each method's settings, and the leader: the method to "
    "whose test {metric} the others are compared, on the same texts. Those intervals hold jointly; "
    "where one spans 0 or is missing, the data do not tell the two apart. The order flatters "
    "methods with many settings; the test scores do not. Macro F1 counts every class alike. "
    "Seconds are CPU time for {timed}. On large data, WMD is scored on a sample of "
    "the test part."
)
_TIMED = {
    True: "the final fit and for predicting the test part",
    False: "one fit (linear) or for searching the test part (kNN), without training word vectors",
}


def shares_splits(config: Mapping[str, Any]) -> bool:
    linear, knn = config["linear"], config["knn"]
    draws = {
        (experiment.get("split", "stratified"), experiment["splits"], experiment["deduplicate"])
        for experiment in (*linear, *knn)
    }
    names_clash = {e["name"] for e in linear} & {e["name"] for e in knn}
    return bool(linear and knn) and len(draws) == 1 and not names_clash


def comparison_section() -> Section:
    return Section("All methods", {"comparison": comparison}, headline="comparison")


def comparison(summary: Summary) -> Table:
    """Of the `comparison` experiments, or else of the linear and kNN ones."""
    as_fit, metric = bool(summary.config.get("comparison")), summary.metric
    kinds = ["comparison"] if as_fit else ["linear", "knn"]
    places = {e["name"]: kind for kind in kinds for e in summary.config[kind]}
    shown = _METRIC_NAMES if "metric" in summary.config else ["accuracy"]
    test = {m: chosen(summary, _KEYS, "test", m, experiment=[*places]).sort_index() for m in shown}
    valid = chosen(summary, _KEYS, "valid", metric, experiment=[*places])
    records, cells = [], []
    for task, of_task in test[metric].groupby("task"):
        ranking = mean_by(valid, *_KEYS).reindex(of_task.droplevel("seed").index.unique())
        ranking = ranking.sort_values(ascending=False, kind="stable").index
        for key in ranking:
            names, place = dict(zip(_KEYS, key, strict=True)), places[key[1]]
            accuracy = over_test_parts(summary, task, test["accuracy"][key])
            behind = _behind(summary, test[metric], key, ranking[0], max(len(ranking) - 1, 1))
            f1 = {"macro_f1": test["macro_f1"][key].mean(skipna=False)} if len(shown) > 1 else {}
            seconds = _seconds(summary, place, names)
            differences = {f"difference_{name}": value for name, value in vars(behind).items()}
            records.append({**names, **vars(accuracy), **differences, "seconds": seconds, **f1})
            method = declared(key[2], place)
            label = "kNN: " * isinstance(method, Knn) + method.info.label
            cells.append(
                {
                    **names,
                    "method": label if label == key[2] or not as_fit else f"{label} ({key[2]})",
                    "test accuracy": accuracy.text(1, ""),
                    **({"macro F1": _points(f1["macro_f1"])} if f1 else {}),
                    "minus the leader": "leader" if key == ranking[0] else behind.text(1),
                    "seconds": f"{seconds:.2f}",
                }
            )
    named = ["experiment"] if len(places) == len(kinds) else []
    return Table(
        "All methods on the same splits, ranked on validation data",
        pd.DataFrame(cells).drop(columns=named),
        _NOTE.format(metric=_METRIC_NAMES[metric], timed=_TIMED[as_fit]),
        pd.DataFrame(records),
    )


def _behind(summary: Summary, test: pd.Series, key: Any, leader: Any, comparisons: int) -> Estimate:
    """Paired by split or, where there are too few to show their spread, by text on each."""
    points = (test[key] - test[leader]).reindex(test[key].index)
    found = over_test_parts(summary, key[0], points, comparisons, difference=True)
    if len(points) == 1 and summary.config.get("comparison") and not np.isnan(found.value):
        answers = []
        for task, _, method in key, leader:
            (row,) = summary.rows("contest_predictions", task=task, method=method).itertuples()
            truth, marks = decode(row.label), decode(row.predicted.replace(".", "-1"))
            answers.append(np.where(marks < 0, truth, marks))
        ours, theirs = answers
        found = paired_difference(truth, ours, theirs, summary.metric, comparisons).scaled(100)
    return found if found.low < found.high else Estimate(found.value, nan, nan)


def _seconds(summary: Summary, place: str, where: dict[str, Any]) -> float:
    table = {"linear": "fits", "knn": "knn_timings", "comparison": "contest_fits"}[place]
    try:
        rows = summary.rows(table, **where)
    except NoResults:  # every fit failed, or a stored study did not time its baseline
        return 0.0
    columns = ["fit_seconds", "predict_seconds"] if place == "comparison" else ["seconds"]
    return float(rows[columns].sum(axis=1).median())


def _points(value: float) -> str:
    return Estimate(value, nan, nan).text(1, "")


def macro_f1(summary: Summary) -> Table:
    names = [e["name"] for kind in EXPERIMENT_KINDS for e in summary.config.get(kind, [])]
    rows = [
        key for key in ("experiment", "method", "scheme") if key in summary.scores(experiment=names)
    ]
    points = chosen(summary, [*rows, "task"], metric="macro_f1", experiment=names)
    data = mean_by(points, *rows, "task").rename("macro_f1").reset_index().fillna({"scheme": ""})
    cells: dict[Any, dict[str, str]] = {}
    for *key, task, value in data.itertuples(index=False):
        row = cells.setdefault(tuple(key), dict(zip(rows, key, strict=True)))
        row[task] = _points(value)
    note = "Means over the splits. Every class counts alike, however rare it is."
    return Table("Test macro F1, in percent", pd.DataFrame(cells.values()), note, data)
