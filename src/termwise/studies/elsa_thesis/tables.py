"""The thesis's numbered tables, each cell as ours beside the published one."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from termwise.experiments.config.study import Study
from termwise.reporting.linear.selection import chosen, means
from termwise.reporting.linear.tables import extreme_words, word_cells
from termwise.reporting.reads import Reads, Value
from termwise.reporting.section import BOLD, PLAIN, Marked, Output, Table
from termwise.reporting.summary import NoResults, Summary
from termwise.studies.elsa_thesis.scores import as_in_thesis, comparable, protocol_note
from termwise.studies.published import published

_NOTE = "Ours, then the thesis's published figure in brackets."
_HEADINGS = {"dim": "k", "steps": "m"}
_MODELS = {
    "bow": "BOW",
    "lsa": "LSA",
    "elsa": "eLSA",
    "word2vec": "word2vec",
    "pretrained": "Pretrained vectors",
}
_EPOCHS_SETTING: dict[str, Value] = {
    "method": "elsa",
    "scheme": "none",
    "dim": 200,
    "learning_rate": 0.1,
}
_RELATIVE_TO = {
    "majority": "minus the majority share",
    "lsa": "minus LSA",
    "elsa_1_step": "minus one step",
}


def numbered_tables(study: Study) -> dict[str, Output[Table]]:
    """Return each of the thesis's tables. It reads the fits that the published one shows."""
    experiments = comparable(study)
    kinds: dict[str, tuple[Callable[..., Table], Callable[[pd.DataFrame], Reads]]] = {
        "elsa_datasets": (_statistics, _statistics_read),
        "elsa_results": (_accuracies, partial(_accuracies_read, experiments)),
        "elsa_grid": (_grid, lambda _: Reads(experiment=experiments, method="elsa", steps=1)),
        "elsa_epochs": (_epochs, partial(_epochs_read, experiments)),
        "elsa_top_words": (_top_words, _words_read),
    }
    tables = {
        str(number): Output(partial(build, number=number, theirs=rows), reads(rows))
        for name, (build, reads) in kinds.items()
        for number, rows in published("thesis", name).groupby("table")
    }
    return {number: tables[number] for number in sorted(tables, key=_in_order)}


def _statistics_read(theirs: pd.DataFrame) -> Reads:
    return Reads(job="splits", task=_our_tasks(theirs))


def _accuracies_read(experiments: list[str], theirs: pd.DataFrame) -> Reads:
    first = theirs.iloc[0]
    cells = {"experiment": experiments, "task": theirs["task"]}
    if first["model"] not in ("bow", "pretrained"):
        cells["dim"] = theirs["dim"]
    if first["model"] != "elsa":
        return Reads(**cells, method=first["model"])
    elsa = Reads(**cells, method="elsa", learning_rate=first["beta"], steps=first["steps"])
    if first["relative_to"] == "lsa":
        return elsa | Reads(**cells, method="lsa")
    return elsa | Reads(**cells, method="elsa", learning_rate=0.1, steps=1)


def _epochs_read(experiments: list[str], theirs: pd.DataFrame) -> Reads:
    return Reads(experiment=experiments, task=theirs["task"], **_EPOCHS_SETTING)


def _words_read(theirs: pd.DataFrame) -> Reads:
    return Reads(experiment="words", task=theirs["task"], scheme=theirs["scheme"])


def _our_tasks(theirs: pd.DataFrame) -> pd.Series:
    """All six TREC tasks have the same texts, so one stands for the dataset."""
    return theirs["task"].replace("TREC", "TREC-DESC")


def _in_order(number: str) -> tuple[str, int]:
    chapter, index = number.split(".")
    return chapter, int(index)


def _titled(title: str, number: str) -> str:
    return f"{title} (after the thesis's Table {number})"


def _beside(title: str, data: pd.DataFrame, rows: list[str], digits: Any, note: str = "") -> Table:
    """`data` has the `rows` columns, `task`, `ours` and `value`, which is the published figure."""
    data = data.rename(columns={"value": "published"})
    if data["ours"].isna().all():
        raise NoResults(title)
    cells: dict[tuple, dict[str, Any]] = {}
    for row, places in zip(
        data.to_dict("records"), np.broadcast_to(digits, len(data)), strict=True
    ):
        labels = {_HEADINGS.get(name, name): row[name] for name in rows}
        ours = _figure(row["ours"], places, row.get("ours_bold", False))
        cell = Marked(f"{ours} ({_figure(row['published'], places, row.get('bold', False))})")
        cells.setdefault(tuple(labels.values()), labels)[row["task"]] = cell
    columns = [*rows, "task", "ours", "published"]
    return Table(title, pd.DataFrame(cells.values()), f"{_NOTE} {note}".strip(), data[columns])


def _figure(value: float, places: int, is_bold: bool) -> str:
    text = "–" if pd.isna(value) else f"{value:z.{places}f}"
    return f"{BOLD}{text}{PLAIN}" if is_bold else text


def _statistics(summary: Summary, number: str, theirs: pd.DataFrame) -> Table:
    ours = summary.rows("datasets", deduplicate=False).drop_duplicates("task").set_index("task")
    tasks = _our_tasks(theirs)
    values = [ours[name].get(task) for task, name in zip(tasks, theirs["statistic"], strict=True)]
    fractional = theirs["statistic"].isin(["mean_length", "majority_share"])
    data = theirs.assign(ours=values, statistic=theirs["statistic"].str.replace("_", " "))
    return _beside(_titled("Dataset statistics", number), data, ["statistic"], 2 * fractional)


def our_cells(summary: Summary, theirs: pd.DataFrame) -> pd.DataFrame:
    """One table's published rows, with our value in the column `ours`."""
    first = theirs.iloc[0]
    pieces = []
    for split, rows in theirs.groupby("split"):
        ours = _mean_scores(summary, first, split)
        if first["relative_to"] == "majority":
            shares = summary.rows("datasets", deduplicate=False).groupby("task")["majority_share"]
            ours = ours - shares.first().reindex(ours.index, level="task")
        elif first["relative_to"] == "lsa":
            ours = ours - _mean_scores(summary, {"model": "lsa"}, split)
        elif first["relative_to"] == "elsa_1_step":
            one_step = _mean_scores(summary, {"model": "elsa", "beta": 0.1, "steps": 1}, split)
            ours = ours - one_step.reindex(ours.index)
        pieces.append(rows.join(ours.rename("ours"), on=list(ours.index.names)))
    return pd.concat(pieces).sort_index()


def _mean_scores(summary: Summary, row: Any, split: Any) -> pd.Series:
    where = as_in_thesis(summary) | {"method": row["model"]}
    by = ["task", "scheme", "dim"]
    if row["model"] == "bow":
        by = ["task", "scheme"]
    elif row["model"] == "elsa":
        where |= {"learning_rate": row["beta"], "steps": row["steps"]}
    elif row["model"] != "lsa":
        by = ["task", "classifier", "dim"]
    return means(chosen(summary, by, split, **where)) / 100


def _accuracies(summary: Summary, number: str, theirs: pd.DataFrame) -> Table:
    first = theirs.iloc[0]
    rows = [name for name in ("scheme", "classifier", "dim", "split") if theirs[name].nunique() > 1]
    setting = [
        f"{label} = {first[name]:g}"
        for name, label in (("dim", "k"), ("beta", "rate"), ("steps", "m"))
        if name not in rows and pd.notna(first[name]) and (name, first[name]) != ("steps", 1)
    ]
    title = " ".join(
        filter(None, [_MODELS[first["model"]], "accuracy", _RELATIVE_TO.get(first["relative_to"])])
    )
    title = _titled(", ".join([title, *setting]), number)
    note = protocol_note(summary) + " Our vectors are en_core_web_lg's." * (
        first["model"] == "pretrained"
    )
    data = our_cells(summary, theirs)
    if theirs["bold"].any():
        data["ours_bold"] = bold_as_in_thesis(data, "ours")
        bold = "a task's best test score" if first["model"] == "bow" else "a test gain above 0"
        note += f" As in the thesis, bold marks {bold}, as rounded, and not significance."
    return _beside(title, data, rows, int(first["decimals"]), note)


def bold_as_in_thesis(cells: pd.DataFrame, column: str) -> pd.Series:
    """Return which of one table's values in `column` the thesis's rule would print in bold."""
    first = cells.iloc[0]
    printed = cells[column].round(int(first["decimals"])).where(cells["split"] == "test")
    if first["model"] == "bow":
        return printed == printed.groupby(cells["task"]).transform("max")
    return printed > 0


def _grid(summary: Summary, number: str, theirs: pd.DataFrame) -> Table:
    ours = summary.scores(**as_in_thesis(summary), method="elsa", steps=1).rename(
        columns={"learning_rate": "beta"}
    )
    rows = [
        {
            "parameter": name,
            "ours": ", ".join(sorted(f"{v:g}" if name != "scheme" else v for v in set(ours[name]))),
            "published": ", ".join(sorted(values["value"])),
        }
        for name, values in theirs.groupby("parameter", sort=False)
    ]
    settings = len(ours.drop_duplicates(["task", "scheme", "dim", "beta"]))
    note = f"{settings} settings were run, in {len(ours)} fits."
    return Table(_titled("The grid", number), pd.DataFrame(rows), note)


def _epochs(summary: Summary, number: str, theirs: pd.DataFrame) -> Table:
    fits = summary.rows("fits", **as_in_thesis(summary), **_EPOCHS_SETTING)
    ours = np.floor(fits.groupby(["task", "steps"])["epochs"].mean()).rename("ours")
    data = theirs.join(ours, on=["task", "steps"])
    return _beside(_titled("Epochs with m steps in each", number), data, ["steps"], 0)


def _top_words(summary: Summary, number: str, theirs: pd.DataFrame) -> Table:
    task, scheme = theirs.iloc[0][["task", "scheme"]]
    words = summary.rows("word_weights", experiment="words", task=task, scheme=scheme)
    cells = {}
    for end, ours in extreme_words(words).items():
        listed = theirs[theirs["end"] == end].sort_values("rank")
        if len(ours) != len(listed):
            raise NoResults(number)
        cells[f"{end}, ours"] = word_cells(ours["word"], ours["weight"])
        cells[f"{end}, published"] = word_cells(listed["word"], listed["value"])
    title = _titled(f"The highest and lowest weights on {task} under {scheme}", number)
    return Table(title, pd.DataFrame(cells), "One split each. Ours has k = 200 and rate 0.1.")
