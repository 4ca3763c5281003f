"""Linear and kNN methods in one table, where a study runs both on the same splits."""

from collections.abc import Mapping
from math import nan
from typing import Any

import pandas as pd

from termwise.experiments.neighbors.methods import METHODS
from termwise.reporting.linear.selection import chosen, pooled
from termwise.reporting.section import Section, Table
from termwise.reporting.summary import Summary
from termwise.statistics.intervals import Estimate

_KEYS = ["task", "experiment", "method"]
_LINEAR_LABELS = {
    "constant": "majority class",
    "bow": "BOW",
    "lsa": "LSA",
    "elsa": "eLSA",
    "wordsum_vectors": "wordsum with vectors",
}
_NOTE = (
    "Percent, with 95% intervals that allow for the overlap of the splits. Validation data chose "
    "each method's settings, and the leader: the method to which the others are compared, split "
    "by split. Those intervals hold jointly; where one spans 0, the data do not tell the two "
    "apart. Seconds are CPU time for one fit (linear) or for searching the test part (kNN), "
    "without training word vectors. On large data, WMD is scored on a sample of the test part."
)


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
    test, valid = (chosen(summary, _KEYS, split).sort_index() for split in ("test", "valid"))
    records, cells = [], []
    for task, of_task in valid.groupby("task"):
        ranking = of_task.groupby(_KEYS).mean().sort_values(ascending=False, kind="stable")
        leader = ranking.index[0]
        for key in ranking.index:
            _, experiment, method = key
            accuracy = _estimate(test[key], 0)
            behind = _estimate(test[key] - test[leader], -100, max(len(ranking) - 1, 1))
            seconds = _seconds(summary, dict(zip(_KEYS, key, strict=True)))
            records.append(
                {
                    **dict(zip(_KEYS, key, strict=True)),
                    **vars(accuracy),
                    **{f"difference_{name}": value for name, value in vars(behind).items()},
                    "seconds": seconds,
                }
            )
            cells.append(
                {
                    "task": task,
                    "experiment": experiment,
                    "method": _label(summary, experiment, method),
                    "test accuracy": accuracy.text(1, ""),
                    "minus the leader": "leader" if key == leader else behind.text(1),
                    "seconds": f"{seconds:.2f}",
                }
            )
    shown = pd.DataFrame(cells)
    if len(summary.config["linear"]) == len(summary.config["knn"]) == 1:
        shown = shown.drop(columns="experiment")
    return Table(
        "All methods on the same splits, ranked on validation data",
        shown,
        _NOTE,
        pd.DataFrame(records),
    )


def _estimate(points: pd.Series, least: float, comparisons: int = 1) -> Estimate:
    """Splits that happen to agree exactly say nothing about the spread, so give no interval."""
    found = pooled(points, comparisons)
    if found.high - found.low < 1e-4:
        return Estimate(found.value, nan, nan)
    return Estimate(found.value, max(found.low, least), min(found.high, 100))


def _is_knn(summary: Summary, experiment: str) -> bool:
    return any(entry["name"] == experiment for entry in summary.config["knn"])


def _label(summary: Summary, experiment: str, method: str) -> str:
    if _is_knn(summary, experiment):
        return f"kNN: {METHODS[method].label}"
    return _LINEAR_LABELS.get(method, method)


def _seconds(summary: Summary, where: dict[str, Any]) -> float:
    if where["method"] == "constant":
        return 0.0
    table = "knn_timings" if _is_knn(summary, where["experiment"]) else "fits"
    return float(summary.rows(table, **where)["seconds"].median())
