"""Tables for any study of linear methods."""

from typing import Any

import pandas as pd

from termwise.experiments.linear.probes import TOP
from termwise.reporting.linear.selection import chosen, over_test_parts
from termwise.reporting.section import Table
from termwise.reporting.summary import Summary

_EXPERIMENT = ["experiment", "protocol"]
_INTERVALS = (
    "Means over the splits, with 95% intervals that allow for their overlap and size, "
    "not corrected for the number of cells."
)


def accuracy(summary: Summary) -> Table:
    where: dict[str, Any] = {"experiment": _names(summary), "method": _methods(summary)}
    rows = _present(summary, [*_EXPERIMENT, "method", "scheme"], **where)
    note = f"{_INTERVALS} Validation data chose each split's other settings."
    scores = chosen(summary, [*rows, "task"], **where)
    return _by_task(summary, "Test accuracy, in percent", scores, rows, note, sign="")


def elsa_minus_lsa(summary: Summary) -> Table:
    shared = [*_EXPERIMENT, "scheme", "dim"]
    rows = [*shared, "learning_rate"]
    elsa = chosen(summary, [*rows, "task"], method="elsa").reset_index()
    lsa = chosen(summary, [*shared, "task"], method="lsa").reset_index()
    pairs = elsa.merge(lsa, on=[*shared, "task", "seed"]).set_index([*rows, "task", "seed"])
    note = (
        f"Paired on the same splits. {_INTERVALS} Validation data chose C where there are several."
    )
    gains = pairs["value_x"] - pairs["value_y"]
    return _by_task(
        summary, "eLSA minus LSA, in points of test accuracy", gains, rows, note, sign="+"
    )


def reweighted_words(summary: Summary, **setting: Any) -> Table:
    cells: dict[str, Any] = {}
    extremes = []
    for scheme, words in summary.rows("word_weights", **setting).groupby("scheme", sort=False):
        for end, top in extreme_words(words).items():
            cells[f"{scheme}, {end}"] = pd.Series(word_cells(top["word"], top["weight"]))
            extremes.append(top[["scheme", "word", "weight"]].assign(end=end))
    note = "One split. A weight above 1 says that the scheme underweights the word, not its class."
    title = f"The most reweighted words on {setting['task']}"
    return Table(title, pd.DataFrame(cells), note, pd.concat(extremes))


def extreme_words(words: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {"highest": words.nlargest(TOP, "weight"), "lowest": words.nsmallest(TOP, "weight")}


def word_cells(words: pd.Series, weights: pd.Series) -> list[str]:
    return [f"{word} {weight:.2f}" for word, weight in zip(words, weights, strict=True)]


def fit_seconds(summary: Summary) -> Table:
    fits = summary.rows("fits", method=_methods(summary))
    seconds = fits.groupby(["method", "task"], sort=False)["seconds"].median()
    cells = seconds.map("{:.2f}".format).unstack(sort=False).reset_index()
    note = "Medians over all settings, without tokenizing, weighting or training word vectors."
    return Table("CPU seconds for one fit", cells, note, seconds.reset_index())


def _names(summary: Summary) -> list[str]:
    return [experiment["name"] for experiment in summary.config["linear"]]


def _methods(summary: Summary) -> list[str]:
    return [method for experiment in summary.config["linear"] for method in experiment["methods"]]


def _present(summary: Summary, columns: list[str], **where: Any) -> list[str]:
    scores = summary.scores(**where)
    return [column for column in columns if column in scores]


def _by_task(
    summary: Summary, title: str, values: pd.Series, rows: list[str], note: str, sign: str
) -> Table:
    records = []
    cells: dict[tuple[Any, ...], dict[str, Any]] = {}
    for key, group in values.groupby([*rows, "task"], sort=False, dropna=False):
        *setting, task = ("" if pd.isna(part) else part for part in key)
        estimate = over_test_parts(summary, task, group, difference=bool(sign))
        labels = dict(zip(rows, setting, strict=True))
        records.append({**labels, "task": task, **vars(estimate)})
        cells.setdefault(tuple(setting), labels)[task] = estimate.text(1, sign)
    return Table(title, pd.DataFrame(cells.values()), note, pd.DataFrame(records))
