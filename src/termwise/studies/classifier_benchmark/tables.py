"""The tables of the classifier study."""

from contextlib import suppress
from itertools import product

import pandas as pd

from termwise.reporting.differences import GENERAL, MEAN, Row, by_task_and_mean, difference_table
from termwise.reporting.few_labels import f1_table, mean_scores
from termwise.reporting.section import Table
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Mean
from termwise.studies.classifier_benchmark.design import (
    ALL_LABELS,
    ALL_SIX,
    ENGLISH,
    ENGLISH_ONE_LABEL,
    NO_LABELS,
    ON_THE_CURVE,
    PEERS,
    SUGGESTED_BUDGETS,
)
from termwise.studies.classifier_benchmark.leads import (
    best_peer,
    over_each_best_peer,
    over_nearest_name,
    over_random_labels,
    with_all_labels,
)
from termwise.studies.published import published

_MEANS = {"English mean": ENGLISH, "mean of six": ALL_SIX}
_WAYS_TO_PICK = ("random", "suggested")


def all_labels(summary: Summary) -> Table:
    """Return each method's macro F1 on each dataset, and its means."""
    columns = {name: [tasks] for name, tasks in ALL_SIX.items()}
    columns |= {name: list(datasets.values()) for name, datasets in _MEANS.items()}
    return f1_table(summary, "Test macro F1 with all labels, in percent", ALL_LABELS, columns)


def best_peers(summary: Summary) -> Table:
    """Return wordsum's lead over each dataset's best peer, beside that over the best on average."""
    overall = best_peer(summary, ALL_SIX)
    over_each = by_task_and_mean(over_each_best_peer(summary))
    over_overall = by_task_and_mean(with_all_labels(summary, "wordsum", overall, ALL_SIX))
    rows: list[Row] = []
    for name, lead in over_each.items():
        is_dataset = name not in (MEAN, GENERAL)
        peer = summary.label(best_peer(summary, {name: ALL_SIX[name]})) if is_dataset else ""
        leads = {"lead over it": lead, f"lead over {summary.label(overall)}": over_overall[name]}
        rows.append(({"dataset": name, "best peer": peer}, leads))
    note = (
        "The peers here use no pretraining. A dataset's best one has the highest test score on it, "
        f"which favours the peers. The highest mean is that of {summary.label(overall)}."
    )
    title = "wordsum minus the best peers, in macro F1"
    return difference_table(summary, title, rows, note, across="over")


def leads(summary: Summary) -> Table:
    """Return the mean lead of wordsum, without vectors and with them, over each peer."""
    pairings = [*product(["wordsum", "wordsum_vectors"], [*PEERS, "minilm"])]
    rows: list[Row] = []
    for method, peer in [*pairings, ("wordsum_vectors", "wordsum")]:
        means: dict[str, Mean] = {}
        for name, datasets in _MEANS.items():
            with suppress(NoResults):
                means[name] = with_all_labels(summary, method, peer, datasets).difference()
        rows.append(({"method": method, "minus": peer}, means))
    return difference_table(summary, "wordsum minus each peer, in macro F1", rows, across="over")


def settings_at_edges(summary: Summary) -> Table:
    """Return how many settings each peer tried, and how often it still chose one at an edge."""
    fits = summary.rows("contest_fits", experiment=ALL_LABELS).query("settings > 1")
    if fits.empty:
        raise NoResults
    rows = [
        {
            "method": summary.label(str(method)),
            "choices": len(of_method),
            "fewest settings": of_method["settings"].min(),
            "most settings": of_method["settings"].max(),
            "at an edge": of_method["at_edge"].count(),
        }
        for method, of_method in fits.groupby("method", sort=False)
    ]
    note = "A choice is at an edge if one of its numbers is the least or greatest that was tried."
    return Table("How well the peers' grids fit", pd.DataFrame(rows), note)


def no_labels(summary: Summary) -> Table:
    """Return the macro F1 of both ways to classify by the classes' names alone."""
    columns = {name: [tasks] for name, tasks in ENGLISH_ONE_LABEL.items()}
    columns[MEAN] = list(ENGLISH_ONE_LABEL.values())
    return f1_table(summary, "Test macro F1 with no labels, in percent", NO_LABELS, columns)


def no_label_leads(summary: Summary) -> Table:
    """Return the lead of `fit --classes` over the nearest class name, on each dataset."""
    by_dataset = by_task_and_mean(over_nearest_name(summary))
    rows: list[Row] = [({"dataset": name}, {"lead": lead}) for name, lead in by_dataset.items()]
    title = "wordsum from class names minus the nearest class name, in macro F1"
    return difference_table(summary, title, rows, across="measure")


def suggested_labels(summary: Summary) -> Table:
    """Return macro F1 by the number of labels, for random texts and for suggested ones."""
    by_column: dict[str, dict[int, float]] = {}
    for experiment in summary.study.comparison:
        if experiment.budget:
            with suppress(NoResults):
                for task, by_method in mean_scores(summary, experiment.name).items():
                    column = f"{task}, {'suggested' if experiment.suggest else 'random'}"
                    by_column.setdefault(column, {})[experiment.budget] = by_method.iloc[0]
    if not by_column:
        raise NoResults
    scores = pd.DataFrame(by_column).sort_index().sort_index(axis=1).rename_axis("labels")
    cells = scores.map(lambda score: "" if pd.isna(score) else f"{score:.1f}").reset_index()
    note = f"Means over the draws. The model is always {summary.label(ON_THE_CURVE)}."
    title = "Test macro F1 with random and with suggested labels, in percent"
    return Table(title, cells, note, scores.reset_index())


def suggested_leads(summary: Summary) -> Table:
    """Return the lead of suggested labels over as many random ones, and over twice as many."""
    rows: list[Row] = []
    for factor, budget in product((1, 2), SUGGESTED_BUDGETS):
        with suppress(NoResults):
            pairs = over_random_labels(summary, budget, factor * budget)
            rows.append(({"suggested": budget, "random": factor * budget}, by_task_and_mean(pairs)))
    return difference_table(summary, "Suggested minus random labels, in macro F1", rows)


def beside_published(summary: Summary) -> Table:
    """Return our accuracy on HWU64 beside the published one with equally many labels."""
    rows = []
    for score in published("classifier", "classifiers").to_dict("records"):
        row = {"task": score["task"], "labels": score["labels"]}
        for way in _WAYS_TO_PICK:
            accuracy = mean_scores(summary, f"{way}-{score['labels']}", "accuracy")
            if score["task"] not in accuracy:
                raise NoResults(score["task"])
            row[f"ours, {way}"] = accuracy[score["task"]].iloc[0]
        rows.append(row | {f"{score['system']}, published": score["percent"]})
    scores = pd.DataFrame(rows)
    cells = scores.map(lambda value: f"{value:.1f}" if isinstance(value, float) else value)
    note = (
        "Test accuracy in percent. The last column is other people's work, as read in the "
        "repository jianguoz/Few-Shot-Intent-Detection. CPFT fine-tunes a transformer, on 5 or 10 "
        "texts of each of the 64 classes. Our texts are picked without knowing their classes."
    )
    return Table("Beside a published system", cells, note, scores)
