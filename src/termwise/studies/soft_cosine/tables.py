"""The paper's own tables about classification, with ours beside the published numbers."""

from typing import Any

import numpy as np
import pandas as pd

from termwise.reporting.neighbors.runs import experiment_of, tasks_run
from termwise.reporting.neighbors.tables import (
    by_task,
    errors,
    labelled,
    sample_note,
    setting_text,
    stand_in_note,
)
from termwise.reporting.section import Table
from termwise.reporting.summary import Summary, select
from termwise.statistics.intervals import over_documents, signed
from termwise.studies.published import published
from termwise.studies.soft_cosine import comparisons
from termwise.studies.soft_cosine.comparisons import PAPER, errors_of, optima
from termwise.studies.soft_cosine.measurements import PYEMD, SPEED_LABELS, speeds
from termwise.studies.soft_cosine.paper_methods import PAPER_METHODS

# The names that the published files give to our columns.
_OUR_NAMES = {
    "dataset": "task",
    "sym": "symmetric",
    "dom": "dominant",
    "c": "limit",
    "t": "threshold",
    "o": "exponent",
}
_COUNTED = {"idf": "Idf", "sym": "Sym", "dom": "Dom", "c": "C", "t": "t", "o": "o", "k": "k"}


def number(value: float, pattern: str = ".1f") -> str:
    return "" if pd.isna(value) else format(value, f"z{pattern}")


def errors_beside_published(summary: Summary) -> pd.DataFrame:
    theirs = published("soft-cosine", "soft_cosine_test_error").query("published == 1")
    lookup = theirs.set_index(["dataset", "method"])["error_pct"].rename("published_pct")
    return errors(summary, [PAPER]).join(lookup, on=["task", "method"])


def test_error(summary: Summary) -> Table:
    data = errors_beside_published(summary)
    ours = data.assign(source="ours")
    theirs = data.dropna(subset="published_pct").assign(source="published")
    theirs["text"] = [number(value, "g") for value in theirs["published_pct"]]
    order = {name: place for place, name in enumerate(data["method"].unique())}
    rows = pd.concat([ours, theirs]).sort_values(
        "method", key=lambda m: m.map(order), kind="stable"
    )
    note = "With 95% Agresti-Coull intervals." + sample_note(data) + stand_in_note(summary)
    cells = by_task(summary, rows, ("method", "source"))
    return Table("Test error, %", cells, note, data.drop(columns=["text", "experiment"]))


def relative_errors(summary: Summary) -> pd.DataFrame:
    theirs = published("soft-cosine", "soft_cosine_relative_error").set_index("method")[
        "pct_of_bow"
    ]
    rows = []
    for method in (*PAPER_METHODS, "identity", "bm25"):
        both = errors_of(summary, [(PAPER, method), (PAPER, "cosine_counts")])
        ratio = over_documents(both, lambda error, of_bow: 100 * error / of_bow).estimate()
        rows.append(
            {
                "method": method,
                "mean_error_pct": np.mean([errors[:, 0].mean() for errors in both]),
                "pct_of_bow": ratio.value,
                "low": ratio.low,
                "high": ratio.high,
                "published": theirs.get(method, np.nan),
            }
        )
    return pd.DataFrame(rows)


def relative_error(summary: Summary) -> Table:
    data = relative_errors(summary)
    cells = data[["method"]].assign(
        **{
            "mean error, %": data["mean_error_pct"].map(number),
            "% of BoW's": [
                f"{r.pct_of_bow:.1f} [{r.low:.1f}, {r.high:.1f}]" for r in data.itertuples()
            ],
            "published": data["published"].map(number),
        }
    )
    note = "A ratio of means over the datasets, on the same documents, with paired 95% intervals."
    return Table(
        "Error relative to BoW", labelled(summary, cells), note + stand_in_note(summary), data
    )


def speeds_beside_published(summary: Summary) -> pd.DataFrame:
    theirs = published("soft-cosine", "soft_cosine_speed").set_index("method")[
        "pairs_per_second_per_core"
    ]
    theirs = theirs.rename({"wmd_counts": PYEMD}).drop("wmd_quant")
    data = pd.DataFrame({"ours": speeds(summary)}).rename_axis("method")
    return data.join(theirs.rename("published")).reset_index()


SPEED_NOTE = (
    "Ours is CPU time on one thread, with weighting. PyEMD's is the time inside its "
    "C++ solver. The slides ran on a 2.26 GHz Xeon X7560."
)


def speed(summary: Summary) -> Table:
    data = speeds_beside_published(summary)
    cells = data.assign(method=data["method"].map(SPEED_LABELS))
    for name in ("ours", "published"):
        cells[name] = [number(float(f"{value:.3g}"), ",.12g") for value in data[name]]
    note = SPEED_NOTE + stand_in_note(summary)
    return Table("Pairs of documents per second and core", cells, note, data)


def best_parameters(summary: Summary) -> Table:
    theirs = published("soft-cosine", "soft_cosine_best_parameters").rename(columns=_OUR_NAMES)
    texts = {(row["task"], row["method"]): setting_text(row) for row in theirs.to_dict("records")}
    data = optima(summary)
    rows = [
        {
            "method": row["method"],
            "task": row["task"],
            "ours": setting_text(row),
            "published": texts.get((row["task"], row["method"]), ""),
            "best on validation": f"{row['tied']} of {row['matrices']}",
        }
        for row in data.to_dict("records")
    ]
    lowest = summary.rows("term_neighbors", experiment=PAPER)["lowest_cosine"].min()
    note = (
        f"Of tied matrices the earliest wins. The lowest cosine among any word's candidates is "
        f"{lowest:.3f}, so all thresholds below it give one matrix.{stand_in_note(summary)}"
    )
    return Table("Best parameters of sparse SCM", labelled(summary, pd.DataFrame(rows)), note, data)


def parameter_counts(summary: Summary) -> Table:
    theirs, sparse = published("soft-cosine", "soft_cosine_parameter_counts"), optima(summary)
    every = summary.scores(experiment=PAPER, method=PAPER_METHODS)
    rows = []
    for name, parameter in _COUNTED.items():
        ours = (every if name == "k" else sparse)[_OUR_NAMES.get(name, name)].astype(float)
        counts = theirs[theirs["parameter"] == name].set_index("value")
        for value in sorted({*ours, *counts.index}):
            rows.append(
                {
                    "parameter": parameter,
                    "value": f"{value:g}",
                    "ours": f"{(ours == value).sum()} of {len(ours)}",
                    "published": f"{counts['count'].get(value, 0)} of {counts['out_of'].iloc[0]}",
                }
            )
    note = "The published counts of k cover six of the seven methods." + stand_in_note(summary)
    return Table("How often each value won", pd.DataFrame(rows), note)


def dataset_sizes(summary: Summary) -> Table:
    theirs = published("soft-cosine", "soft_cosine_datasets").set_index("dataset")
    columns = {
        "classes": "classes",
        "train_size": "n_fit",
        "valid_size": "n_validation",
        "test_size": "n_test",
    }
    rows = []
    tasks = experiment_of(summary, PAPER).tasks
    sizes = summary.rows("datasets", task=tasks, kind="paper")
    for task in (task for task in tasks if task in set(sizes["task"])):
        ours = select(sizes, task=task).iloc[0]
        row: dict[str, Any] = {"task": task}
        for own, name in columns.items():
            heading = name.removeprefix("n_")
            row |= {heading: int(ours[own]), f"{heading}, published": theirs[name].get(task)}
        rows.append(row)
    return Table("Dataset sizes", pd.DataFrame(rows), stand_in_note(summary).strip())


def significance(summary: Summary) -> Table:
    data = comparisons.significance(summary, tasks_run(summary, PAPER))
    rows = data.assign(
        pair=[f"{summary.label(r.first)} − {summary.label(r.second)}" for r in data.itertuples()],
        text=[
            f"{signed(r.error_difference_pct, 1)} "
            + "T" * r.paper_significant
            + "M" * r.mcnemar_significant
            for r in data.itertuples()
        ],
    )
    note = (
        f"T: significant by the paper's t-test, which divides by n twice "
        f"({data['paper_significant'].sum()} of {len(data)}). M: by McNemar's exact test "
        f"({data['mcnemar_significant'].sum()}). Both are adjusted after Benjamini and Hochberg."
    )
    return Table("Differences in test error, points", by_task(summary, rows, ["pair"]), note, data)
