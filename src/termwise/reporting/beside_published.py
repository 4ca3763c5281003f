"""A study's scores beside the published ones that it names."""

from contextlib import suppress
from itertools import product
from math import isnan, nan

import pandas as pd

from termwise.experiments.config.claim_checks import methods_of
from termwise.experiments.config.study import Study
from termwise.reporting.differences import METRIC_NAMES
from termwise.reporting.linear.selection import chosen
from termwise.reporting.reads import Reads
from termwise.reporting.section import Output, Section, Table
from termwise.reporting.summary import NoResults, Summary


def published_section(study: Study) -> Section | None:
    """Return the section that a study with the key `published` gets."""
    if not study.published:
        return None
    reads = Reads(task=[score.task for score in study.published], training_run=0)
    tables = {"published_scores": Output(beside_published, reads)}
    return Section("Beside the published scores", tables, headline="published_scores")


def beside_published(summary: Summary) -> Table:
    """Return a table of methods × tasks, whose cells hold our score and the published one."""
    data = _side_by_side(summary)
    if data["ours"].isna().all():
        raise NoResults
    metrics = [METRIC_NAMES[metric] for metric in data["metric"].unique()]
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for task, method, metric, our_score, published_score, _ in data.itertuples(index=False):
        names = {"method": summary.label(method), "metric": METRIC_NAMES[metric]}
        cell = "–" if isnan(our_score) else f"{our_score:.1f}"
        if not isnan(published_score):
            cell += f" ({published_score:.1f})"
        rows.setdefault((metric, method), names)[task] = cell
    cells = pd.DataFrame(rows.values()).fillna("")
    if len(metrics) == 1:
        cells = cells.drop(columns="metric")
    title = f"Test {' and '.join(metrics)} beside the published, in percent"
    return Table(title, cells, _note(data), data)


def _side_by_side(summary: Summary) -> pd.DataFrame:
    """Return a row for each method, task and metric that has our score or a published one."""
    study = summary.study
    tasks = {task for _, entry in study.experiments() for task in entry.tasks}
    scores = [score for score in study.published if score.task in tasks]
    published = {
        (score.task, score.method, score.metric): (100 * score.value, score.source)
        for score in scores
    }
    methods = dict.fromkeys([*(score.method for score in scores), *methods_of(study)])
    columns = dict.fromkeys((score.metric, score.task) for score in scores)
    rows = [
        (
            task,
            method,
            metric,
            _our_score(summary, metric, method, task),
            *published.get((task, method, metric), (nan, "")),
        )
        for method, (metric, task) in product(methods, columns)
    ]
    data = pd.DataFrame(rows, columns=["task", "method", "metric", "ours", "published", "source"])
    return data.dropna(subset=["ours", "published"], how="all")


def _our_score(summary: Summary, metric: str, method: str, task: str) -> float:
    """Return the mean score in the first experiment with all labels that has one, or else NaN."""
    for _, entry in summary.study.experiments():
        if method in entry.methods and not getattr(entry, "has_few_labels", False):
            with suppress(NoResults):
                where = {"experiment": entry.name, "method": method, "task": task}
                return chosen(summary, ["task"], "test", metric, **where).mean(skipna=False)
    return nan


def _note(data: pd.DataFrame) -> str:
    """Return the table's note: how far apart the scores are, and where they were published."""
    sentences = ["This study's mean, then the published figure in brackets."]
    distances = (data["ours"] - data["published"]).abs().dropna()
    if len(distances):
        sentences.append(
            f"The two are {distances.mean():.1f} points apart on average, and at most "
            f"{distances.max():.1f}."
        )
    if sources := [source for source in data["source"].unique() if source]:
        sentences.append(f"Published in: {'; '.join(sources)}.")
    return " ".join(sentences)
