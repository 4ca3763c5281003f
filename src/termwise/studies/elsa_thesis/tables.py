"""The thesis's numbered tables, each cell as ours beside the published one.

`printed_rows` is always one of the thesis's tables as its published file holds it: a row per cell.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from termwise.experiments.config.study import Study
from termwise.reporting.linear.selection import chosen, means
from termwise.reporting.linear.tables import extreme_words, word_cells
from termwise.reporting.reads import Reads, Value
from termwise.reporting.section import BOLD, PLAIN, Marked, Output, Table
from termwise.reporting.summary import NoResults, Summary
from termwise.studies.elsa_thesis.scores import as_in_thesis, comparable_experiments, protocol_note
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
    experiments = comparable_experiments(study)
    kinds: dict[str, tuple[Callable[..., Table], Callable[[pd.DataFrame], Reads]]] = {
        "elsa_datasets": (_statistics, _statistics_read),
        "elsa_results": (_accuracies, partial(_accuracies_read, experiments)),
        "elsa_grid": (_grid, lambda _: Reads(experiment=experiments, method="elsa", steps=1)),
        "elsa_epochs": (_epochs, partial(_epochs_read, experiments)),
        "elsa_top_words": (_top_words, _words_read),
    }
    tables = {
        str(number): Output(partial(build, number=number, printed_rows=rows), reads(rows))
        for name, (build, reads) in kinds.items()
        for number, rows in published("thesis", name).groupby("table")
    }
    return {number: tables[number] for number in sorted(tables, key=_in_order)}


def _statistics_read(printed_rows: pd.DataFrame) -> Reads:
    return Reads(job="splits", task=_our_tasks(printed_rows))


def _accuracies_read(experiments: list[str], printed_rows: pd.DataFrame) -> Reads:
    """Return the fits that a table of accuracies shows, with those that it subtracts."""
    first = printed_rows.iloc[0]
    cells = {"experiment": experiments, "task": printed_rows["task"]}
    if first["model"] not in ("bow", "pretrained"):
        cells["dim"] = printed_rows["dim"]
    if first["model"] != "elsa":
        return Reads(**cells, method=first["model"])
    elsa = Reads(**cells, method="elsa", learning_rate=first["beta"], steps=first["steps"])
    if first["relative_to"] == "lsa":
        return elsa | Reads(**cells, method="lsa")
    return elsa | Reads(**cells, method="elsa", learning_rate=0.1, steps=1)


def _epochs_read(experiments: list[str], printed_rows: pd.DataFrame) -> Reads:
    return Reads(experiment=experiments, task=printed_rows["task"], **_EPOCHS_SETTING)


def _words_read(printed_rows: pd.DataFrame) -> Reads:
    return Reads(experiment="words", task=printed_rows["task"], scheme=printed_rows["scheme"])


def _our_tasks(printed_rows: pd.DataFrame) -> pd.Series:
    """Return each row's task under our name. TREC-DESC stands for TREC, whose texts it has."""
    return printed_rows["task"].replace("TREC", "TREC-DESC")


def _in_order(number: str) -> tuple[str, int]:
    """Return the key that sorts Table 4.9 before Table 4.10."""
    chapter, index = number.split(".")
    return chapter, int(index)


def _titled(title: str, number: str) -> str:
    return f"{title} (after the thesis's Table {number})"


def _beside(
    title: str, data: pd.DataFrame, rows: list[str], digits: int | pd.Series, note: str = ""
) -> Table:
    """Return a table with a column per task, whose cells hold our figure and the published one.

    `data` has the columns that `rows` names, `task`, `ours`, and the published figure as `value`.
    `digits` is one number, or one for each row of `data`.
    """
    data = data.rename(columns={"value": "published"})
    if data["ours"].isna().all():
        raise NoResults(title)
    cells: dict[tuple, dict[str, object]] = {}
    digits_by_row = np.broadcast_to(digits, len(data))
    for row, places in zip(data.to_dict("records"), digits_by_row, strict=True):
        labels = {_HEADINGS.get(name, name): row[name] for name in rows}
        our_figure = _figure(row["ours"], places, row.get("ours_bold", False))
        published_figure = _figure(row["published"], places, row.get("bold", False))
        cell = Marked(f"{our_figure} ({published_figure})")
        cells.setdefault(tuple(labels.values()), labels)[row["task"]] = cell
    columns = [*rows, "task", "ours", "published"]
    return Table(title, pd.DataFrame(cells.values()), f"{_NOTE} {note}".strip(), data[columns])


def _figure(value: float, places: int, is_bold: bool) -> str:
    text = "–" if pd.isna(value) else f"{value:z.{places}f}"
    return f"{BOLD}{text}{PLAIN}" if is_bold else text


def _statistics(summary: Summary, number: str, printed_rows: pd.DataFrame) -> Table:
    """Return one of the thesis's tables of the datasets' sizes, beside ours."""
    by_task = summary.rows("datasets", deduplicate=False).drop_duplicates("task").set_index("task")
    tasks = _our_tasks(printed_rows)
    values = [
        by_task[name].get(task) for task, name in zip(tasks, printed_rows["statistic"], strict=True)
    ]
    fractional = printed_rows["statistic"].isin(["mean_length", "majority_share"])
    data = printed_rows.assign(
        ours=values, statistic=printed_rows["statistic"].str.replace("_", " ")
    )
    return _beside(_titled("Dataset statistics", number), data, ["statistic"], 2 * fractional)


def our_cells(summary: Summary, printed_rows: pd.DataFrame) -> pd.DataFrame:
    """Return one table's published rows, with our value in the column `ours`."""
    first = printed_rows.iloc[0]
    pieces = []
    for split, rows in printed_rows.groupby("split"):
        scores = _mean_scores(summary, first, split)
        if first["relative_to"] == "majority":
            shares = summary.rows("datasets", deduplicate=False).groupby("task")["majority_share"]
            scores = scores - shares.first().reindex(scores.index, level="task")
        elif first["relative_to"] == "lsa":
            scores = scores - _mean_scores(summary, {"model": "lsa"}, split)
        elif first["relative_to"] == "elsa_1_step":
            one_step = _mean_scores(summary, {"model": "elsa", "beta": 0.1, "steps": 1}, split)
            scores = scores - one_step.reindex(scores.index)
        pieces.append(rows.join(scores.rename("ours"), on=list(scores.index.names)))
    return pd.concat(pieces).sort_index()


def _mean_scores(summary: Summary, row: pd.Series | dict[str, Value], split: str) -> pd.Series:
    """Return our mean accuracies as fractions, for the model and setting of a published `row`."""
    where = as_in_thesis(summary) | {"method": row["model"]}
    by = ["task", "scheme", "dim"]
    if row["model"] == "bow":
        by = ["task", "scheme"]
    elif row["model"] == "elsa":
        where |= {"learning_rate": row["beta"], "steps": row["steps"]}
    elif row["model"] != "lsa":
        by = ["task", "classifier", "dim"]
    return means(chosen(summary, by, split, "accuracy", **where)) / 100


def _accuracies(summary: Summary, number: str, printed_rows: pd.DataFrame) -> Table:
    """Return one of the thesis's tables of accuracies or gains, beside ours."""
    first = printed_rows.iloc[0]
    rows = [
        name
        for name in ("scheme", "classifier", "dim", "split")
        if printed_rows[name].nunique() > 1
    ]
    setting = [
        f"{label} = {first[name]:g}"
        for name, label in (("dim", "k"), ("beta", "rate"), ("steps", "m"))
        if name not in rows and pd.notna(first[name]) and (name, first[name]) != ("steps", 1)
    ]
    title = f"{_MODELS[first['model']]} accuracy"
    if first["relative_to"] in _RELATIVE_TO:
        title += f" {_RELATIVE_TO[first['relative_to']]}"
    title = _titled(", ".join([title, *setting]), number)
    note = protocol_note(summary)
    if first["model"] == "pretrained":
        note += " Our vectors are en_core_web_lg's."
    data = our_cells(summary, printed_rows)
    if printed_rows["bold"].any():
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


def _grid(summary: Summary, number: str, printed_rows: pd.DataFrame) -> Table:
    """Return the table of the values of each parameter that we ran, beside the thesis's."""
    fits = summary.scores(**as_in_thesis(summary), method="elsa", steps=1)
    fits = fits.rename(columns={"learning_rate": "beta"})
    rows = []
    for name, of_parameter in printed_rows.groupby("parameter", sort=False):
        our_values = [value if name == "scheme" else f"{value:g}" for value in set(fits[name])]
        rows.append(
            {
                "parameter": name,
                "ours": ", ".join(sorted(our_values)),
                "published": ", ".join(sorted(of_parameter["value"])),
            }
        )
    settings = len(fits.drop_duplicates(["task", "scheme", "dim", "beta"]))
    note = f"{settings} settings were run, in {len(fits)} fits."
    return Table(_titled("The grid", number), pd.DataFrame(rows), note)


def _epochs(summary: Summary, number: str, printed_rows: pd.DataFrame) -> Table:
    """Return one of the thesis's tables of the mean number of epochs, beside ours."""
    fits = summary.rows("fits", **as_in_thesis(summary), **_EPOCHS_SETTING)
    mean_epochs = np.floor(fits.groupby(["task", "steps"])["epochs"].mean()).rename("ours")
    data = printed_rows.join(mean_epochs, on=["task", "steps"])
    return _beside(_titled("Epochs with m steps in each", number), data, ["steps"], 0)


def _top_words(summary: Summary, number: str, printed_rows: pd.DataFrame) -> Table:
    """Return one of the thesis's lists of the most reweighted words, beside ours."""
    task, scheme = printed_rows.iloc[0][["task", "scheme"]]
    words = summary.rows("word_weights", experiment="words", task=task, scheme=scheme)
    cells = {}
    for end, our_words in extreme_words(words).items():
        listed = printed_rows[printed_rows["end"] == end].sort_values("rank")
        if len(our_words) != len(listed):
            raise NoResults(number)
        cells[f"{end}, ours"] = word_cells(our_words["word"], our_words["weight"])
        cells[f"{end}, published"] = word_cells(listed["word"], listed["value"])
    title = _titled(f"The highest and lowest weights on {task} under {scheme}", number)
    return Table(title, pd.DataFrame(cells), "One split each. Ours has k = 200 and rate 0.1.")
