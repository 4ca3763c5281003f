"""The paper's own tables about classification, with ours beside the published numbers."""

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
    """Return the value in this format, or an empty string if it is missing."""
    return "" if pd.isna(value) else format(value, f"z{pattern}")


def errors_beside_published(summary: Summary) -> pd.DataFrame:
    """Return the rows of the paper's experiment from `errors`, with the column `published_pct`."""
    in_paper = published("soft-cosine", "soft_cosine_test_error").query("published == 1")
    lookup = in_paper.set_index(["dataset", "method"])["error_pct"].rename("published_pct")
    return errors(summary, [PAPER]).join(lookup, on=["task", "method"])


def test_error(summary: Summary) -> Table:
    """Return the table of test errors by task, with our row above the published one."""
    data = errors_beside_published(summary)
    our_rows = data.assign(source="ours")
    published_rows = data.dropna(subset="published_pct").assign(source="published")
    published_rows["text"] = [number(value, "g") for value in published_rows["published_pct"]]
    order = {name: place for place, name in enumerate(data["method"].unique())}
    rows = pd.concat([our_rows, published_rows]).sort_values(
        "method", key=lambda methods: methods.map(order), kind="stable"
    )
    note = "With 95% Agresti-Coull intervals." + sample_note(data) + stand_in_note(summary)
    cells = by_task(summary, rows, ("method", "source"))
    return Table("Test error, %", cells, note, data.drop(columns=["text", "experiment"]))


def relative_errors(summary: Summary) -> pd.DataFrame:
    """Return a row for each method: its mean error, and that in percent of BoW's."""
    published_rows = published("soft-cosine", "soft_cosine_relative_error")
    published_percents = published_rows.set_index("method")["pct_of_bow"]
    rows = []
    for method in (*PAPER_METHODS, "identity", "bm25"):
        by_dataset = errors_of(summary, [(PAPER, method), (PAPER, "cosine_counts")])
        ratio = over_documents(by_dataset, lambda error, of_bow: 100 * error / of_bow).estimate()
        rows.append(
            {
                "method": method,
                "mean_error_pct": np.mean([errors[:, 0].mean() for errors in by_dataset]),
                "pct_of_bow": ratio.value,
                "low": ratio.low,
                "high": ratio.high,
                "published": published_percents.get(method, np.nan),
            }
        )
    return pd.DataFrame(rows)


def relative_error(summary: Summary) -> Table:
    """Return the table of each method's mean error in percent of BoW's."""
    data = relative_errors(summary)
    cells = data[["method"]].assign(
        **{
            "mean error, %": data["mean_error_pct"].map(number),
            "% of BoW's": [
                f"{row.pct_of_bow:.1f} [{row.low:.1f}, {row.high:.1f}]" for row in data.itertuples()
            ],
            "published": data["published"].map(number),
        }
    )
    note = "A ratio of means over the datasets, on the same documents, with paired 95% intervals."
    return Table(
        "Error relative to BoW", labelled(summary, cells), note + stand_in_note(summary), data
    )


def speeds_beside_published(summary: Summary) -> pd.DataFrame:
    """Return a row for each method with its pairs per second, `ours` and `published`."""
    published_rows = published("soft-cosine", "soft_cosine_speed").set_index("method")
    published_speeds = published_rows["pairs_per_second_per_core"]
    # The slides solve every pair with PyEMD, so their WMD does not belong beside our pruned search.
    published_speeds = published_speeds.rename({"wmd_counts": PYEMD}).drop("wmd_quant")
    data = pd.DataFrame({"ours": speeds(summary)}).rename_axis("method")
    return data.join(published_speeds.rename("published")).reset_index()


SPEED_NOTE = (
    "Ours is CPU time on one thread, with weighting. PyEMD's is the time inside its "
    "C++ solver. The slides ran on a 2.26 GHz Xeon X7560."
)


def speed(summary: Summary) -> Table:
    """Return the table of each method's pairs of documents per second, to three digits."""
    data = speeds_beside_published(summary)
    cells = data.assign(method=data["method"].map(SPEED_LABELS))
    for name in ("ours", "published"):
        cells[name] = [number(float(f"{value:.3g}"), ",.12g") for value in data[name]]
    note = SPEED_NOTE + stand_in_note(summary)
    return Table("Pairs of documents per second and core", cells, note, data)


def best_parameters(summary: Summary) -> Table:
    """Return the table of sparse SCM's chosen settings beside the published ones."""
    in_paper = published("soft-cosine", "soft_cosine_best_parameters").rename(columns=_OUR_NAMES)
    texts = {(row["task"], row["method"]): setting_text(row) for row in in_paper.to_dict("records")}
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
    """Return the table of how often validation data chose each value of each parameter."""
    in_paper = published("soft-cosine", "soft_cosine_parameter_counts")
    sparse_choices = optima(summary)
    all_choices = summary.scores(experiment=PAPER, method=PAPER_METHODS)
    rows = []
    for name, parameter in _COUNTED.items():
        choices = all_choices if name == "k" else sparse_choices
        values = choices[_OUR_NAMES.get(name, name)].astype(float)
        counts = in_paper[in_paper["parameter"] == name].set_index("value")
        for value in sorted({*values, *counts.index}):
            rows.append(
                {
                    "parameter": parameter,
                    "value": f"{value:g}",
                    "ours": f"{(values == value).sum()} of {len(values)}",
                    "published": f"{counts['count'].get(value, 0)} of {counts['out_of'].iloc[0]}",
                }
            )
    note = "The published counts of k cover six of the seven methods." + stand_in_note(summary)
    return Table("How often each value won", pd.DataFrame(rows), note)


def dataset_sizes(summary: Summary) -> Table:
    """Return the table of each dataset's classes and parts' sizes, beside the published ones."""
    in_paper = published("soft-cosine", "soft_cosine_datasets").set_index("dataset")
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
        our_sizes = select(sizes, task=task).iloc[0]
        row: dict[str, object] = {"task": task}
        for our_name, published_name in columns.items():
            heading = published_name.removeprefix("n_")
            row |= {
                heading: int(our_sizes[our_name]),
                f"{heading}, published": in_paper[published_name].get(task),
            }
        rows.append(row)
    return Table("Dataset sizes", pd.DataFrame(rows), stand_in_note(summary).strip())


def significance(summary: Summary) -> Table:
    """Return the table of each pair of methods' difference in error, with two tests of it."""
    data = comparisons.significance(summary, tasks_run(summary, PAPER))
    pairs = []
    texts = []
    for row in data.itertuples():
        pairs.append(f"{summary.label(row.first)} − {summary.label(row.second)}")
        by_t_test = "T" if row.paper_significant else ""
        by_mcnemar = "M" if row.mcnemar_significant else ""
        texts.append(f"{signed(row.error_difference_pct, 1)} {by_t_test}{by_mcnemar}")
    note = (
        f"T: significant by the paper's t-test, which divides by n twice "
        f"({data['paper_significant'].sum()} of {len(data)}). M: by McNemar's exact test "
        f"({data['mcnemar_significant'].sum()}). Both are adjusted after Benjamini and Hochberg."
    )
    cells = by_task(summary, data.assign(pair=pairs, text=texts), ["pair"])
    return Table("Differences in test error, points", cells, note, data)
