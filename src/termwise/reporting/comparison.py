"""All methods that ran on the same splits, in one table."""

import shlex
from math import nan
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd

from termwise.datasets.user_files.options import listed
from termwise.experiments.cells import decode_answers
from termwise.experiments.config.study import EXPERIMENT_KINDS, Study
from termwise.methods.knn import Knn
from termwise.reporting.labels import declared
from termwise.reporting.linear.selection import chosen, mean_by, over_test_parts
from termwise.reporting.reads import Reads
from termwise.reporting.section import Output, Section, Table
from termwise.reporting.summary import NoResults, Summary, select
from termwise.statistics.bootstrap import paired_difference
from termwise.statistics.intervals import Estimate

_KEYS = ["task", "experiment", "method"]
_METRIC_NAMES = {"accuracy": "accuracy", "macro_f1": "macro F1"}
_LEADER = "leads in validation"
_NOTE = (
    "Accuracy is the percent of the test texts that a method gets right. Macro F1 counts every "
    "class alike, however rare it is. Brackets hold 95% intervals: with more texts of the same "
    "kind, the figure would very likely end up between them. The leader did best in {metric} on "
    "validation texts, which also chose each method's settings; that order flatters methods with "
    "many settings, but the test scores do not. Where a method's distance from the leader in test "
    "{metric} has brackets that span 0, or none, the data do not tell the two apart; these "
    "brackets hold jointly. Seconds are CPU time for {timed}. On large data, WMD is scored on a "
    "sample of the test texts."
)
_TIMED = {
    True: "the final fit and for predicting the test part",
    False: "one fit (linear) or for searching the test part (kNN), without training word vectors",
}


def comparison_section(study: Study) -> Section | None:
    """Return the one table of all methods, for a study in which they ran on the same splits."""
    names = [experiment.name for experiment in study.comparison if not experiment.per_class]
    if not study.comparison and _shares_splits(study):
        names = [experiment.name for experiment in (*study.linear, *study.knn)]
    if not names:
        return None
    table = Output(comparison, _scores_of(study, names))
    return Section("All methods", {"comparison": table}, headline="comparison")


def macro_f1_section(study: Study) -> Section | None:
    """Return the table of macro F1, for a study whose other tables show accuracy."""
    if not study.linear and not study.knn:
        return None
    names = [experiment.name for _, experiment in study.experiments()]
    table = Output(macro_f1, _scores_of(study, names))
    headline = "macro_f1" if study.metric == "macro_f1" else None
    return Section("Macro F1", {"macro_f1": table}, headline=headline)


def _scores_of(study: Study, experiments: list[str]) -> Reads:
    methods = [name for _, experiment in study.experiments() for name in experiment.methods]
    return Reads(experiment=experiments, method=methods, training_run=0)


def _shares_splits(study: Study) -> bool:
    draws = {("stratified", linear.splits, linear.deduplicate) for linear in study.linear}
    knn_draws = {(knn.split, knn.splits, knn.deduplicate) for knn in study.knn}
    names_clash = {linear.name for linear in study.linear} & {knn.name for knn in study.knn}
    return len(draws) == 1 and draws == knn_draws and not names_clash


def comparison(summary: Summary) -> Table:
    """Of the `comparison` experiments, or else of the linear and kNN ones."""
    as_fit, metric = bool(summary.config.get("comparison")), summary.metric
    kinds = ["comparison"] if as_fit else ["linear", "knn"]
    places = {
        e["name"]: kind for kind in kinds for e in summary.config[kind] if "per_class" not in e
    }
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
            method = declared(key[2])
            label = "kNN: " * isinstance(method, Knn) + method.info.label
            cells.append(
                {
                    **names,
                    "method": label if label == key[2] or not as_fit else f"{label} ({key[2]})",
                    "test accuracy": accuracy.text(1, ""),
                    **({"macro F1": _points(f1["macro_f1"])} if f1 else {}),
                    "minus the leader": _LEADER if key == ranking[0] else behind.text(1),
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


def fit_command(summary: Summary) -> str:
    """For a comparison on the user's one file: fits the best-ranked method that saves."""
    config = summary.config
    if len(config["datasets"]) != 1 or not config.get("comparison"):
        raise NoResults
    (data,) = config["datasets"]
    ranked = select(comparison(summary).data, task=data["name"]).dropna(subset="value")["method"]
    saves = attrgetter("saves_several_labels" if data.get("multi_label") else "saves")
    winner = next((name for name in ranked if saves(declared(name))), None)
    if winner is None:
        raise NoResults
    flags = {key: own for key, own in data.items() if key not in ("name", "path", "test")}
    flags |= {key: config[key] for key in ("metric", "seed") if config[key] not in ("accuracy", 0)}
    if config["vectors"] and declared(winner).needs.vectors != "none":
        flags["vectors"] = "YOUR_VECTORS"
    switches = {True: ["--multi-label"], False: ["--no-multi-label"], None: []}
    words = switches[flags.pop("multi_label", None)]
    words += [
        f"--{key.replace('_', '-')}={one}" for key, own in flags.items() for one in listed(own)
    ]
    path = "./" * data["path"].startswith("-") + data["path"]
    return shlex.join(["termwise", "fit", path, "--method", winner, *words, "--out", "model.zip"])


def _behind(summary: Summary, test: pd.Series, key: Any, leader: Any, comparisons: int) -> Estimate:
    """Paired by split or, where there are too few to show their spread, by text on each."""
    points = (test[key] - test[leader]).reindex(test[key].index)
    found = over_test_parts(summary, key[0], points, comparisons, difference=True)
    if len(points) == 1 and summary.config.get("comparison") and not np.isnan(found.value):
        ours, theirs = (
            summary.rows("predictions", **dict(zip(_KEYS, own, strict=True))).iloc[0]
            for own in (key, leader)
        )
        truth, first, second = decode_answers(ours.label, ours.predicted, theirs.predicted)
        found = paired_difference(truth, first, second, summary.metric, comparisons).scaled(100)
    return found.if_spread()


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
