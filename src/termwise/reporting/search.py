"""Tables of retrievers on collections."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd

from termwise.experiments.cells import decode
from termwise.experiments.config.study import Study
from termwise.reporting.labels import in_order, label
from termwise.reporting.reads import Reads
from termwise.reporting.section import Output, Section, Table
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Mean, pooled, sample_mean

MEASURES = {"ndcg_10": "nDCG@10", "map": "MAP", "recall_100": "Recall at 100"}
# In a reranking task, the order that the documents came in.
GIVEN = "search engine"
ABOUT = (
    "nDCG@10 is 100 if the ten best documents come first, and counts higher ranks for more. MAP is "
    "the precision at each relevant document's rank, averaged. Recall at 100 is the share of the "
    "relevant documents among the first 100. All are trec_eval's, as means over the queries."
)


def search_label(method: str) -> str:
    return method if method == GIVEN else label(method)


def by_query(summary: Summary, method: str, task: str, measure: str) -> np.ndarray:
    """In percent."""
    if method == GIVEN:
        rows, measure = summary.rows("predictions", task=task), f"given_{measure}"
    else:
        rows = summary.rows("predictions", task=task, method=method)
    if measure not in rows or rows[measure].isna().all():
        raise NoResults(method, measure)
    return 100 * decode(rows[measure].iloc[0])


def gap(summary: Summary, method: str, peer: str, tasks: Sequence[str], measure: str) -> Mean:
    """Paired by query. Each collection counts alike."""
    kept = [task for task in tasks if task not in summary.left_out]
    if not kept:
        raise NoResults(tasks)
    pairs = ([by_query(summary, own, task, measure) for own in (method, peer)] for task in kept)
    return pooled([sample_mean(ours - theirs) for ours, theirs in pairs])


def _tasks(summary: Summary, tasks: Sequence[str] | None) -> Sequence[str]:
    return tasks or list(dict.fromkeys(summary.rows("scores", metric="ndcg_10")["task"]))


def _methods(summary: Summary, tasks: Sequence[str]) -> list[str]:
    return in_order({*summary.rows("searches", task=tasks)["method"]})


def scores(
    summary: Summary, measure: str, tasks: Sequence[str] | None = None, on: str = ""
) -> Table:
    tasks, rows = _tasks(summary, tasks), []
    for method in [*_methods(summary, tasks), GIVEN]:
        row = {}
        for task in tasks:
            with suppress(NoResults):
                row[task] = by_query(summary, method, task, measure).mean()
        rows += [{"method": method, **row}] if row else []
    data = pd.DataFrame(rows, columns=["method", *tasks]).set_index("method")
    if len(tasks) > 1:
        data["mean"] = data.mean(axis=1, skipna=False)
    cells = data.map(lambda x: "" if np.isnan(x) else f"{x:.1f}").rename(index=search_label)
    return Table(
        f"{MEASURES[measure]}{on}, in percent", cells.reset_index(), "", data.reset_index()
    )


def gaps(summary: Summary, measure: str, tasks: Sequence[str] | None = None, on: str = "") -> Table:
    """From BM25, or else from the first method."""
    tasks = _tasks(summary, tasks)
    methods = _methods(summary, tasks)
    peer = next((name for name in methods if search_label(name) == "BM25"), methods[0])
    groups = {task: [task] for task in tasks} | ({"mean": [*tasks]} if len(tasks) > 1 else {})
    cells, records = [], []
    for method in (name for name in methods if name != peer):
        cells.append({"method": search_label(method)})
        for name, own in groups.items():
            with suppress(NoResults):
                found = gap(summary, method, peer, own, measure).estimate()
                cells[-1][name] = found.text(1)
                records.append({"method": method, "minus": peer, "over": name} | vars(found))
    if not records:
        raise NoResults
    note = (
        "Points, with 95% intervals that are paired by query, and not corrected for their number."
    )
    title = f"{MEASURES[measure]}{on}, minus that of {search_label(peer)}"
    return Table(title, pd.DataFrame(cells).fillna(""), note, pd.DataFrame(records))


def settings(summary: Summary) -> Table:
    data = summary.rows("searches")[["method", "setting"]].drop_duplicates()
    note = (
        "Each is the best of its method's grid by mean nDCG@10 on the tasks under `tune_on`, or "
        "else the grid's first."
    )
    return Table("Settings", data.assign(method=data["method"].map(search_label)), note, data)


def collections(summary: Summary) -> Table:
    data = summary.rows("searches")[["task", "documents", "queries"]].drop_duplicates()
    return Table(
        "Collections", data.set_index("task").map("{:,.0f}".format).reset_index(), "", data
    )


def graded_pairs(summary: Summary) -> Table:
    found = summary.rows("scores", metric="spearman")
    data = 100 * found.pivot(index="method", columns="task", values="value")
    data = data.loc[in_order({*data.index})]
    cells = data.map("{:.1f}".format).rename(index=search_label)
    note = "Spearman's correlation with people's scores, in percent. No pair chose a setting."
    return Table("Similarity of sentence pairs", cells.reset_index(), note, data.reset_index())


def paraphrases(summary: Summary) -> Table:
    data = summary.rows("paraphrases")[["task", "weighting", "dim", "C", "pairs", "accuracy", "f1"]]
    means = [
        Mean(100 * share, 1e4 * share * (1 - share) / pairs, pairs - 1)
        for share, pairs in zip(data["accuracy"], data["pairs"], strict=True)
    ]
    cells = data[["task", "weighting"]].assign(
        dimensions=data["dim"].map("{:.0f}".format),
        accuracy=[mean.text(1, "") for mean in means],
        F1=(100 * data["f1"]).map("{:.1f}".format),
    )
    note = (
        "A linear SVM on the sum and the distance of two sentences' latent vectors, and on their "
        "shared runs of words. Unlike Ji and Eisenstein (2013), we have no parser's "
        "features, take an "
        "SVD for their NMF, and factorize the training sentences alone."
    )
    return Table("Recognizing paraphrases, in percent", cells, note, data)


def search_section(study: Study) -> Section | None:
    """Return the section that any study with `search` experiments gets."""
    if not study.search:
        return None
    searches = Reads(job="search")
    tables = {name: Output(partial(scores, measure=name), searches) for name in MEASURES}
    tables["search_gaps"] = Output(partial(gaps, measure="ndcg_10"), searches)
    if any("STSB" in experiment.tasks for experiment in study.search):
        tables["graded_pairs"] = Output(graded_pairs, Reads(job="search", task="STSB"))
    if any(experiment.paraphrases for experiment in study.search):
        tables["paraphrases"] = Output(paraphrases, Reads(job="paraphrases"))
    tables["search_settings"] = Output(settings, searches)
    tables["collections"] = Output(collections, searches)
    return Section("Search", tables, headline="ndcg_10", introduction=ABOUT)
