"""Tables of retrievers on collections."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd

from termwise.experiments.config.experiments import GIVEN
from termwise.experiments.config.study import Study
from termwise.reporting.differences import METRIC_NAMES, by_task_and_mean, difference_table
from termwise.reporting.document_scores import scores_by_document, stored_predictions
from termwise.reporting.labels import in_order
from termwise.reporting.pairs import paired
from termwise.reporting.reads import Reads
from termwise.reporting.section import Output, Section, Table
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Mean
from termwise.statistics.metrics import SEARCH_METRICS

MEASURES = {name: METRIC_NAMES[name] for name in SEARCH_METRICS}
_BM25 = "bm25_stems"
ABOUT = (
    "nDCG@10 is 100 if the ten best documents come first, and counts higher ranks for more. MAP is "
    "the precision at each relevant document's rank, averaged. Recall at 100 is the share of the "
    "relevant documents among the first 100. All are trec_eval's, as means over the queries."
)


def by_query(summary: Summary, method: str, task: str, measure: str) -> np.ndarray:
    """Return each query's score, in percent."""
    predictions = stored_predictions(summary, {"task": task, "method": method})
    return 100 * scores_by_document(predictions, measure)


def _tasks(summary: Summary, tasks: Sequence[str] | None) -> Sequence[str]:
    """Return the `tasks` or, if none are named, all that have a score for search."""
    return tasks or list(dict.fromkeys(summary.rows("scores", metric="ndcg_10")["task"]))


def _methods(summary: Summary, tasks: Sequence[str]) -> list[str]:
    return in_order({*summary.rows("searches", task=tasks)["method"]})


def scores(
    summary: Summary, measure: str, tasks: Sequence[str] | None = None, on: str = ""
) -> Table:
    """Return the table of one measure by method and task. `on` is added to its title."""
    tasks = _tasks(summary, tasks)
    rows = []
    for method in [*_methods(summary, tasks), GIVEN]:
        by_task = {}
        for task in tasks:
            with suppress(NoResults):
                by_task[task] = by_query(summary, method, task, measure).mean()
        if by_task:
            rows.append({"method": method, **by_task})
    data = pd.DataFrame(rows, columns=["method", *tasks]).set_index("method")
    if len(tasks) > 1:
        data["mean"] = data.mean(axis=1, skipna=False)
    cells = data.map(lambda score: "" if np.isnan(score) else f"{score:.1f}")
    cells = cells.rename(index=summary.label)
    title = f"{MEASURES[measure]}{on}, in percent"
    return Table(title, cells.reset_index(), "", data.reset_index())


def gaps(summary: Summary, measure: str, tasks: Sequence[str] | None = None, on: str = "") -> Table:
    """Return the table of each method minus the study's baseline, else BM25, else the first."""
    tasks = _tasks(summary, tasks)
    methods = _methods(summary, tasks)
    peer = next(name for name in (summary.study.baseline, _BM25, *methods) if name in methods)
    experiments = [experiment.name for experiment in summary.study.search]
    rows = []
    for method in (name for name in methods if name != peer):
        of = {"experiment": experiments, "method": method, "task": tasks}
        over = of | {"method": peer}
        with suppress(NoResults):
            differences = by_task_and_mean(paired(summary, of, over, metric=measure))
            rows.append(({"method": method, "minus": peer}, differences))
    return difference_table(summary, f"Differences in {MEASURES[measure]}{on}", rows, across="over")


def settings(summary: Summary) -> Table:
    """Return the table of the setting that each method searched with."""
    data = summary.rows("searches")[["method", "setting"]].drop_duplicates()
    note = (
        "Each is the best of its method's grid by mean nDCG@10 on the tasks under `tune_on`, or "
        "else the grid's first."
    )
    return Table("Settings", data.assign(method=data["method"].map(summary.label)), note, data)


def collections(summary: Summary) -> Table:
    """Return the table of each collection's numbers of documents and queries."""
    data = summary.rows("searches")[["task", "documents", "queries"]].drop_duplicates()
    return Table(
        "Collections", data.set_index("task").map("{:,.0f}".format).reset_index(), "", data
    )


def graded_pairs(summary: Summary) -> Table:
    """Return the table of how well each method's similarities follow people's ratings."""
    correlations = summary.rows("scores", metric="spearman")
    data = 100 * correlations.pivot(index="method", columns="task", values="value")
    data = data.loc[in_order({*data.index})]
    cells = data.map("{:.1f}".format).rename(index=summary.label)
    note = "Spearman's correlation with people's scores, in percent. No pair chose a setting."
    return Table("Similarity of sentence pairs", cells.reset_index(), note, data.reset_index())


def paraphrases(summary: Summary) -> Table:
    """Return the table of how well each weighting recognizes paraphrases."""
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
        "shared runs of words, the overlaps. The vectors come from an SVD of the training "
        "sentences, unless the row says otherwise. Ji and Eisenstein (2013) also have a parser's "
        "features. Our NMF stops after 50 steps."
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
