"""The evidence of the fair tests."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from termwise.reporting.linear.selection import chosen, pooled, pooled_by
from termwise.reporting.section import Table
from termwise.reporting.summary import Summary
from termwise.studies.elsa_thesis.claims_baselines import unit_row_bow, unlabelled_gain
from termwise.studies.elsa_thesis.claims_gain import rate_scores
from termwise.studies.elsa_thesis.claims_training import time_to_target
from termwise.studies.elsa_thesis.scores import (
    DIMS,
    FEW_TASKS,
    best_lsa,
    tuned,
    tuned_gain,
    tuned_lead,
    vector_scores,
)

_NOTE = "Intervals are 95%, over splits that all methods share, and allow for their overlap."


def _by_level(columns: Mapping[str, pd.Series], level: str, sign: str = "+") -> pd.DataFrame:
    """A row for each value of the index level, with joint intervals down each column."""
    cells = {
        name: {key: mean.estimate(len(each)).text(2, sign) for key, mean in each.items()}
        for name, values in columns.items()
        if (each := pooled_by(values, level))
    }
    return pd.DataFrame(cells).rename_axis(level).reset_index()


def main_question(summary: Summary) -> Table:
    columns = {
        "eLSA minus LSA, C = 1": tuned_gain(summary, C=1),
        "eLSA minus LSA, tuned C": tuned_gain(summary),
        "eLSA minus BOW, tuned C": tuned_gain(summary, "bow"),
        "the same, in balanced accuracy": tuned_gain(summary, "bow", metric="balanced_accuracy"),
        "eLSA minus LSA, tuned C, balanced": tuned_gain(summary, metric="balanced_accuracy"),
    }
    overall = pd.DataFrame([{"rows": "all"} | {k: pooled(v).text() for k, v in columns.items()}])
    parts = [_by_level(columns, by).rename(columns={by: "rows"}) for by in ("scheme", "task")]
    note = f"{_NOTE} They hold jointly over the schemes, and over the tasks."
    return Table(
        "The main question, in points of test accuracy", pd.concat([overall, *parts]), note
    )


def dimensions(summary: Summary) -> Table:
    rows = []
    for dim in DIMS:
        pairs = {"eLSA minus LSA": ("elsa", "lsa"), "eLSA minus BOW": ("elsa", "bow")}
        pairs["LSA minus BOW"] = ("lsa", "bow")
        leads = {name: tuned_lead(summary, *pair, dim) for name, pair in pairs.items()}
        splits = len(leads["LSA minus BOW"].index.unique("seed"))
        rows.append({"k": dim, "splits": splits} | {n: pooled(v).text() for n, v in leads.items()})
    note = (
        "Means over all tasks, each with its own 95% interval. At k = 200, six schemes with C "
        "tuned; at 300 and 400, four schemes, each with the C chosen at 200."
    )
    return Table("The fair test by dimensions, in points of accuracy", pd.DataFrame(rows), note)


def controls(summary: Summary) -> Table:
    few: dict[str, Any] = {"task": FEW_TASKS}
    lsa, scaled = tuned(summary, "lsa", C=1, **few), chosen(summary, experiment="scaled")
    unique = {
        m: chosen(summary, experiment="deduplicated", method=m) for m in ("bow", "lsa", "elsa")
    }
    # Choosing the scheme too is what a practitioner would do.
    best = {m: chosen(summary, ["task"], experiment="tuned", method=m) for m in unique}
    differences = {
        "One learned scale minus LSA, C = 1 (CR, MR, DESC)": scaled - lsa,
        "eLSA minus one learned scale, C = 1 (CR, MR, DESC)": tuned(summary, "elsa", C=1, **few)
        - scaled,
        "eLSA minus LSA, scheme and C tuned": best["elsa"] - best["lsa"],
        "eLSA minus BOW, scheme and C tuned": best["elsa"] - best["bow"],
        "eLSA minus LSA, MPQA without duplicates, tfidf": unique["elsa"] - unique["lsa"],
        "eLSA minus BOW, MPQA without duplicates, tfidf": unique["elsa"] - unique["bow"],
        "LSA with unlabelled text minus without (CR, MR, DESC)": unlabelled_gain(summary),
    }
    rows = [{"comparison": name, "points": pooled(d).text()} for name, d in differences.items()]
    return Table("Controls", pd.DataFrame(rows), _NOTE)


def rates(summary: Summary) -> Table:
    columns = {f"rate {rate:g}": scores for rate, scores in rate_scores(summary).items()}
    columns["chosen on validation"] = chosen(summary, experiment="rates")
    note = f"{_NOTE} Means of tfidf and tfig at C = 1."
    return Table("Test accuracy by learning rate", _by_level(columns, "task", ""), note)


def steps(summary: Summary) -> Table:
    reached = time_to_target(summary)
    rows = [
        {
            "m": m,
            "test accuracy": pooled(chosen(summary, experiment="more-steps", steps=m)).text(2, ""),
            "epochs to the target": pooled(reached["epoch"][m]).text(1, ""),
            "CPU seconds to the target": pooled(reached["seconds"][m]).text(2, ""),
        }
        for m in reached.index.unique("steps")
    ]
    note = f"{_NOTE} A split's target is the best validation accuracy that every m reaches."
    return Table("Steps per epoch", pd.DataFrame(rows), note)


def stochastic(summary: Summary) -> Table:
    scores = summary.scores(experiment="stochastic")
    rows = [
        {
            "rate of w'": rate,
            "rate of the classifier": alpha,
            "test accuracy": pooled(100 * runs.set_index("seed")["value"]).text(2, ""),
            "deviation": f"{100 * runs['value'].std():.2f}",
            "diverged": int((runs["status"] != "ok").sum()),
        }
        for (rate, alpha), runs in scores.groupby(["learning_rate", "classifier_rate"])
    ]
    return Table("Algorithm 2 on CR with tfidf", pd.DataFrame(rows), _NOTE)


def schemes(summary: Summary) -> Table:
    columns = {"C = 1": tuned(summary, "bow", C=1), "tuned C": tuned(summary, "bow")}
    columns["tuned C, unit rows"] = unit_row_bow(summary)
    return Table("BOW's mean test accuracy by scheme", _by_level(columns, "scheme", ""), _NOTE)


def word_vectors(summary: Summary) -> Table:
    columns = {
        "best LSA": best_lsa(summary),
        "word2vec, LR": vector_scores(summary, "fair-vectors", "word2vec", "lr"),
        "pretrained, LR": vector_scores(summary, "fair-vectors", "pretrained", "lr"),
        "pretrained, SVC": vector_scores(summary, "fair-vectors", "pretrained", "svc"),
    }
    return Table("Word vectors under fair tuning", _by_level(columns, "task", ""), _NOTE)


def _means(
    title: str, rows: pd.DataFrame, by: list[str], columns: list[str], note: str, digits: int = 3
) -> Table:
    data = rows.groupby(by, sort=False)[columns].mean()
    cells = (
        data.map(f"{{:.{digits}f}}".format)
        .reset_index()
        .rename(columns=lambda c: c.replace("_", " "))
    )
    return Table(title, cells, note, data.reset_index())


def stability(summary: Summary) -> Table:
    columns = ["top_overlap", "frequency_matched_overlap", "rank_correlation"]
    columns += ["share_below_1", "share_above_1"]
    note = (
        "Means over ten pairs of splits. Overlap counts the ten highest words; the correlation "
        "covers words in five or more documents. The shuffled labels are the same in all splits."
    )
    rows = summary.rows("stability", experiment=["words", "shuffled", "words-unit-rows"])
    return _means(
        "Stability of the weights", rows, ["experiment", "task", "scheme"], columns, note, 2
    )


def stop_words(summary: Summary) -> Table:
    note = "Means over ten splits: test accuracy with the weight as learned, at 1 and at 0."
    rows, columns = summary.rows("watched", task="CR"), ["weight", "learned", "reset", "removed"]
    return _means("Two stop words on CR", rows, ["word", "scheme"], columns, note)


def spectrum(summary: Summary) -> Table:
    note = "The first and the 400th, by a dense method, before and after training. Means."
    title = "Singular values of the TREC tasks under tfchi2"
    return _means(title, summary.rows("spectrum"), ["task", "stage"], ["largest", "smallest"], note)


def stages(summary: Summary) -> Table:
    setting = {
        "method": "elsa",
        "scheme": "none",
        "dim": 200,
        "learning_rate": 0.1,
        "steps": [1, 5],
    }
    experiments = ["cold-cost", "grid", "steps"]
    fits = summary.rows("fits", experiment=experiments, task=["CR", "TREC-DESC"], **setting)
    names = ["svd", "classifier", "gradient"]
    each = {name: 1000 * fits[f"{name}_seconds"] / (fits["epochs"] + 1) for name in names}
    fits = fits.assign(**each, solver=fits.reindex(columns=["solver"]).fillna("warm"))
    note = "Taken during the study, beside other jobs. docs/performance.md has clean timings."
    return _means("CPU milliseconds per epoch", fits, ["task", "solver", "steps"], names, note, 1)
