"""The tables that any kNN study gets."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product

import pandas as pd

from termwise.reporting.differences import by_task_and_mean, difference_table
from termwise.reporting.neighbors.runs import (
    error_of,
    experiment_of,
    runs_of,
)
from termwise.reporting.pairs import paired
from termwise.reporting.section import Table
from termwise.reporting.summary import NoResults, Summary

PARAMETER_LABELS = {
    "k": "k",
    "k1": "k1",
    "limit": "C",
    "symmetric": "Sym",
    "dominant": "Dom",
    "idf": "Idf",
    "threshold": "t",
    "exponent": "o",
    "overflow": "overflow",
}
FLAGS = ("symmetric", "dominant", "idf")


def errors(summary: Summary, experiments: Sequence[str]) -> pd.DataFrame:
    """Return a row for each experiment, method and task: its test error in percent and as text."""
    rows = []
    for keys in _cases(summary, experiments):
        runs = runs_of(summary, **keys)
        error = error_of(runs)
        rows.append(
            {
                **keys,
                "error_pct": error.value,
                "low": error.low,
                "high": error.high,
                "splits": len(runs),
                "tested": runs[0].tested,
                "test_size": len(runs[0].labels),
                "text": error.text(1, "") + (" *" if runs[0].tested < len(runs[0].labels) else ""),
            }
        )
    if not rows:
        raise NoResults(experiments)
    return pd.DataFrame(rows)


def _cases(summary: Summary, experiments: Sequence[str]) -> Iterator[dict[str, str]]:
    """Yield each experiment, method and task that has predictions, in the study's order."""
    keys = ["experiment", "method", "task"]
    present = set(summary.rows("predictions")[keys].itertuples(index=False, name=None))
    for name in experiments:
        experiment = experiment_of(summary, name)
        for case in product([name], experiment.methods, experiment.tasks):
            if case in present:
                yield dict(zip(keys, case, strict=True))


def by_task(
    summary: Summary, data: pd.DataFrame, index: Sequence[str] = ("experiment", "method")
) -> pd.DataFrame:
    """Return the cells of the column `text` with a row for each `index` and a column per task."""
    wide = data.pivot_table("text", list(index), "task", "first", sort=False)
    wide = wide.reindex(data.set_index(list(index)).index.unique(), columns=data["task"].unique())
    return labelled(summary, wide.rename_axis(columns=None).reset_index(allow_duplicates=True))


def labelled(summary: Summary, frame: pd.DataFrame) -> pd.DataFrame:
    """Return the frame with methods' labels for their names, and without a lone experiment."""
    if "experiment" in frame and frame["experiment"].nunique() == 1:
        frame = frame.drop(columns="experiment")
    if "method" in frame:
        frame = frame.assign(method=[summary.label(name) for name in frame["method"]])
    return frame


def sample_note(data: pd.DataFrame) -> str:
    """Return a footnote on the tasks of which only a sample was tested, or an empty string."""
    sampled = data[data["tested"] < data["test_size"]].drop_duplicates("task")
    sizes = [f"{row.task} {row.tested:,} of {row.test_size:,}" for row in sampled.itertuples()]
    return f" * On a seeded sample of the test documents: {', '.join(sizes)}." if sizes else ""


def stand_in_note(summary: Summary) -> str:
    """Return a sentence that names the stand-in datasets, or an empty string."""
    names = ", ".join(summary.stand_ins())
    return f" Stand-in data, which differs from the paper's: {names}." if names else ""


def test_error(summary: Summary, experiments: Sequence[str]) -> Table:
    """Return the table of each method's test error, by task."""
    data = errors(summary, experiments)
    note = (
        "Validation data chose k and the matrix. The 95% interval is Agresti and Coull's for one "
        "split, and allows for their overlap if there are more."
    )
    return Table(
        "Test error of nearest neighbours, %",
        by_task(summary, data),
        note + sample_note(data) + stand_in_note(summary),
        data.drop(columns="text"),
    )


def against_identity(summary: Summary, experiments: Sequence[str]) -> Table:
    """Return the table of each method's gain over tf-idf cosine, by task."""
    cases = [(keys["experiment"], keys["method"]) for keys in _cases(summary, experiments)]
    rows = []
    for experiment, method in dict.fromkeys(cases):
        if method == "identity":
            continue
        names = {"experiment": experiment, "method": method}
        with suppress(NoResults):
            pairs = paired(summary, names, names | {"method": "identity"})
            rows.append((names, by_task_and_mean(pairs)))
    note = "Above zero, the method makes fewer errors than tf-idf cosine on the same documents."
    return difference_table(summary, "Gain over tf-idf cosine", rows, note)


def chosen_settings(summary: Summary, experiments: Sequence[str]) -> Table:
    """Return the table of the settings that validation data chose on the first split."""
    scores = summary.scores(experiment=experiments, split="valid")
    data = scores[scores["seed"] == scores["seed"].min()].dropna(axis=1, how="all")
    parameters = [name for name in PARAMETER_LABELS if name in data]
    data = data[["experiment", "task", "method", *parameters]]
    data = data.assign(text=[setting_text(row) for row in data.to_dict("records")])
    title = "Settings chosen on the first split"
    return Table(title, by_task(summary, data), data=data.drop(columns="text"))


def setting_text(row: Mapping[str, object]) -> str:
    """Return the row's numeric parameters and the flags that are on, as in "k=3 C=100 Sym"."""
    numeric = [name for name in PARAMETER_LABELS if name not in (*FLAGS, "overflow")]
    numbers = [
        f"{PARAMETER_LABELS[name]}={row[name]:g}" for name in numeric if pd.notna(row.get(name))
    ]
    flags = [PARAMETER_LABELS[name] for name in FLAGS if row.get(name) == 1]
    return " ".join([*numbers, *flags])
