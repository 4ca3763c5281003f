"""The fair tests that the paper lacks."""

import numpy as np
import pandas as pd

from termwise.reporting.claims import answer
from termwise.reporting.neighbors.runs import error_of, runs_of
from termwise.reporting.neighbors.tables import by_task
from termwise.reporting.section import Table
from termwise.reporting.summary import Summary
from termwise.statistics.difference import holm
from termwise.statistics.intervals import signed
from termwise.statistics.verdicts import above
from termwise.studies.soft_cosine import comparisons
from termwise.studies.soft_cosine.claims_ours import gain_over_identity
from termwise.studies.soft_cosine.comparisons import (
    IDENTITY,
    NARROW,
    PAPER,
    PLAIN,
    REGULARIZED,
    REPEATED,
    WIDE,
    all_tasks,
    errors_of,
    factor_effect,
    gains_over_identity,
    lead,
    main_experiment,
    run_of,
)

MAIN_QUESTION = "Does regularized SCM beat tf-idf cosine?"
MAIN_NOTE = (
    "Intervals are paired by split, allowing for overlap, or by document where the test set is "
    "fixed. Those of the datasets hold jointly at 95%. "
    "The mean's includes the variance between training runs."
)

_FACTORS = {
    "Idf on": ("idf", (True, False)),
    "Sym on": ("symmetric", (True, False)),
    "Dom on": ("dominant", (True, False)),
    "C = 100, not 800": ("limit", (100, 800)),
    "o = 2, not 1": ("exponent", (2, 1)),
    "o = 4, not 2": ("exponent", (4, 2)),
}
_BIT_PAIRS = (
    ("dense SCM", "trained", "scm_dense", "scm_quant"),
    ("dense SCM", "signs", "scm_dense", "scm_signs"),
    ("sparse SCM", "trained", "scm_ortho", "scm_quant_ortho"),
    ("sparse SCM", "signs", "scm_ortho", "scm_signs_ortho"),
)


def main_gains(summary: Summary) -> pd.DataFrame:
    """Return regularized SCM's gain over tf-idf cosine: a row per dataset, then their mean."""
    gains = gains_over_identity(summary)
    rows = []
    for task in gains:
        experiment = main_experiment(summary, task)
        tfidf_runs = runs_of(summary, experiment, IDENTITY[1], task)
        scm_runs = runs_of(summary, experiment, REGULARIZED[1], task)
        errors = [error_of(tfidf_runs).value, error_of(scm_runs).value]
        rows.append([task, str(len(scm_runs)), *errors])
    data = pd.DataFrame(rows, columns=["task", "splits", "tfidf_error_pct", "scm_error_pct"])
    data.loc[len(data)] = ["mean", "", *data.iloc[:, 2:].mean()]
    mean = gain_over_identity(summary)
    # The datasets' intervals hold jointly. The mean's stands alone.
    estimates = [gain.estimate(len(gains)) for gain in gains.values()] + [mean.estimate()]
    answers = [answer(above(gain), len(gains)) for gain in gains.values()] + [answer(above(mean))]
    p_values = [gain.p_value for gain in (*gains.values(), mean)]
    return data.assign(
        gain=[estimate.value for estimate in estimates],
        low=[estimate.low for estimate in estimates],
        high=[estimate.high for estimate in estimates],
        p=p_values,
        p_holm=holm(p_values),
        text=[estimate.text() for estimate in estimates],
        answer=answers,
    )


def main_question(summary: Summary) -> Table:
    """Return the table of whether regularized SCM beats tf-idf cosine, by dataset."""
    data = main_gains(summary)
    cells = pd.DataFrame(
        {
            "task": data["task"],
            "splits": data["splits"],
            "tf-idf error, %": data["tfidf_error_pct"].map("{:.2f}".format),
            "SCM error, %": data["scm_error_pct"].map("{:.2f}".format),
            "gain, points": data["text"],
            "answer": data["answer"],
        }
    )
    return Table(MAIN_QUESTION, cells, MAIN_NOTE, data.drop(columns="text"))


def against_wmd(summary: Summary) -> Table:
    """Return the table of each WMD's test error beside regularized SCM's."""
    data = comparisons.against_wmd(summary)
    rows = data.assign(
        text=[
            f"{row.wmd_error_pct:.1f} / {row.scm_error_pct:.1f}{' M' if row.significant else ''}"
            for row in data.itertuples()
        ],
        **{"SCM tunes": np.where(data["scm_tuned"], "the whole grid", "k alone")},
    )
    note = "On the same documents. M: significant by McNemar's test, after Benjamini and Hochberg."
    cells = by_task(summary, rows, ["method", "SCM tunes"])
    return Table("Test error of WMD / regularized SCM, %", cells, note, data)


def bits(summary: Summary) -> Table:
    """Return the table of the error at 32 bits and at 1 bit, with equally many dimensions."""
    rows = []
    for measure, source_of_bit, full, one_bit in _BIT_PAIRS:
        for experiment in (NARROW, WIDE):
            arms = [(experiment, full), (experiment, one_bit)]
            errors = errors_of(summary, arms)
            means = np.mean([of_task.mean(axis=0) for of_task in errors], axis=0)
            rows.append(
                {
                    "measure": measure,
                    "dimensions": experiment.removeprefix("dimensions-"),
                    "one bit": source_of_bit,
                    "error at 32 bits": f"{means[0]:.2f}",
                    "error at 1 bit": f"{means[1]:.2f}",
                    "gain": lead(summary, arms[1], arms[0]).text(),
                }
            )
    note = (
        "Means over the datasets, from one training run, each gain with its own 95% interval. "
        "The bit is either trained, or the sign of the 32-bit vector."
    )
    return Table("Bits at equal dimensions, %", pd.DataFrame(rows), note)


def factors(summary: Summary) -> Table:
    """Return the table of what each of the matrix's parameters gains on validation data."""
    rows = []
    for name, (factor, levels) in _FACTORS.items():
        on_one_split = factor_effect(summary, PAPER, factor, levels, "paper")
        row = {"change": name, "the paper's split": signed(on_one_split.value)}
        for rule in ("paper", "gensim"):
            on_ten_splits = factor_effect(summary, REPEATED, factor, levels, rule)
            row[f"ten splits, {rule} rule"] = on_ten_splits.text()
        rows.append(row)
    note = (
        "Regularized SCM, averaged over all pairs of matrices that differ in that factor alone, "
        "each with its own 95% interval. Only datasets without a fixed test set have ten splits."
    )
    return Table("Gain in validation accuracy from one factor, points", pd.DataFrame(rows), note)


def purity(summary: Summary) -> Table:
    """Return the table of how many neighbours share a document's class, before and after t-SNE."""
    rows = []
    for arm in (PLAIN, REGULARIZED, IDENTITY):
        for task in all_tasks(summary):
            maps = summary.rows("map_purity", experiment=PAPER, task=task, method=arm[1])
            mapped = 100 * maps["purity"]
            before = 100 * run_of(summary, arm, task).purity.mean()
            for where, text in (
                ("before projection", f"{before:.1f}"),
                ("2-D t-SNE", f"{mapped.min():.1f} to {mapped.max():.1f}"),
            ):
                rows.append({"where": where, "method": arm[1], "task": task, "text": text})
    data = pd.DataFrame(rows).sort_values("where", ascending=False, kind="stable")
    note = (
        "Before projection: the training neighbours of the test documents. In the maps: the range "
        "over t-SNE's starts, among the sampled documents, whose neighbours are further apart."
    )
    title = "Share of the 10 nearest neighbours with the same class, %"
    return Table(title, by_task(summary, data, ["where", "method"]), note)
