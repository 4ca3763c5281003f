"""Tables for any study of linear methods."""

from contextlib import suppress

import pandas as pd

from termwise.experiments.linear.probes import TOP
from termwise.reporting.differences import by_task_and_mean, difference_table
from termwise.reporting.linear.selection import chosen
from termwise.reporting.pairs import paired
from termwise.reporting.reads import Value
from termwise.reporting.section import Table
from termwise.reporting.split_sizes import mean_score
from termwise.reporting.summary import NoResults, Summary

_EXPERIMENT = ["experiment", "protocol"]


def accuracy(summary: Summary) -> Table:
    """Return the table of each linear method's test accuracy, by scheme and task."""
    experiments, methods = _experiment_names(summary), _methods(summary)
    stored_columns = summary.scores(experiment=experiments, method=methods).columns
    row_keys = [key for key in (*_EXPERIMENT, "method", "scheme") if key in stored_columns]
    scores = chosen(summary, [*row_keys, "task"], experiment=experiments, method=methods)
    records = []
    cells: dict[tuple[str, ...], dict[str, str]] = {}
    for key, points in scores.groupby([*row_keys, "task"], sort=False, dropna=False):
        *setting, task = ("" if pd.isna(part) else part for part in key)
        names = dict(zip(row_keys, setting, strict=True))
        estimate = mean_score(summary, names["experiment"], task, points)
        records.append({**names, "task": task, **vars(estimate)})
        names["method"] = summary.study.labels.get(names["method"], names["method"])
        cells.setdefault(tuple(setting), names)[task] = estimate.text(1, "")
    note = (
        "Means over the splits, with 95% intervals that allow for their overlap and size, not "
        "corrected for the number of cells. Validation data chose each split's other settings."
    )
    title = "Test accuracy, in percent"
    return Table(title, pd.DataFrame(cells.values()), note, pd.DataFrame(records))


def elsa_minus_lsa(summary: Summary) -> Table:
    """Return the table of eLSA's gain over LSA, by setting and task."""
    columns = [*_EXPERIMENT, "scheme", "dim", "learning_rate"]
    settings = summary.scores(experiment=_experiment_names(summary), method="elsa")[
        columns
    ].drop_duplicates()
    rows = []
    for setting in settings.to_dict("records"):
        lsa_setting = {key: value for key, value in setting.items() if key != "learning_rate"}
        with suppress(NoResults):
            pairs = paired(summary, {**setting, "method": "elsa"}, {**lsa_setting, "method": "lsa"})
            rows.append((setting, by_task_and_mean(pairs)))
    note = "Validation data chose C where there are several."
    return difference_table(summary, "eLSA minus LSA in test accuracy", rows, note)


def reweighted_words(summary: Summary, **setting: Value) -> Table:
    """Return the table of the words with the highest and lowest learned weights, by scheme."""
    cells: dict[str, pd.Series] = {}
    extremes = []
    for scheme, words in summary.rows("word_weights", **setting).groupby("scheme", sort=False):
        for end, top in extreme_words(words).items():
            cells[f"{scheme}, {end}"] = pd.Series(word_cells(top["word"], top["weight"]))
            extremes.append(top[["scheme", "word", "weight"]].assign(end=end))
    note = "One split. A weight above 1 says that the scheme underweights the word, not its class."
    title = f"The most reweighted words on {setting['task']}"
    return Table(title, pd.DataFrame(cells), note, pd.concat(extremes))


def extreme_words(words: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return the rows of the words with the `highest` weights, and those with the `lowest`."""
    return {"highest": words.nlargest(TOP, "weight"), "lowest": words.nsmallest(TOP, "weight")}


def word_cells(words: pd.Series, weights: pd.Series) -> list[str]:
    """Return each word with its weight, as in "not 3.25"."""
    return [f"{word} {weight:z.2f}" for word, weight in zip(words, weights, strict=True)]


def fit_seconds(summary: Summary) -> Table:
    """Return the table of the median CPU time of one fit, by method and task."""
    fits = summary.rows("fits", method=_methods(summary))
    seconds = fits.groupby(["method", "task"], sort=False)["seconds"].median()
    cells = seconds.map("{:.2f}".format).unstack(sort=False)
    cells = cells.rename(index=summary.study.labels).reset_index()
    note = "Medians over all settings, without tokenizing, weighting or training word vectors."
    return Table("CPU seconds for one fit", cells, note, seconds.reset_index())


def _experiment_names(summary: Summary) -> list[str]:
    return [experiment.name for experiment in summary.study.linear]


def _methods(summary: Summary) -> list[str]:
    return [method for experiment in summary.study.linear for method in experiment.methods]
