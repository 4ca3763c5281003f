"""Speeds and word-level results, as the tables, figures and claims share them."""

from contextlib import suppress
from functools import lru_cache

import numpy as np
import pandas as pd

from termwise.experiments.cells import decode
from termwise.methods.registry import resolve
from termwise.reporting.neighbors.runs import experiment_of, tasks_run
from termwise.reporting.summary import NoResults, Summary, select
from termwise.statistics.intervals import Mean, sample_mean
from termwise.studies.soft_cosine.comparisons import PAPER, REGULARIZED
from termwise.studies.soft_cosine.paper_methods import PAPER_METHODS

ALL_PAIRS, PYEMD, WITH_BUILDING = "wmd_all_pairs", "wmd_pyemd", "scm_quant_ortho_with_building"
PRUNED = "wmd_counts"
SPEED_LABELS = {
    **{name: resolve(name).info.label for name in PAPER_METHODS},
    PRUNED: "WMD, pruned",
    "wmd_quant": "WMD, quantized, pruned",
    ALL_PAIRS: "WMD, every pair solved",
    PYEMD: "WMD, every pair by PyEMD",
    WITH_BUILDING: "SCM, regularized, with building S",
}
SCALING_LABELS = {
    "scm_sparse": "SCM, C = 100",
    "scm_double_sum": "SCM, double sum over a full S",
    "wmd": "WMD",
}
ANALOGY_KINDS = ("semantic", "syntactic")


@lru_cache(64)
def test_seconds(summary: Summary) -> tuple[pd.Series, pd.DataFrame]:
    """Return each dataset's number of pairs, and datasets × methods of CPU seconds for them all.

    A method timed on a sample is scaled up. The datasets share the search for similar words.
    """
    tasks = tasks_run(summary, PAPER)
    timings = summary.rows("knn_timings", experiment=PAPER, method=PAPER_METHODS)
    pairs = timings.groupby("task")["pairs"].max()[tasks]
    rows = timings
    for name in (ALL_PAIRS, PYEMD):
        with suppress(NoResults):
            rows = pd.concat([rows, summary.rows(name, experiment=PAPER).assign(method=name)])
    rows = rows.assign(per_pair=rows["seconds"] / rows["pairs"])
    seconds = rows.pivot_table("per_pair", "task", "method").loc[tasks].mul(pairs, axis=0)
    method = REGULARIZED[1]
    building = select(timings, method=method).groupby("task")["build_seconds"].mean()
    search = summary.rows("term_neighbors", experiment=PAPER, method=method)["seconds"].mean()
    seconds[WITH_BUILDING] = seconds[method] + building + search / len(tasks)
    return pairs, seconds[[name for name in SPEED_LABELS if name in seconds]]


def speeds(summary: Summary) -> pd.Series:
    """Return each method's pairs of documents per second, pooled over the datasets."""
    pairs, seconds = test_seconds(summary)
    return pairs.sum() / seconds.sum()


def slopes(summary: Summary) -> dict[str, Mean]:
    """Return each measure's slope of log time on log length, as the mean over the repeats."""
    return {
        name: sample_mean(
            [
                np.polyfit(np.log(rows["words"]), np.log(rows["seconds"]), 1)[0]
                for _, rows in summary.rows("scaling", measure=name).groupby("repeat")
            ]
        )
        for name in SCALING_LABELS
    }


def embeddings_of(summary: Summary, experiment: str) -> tuple[str, str]:
    """Return the names of the experiment's embeddings at 32 bits and at 1 bit."""
    entry = experiment_of(summary, experiment)
    return str(entry.embedding), str(entry.quantized)


def analogy_answers(summary: Summary, embedding: str) -> np.ndarray:
    """Return for each question 100 if the answer is right, 0 if wrong, and NaN if skipped."""
    rows = summary.rows("analogies", embedding=embedding, transform="none")
    rows = rows.sort_values("kind")
    return 100 * np.concatenate([decode(cell) for cell in rows["right"]])


def mean_cosine(summary: Summary, embedding: str) -> float:
    """Return the mean cosine between the embedding's words."""
    return summary.rows("cosines", embedding=embedding, transform="none")["mean"].iloc[0]


def analogy_accuracies(rows: pd.DataFrame) -> dict[str, float]:
    """Return one embedding's percent right by kind and in `total`, and its `questions` count."""
    answers = {row["kind"]: decode(row["right"]) for row in rows.to_dict("records")}
    answers["total"] = np.concatenate(list(answers.values()))
    accuracies = {kind: 100 * float(np.nanmean(right)) for kind, right in answers.items()}
    return accuracies | {"questions": int(np.isfinite(answers["total"]).sum())}
