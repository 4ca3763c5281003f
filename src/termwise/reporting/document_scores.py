"""Each test document's share of a score, read from the table of predictions."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from termwise.experiments.cells import are_right, decode, decode_answers
from termwise.experiments.config.experiments import GIVEN
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.by_class import balanced_accuracy_by_text, f1_by_text
from termwise.statistics.difference import by_cluster

# A row of the scores or of the predictions.
Fit = dict[str, Any]

_BY_CLASS = {"macro_f1": f1_by_text, "balanced_accuracy": balanced_accuracy_by_text}


def stored_predictions(summary: Summary, fit: Fit) -> Fit:
    """Return the row of predictions that belongs to this row of the scores."""
    training_run = fit.get("training_run", summary.training_run)
    for row in _rows(summary.whole, training_run, fit["task"]):
        # Every row also holds the scores of the order that the documents came in.
        if fit["method"] == GIVEN:
            return {
                column.removeprefix("given_"): row[column] for column in row if "given_" in column
            }
        # Only `linear` experiments store their settings here, as each has a row of its own.
        if all(fit[column] == row[column] for column in row if column in fit):
            return row
    raise NoResults(fit)


@lru_cache(64)
def _rows(summary: Summary, training_run: int, task: str) -> list[Fit]:
    """Return a task's rows of predictions, each without its empty cells."""
    rows = summary.view(training_run=training_run).rows("predictions", task=task)
    return [
        {str(column): value for column, value in row.items() if pd.notna(value)}
        for row in rows.to_dict("records")
    ]


def scores_by_document(predictions: Fit, metric: str) -> np.ndarray:
    """Return each document's score as a fraction, or NaN where the method gave no answer."""
    column = {"accuracy": "predicted", "purity": "agreeing"}.get(metric, metric)
    cell = predictions.get(column)
    if cell is None:
        raise NoResults(metric)
    if metric == "accuracy":
        return _are_right(cell)
    return decoded(cell) / (predictions["neighbors"] if metric == "purity" else 1)


def differences_by_document(first: Fit, second: Fit, metric: str) -> np.ndarray:
    """Return points whose mean is the first's lead, for the documents that both answered."""
    if metric in _BY_CLASS and "label" in first:
        return _by_class(metric, first["label"], first["predicted"], second["predicted"])
    differences = 100 * (scores_by_document(first, metric) - scores_by_document(second, metric))
    if "source" in first:
        return by_cluster(differences, decoded(first["source"]).astype(np.intp))
    return differences[np.isfinite(differences)]


# A claim reads each cell again for every dataset that it leaves out.
decoded = lru_cache(2048)(decode)
_are_right = lru_cache(2048)(are_right)


@lru_cache(2048)
def _by_class(metric: str, label: str, first: str, second: str) -> np.ndarray:
    """Return each document's part in the first's lead, given the cells of labels and answers."""
    truth, first_answers, second_answers = decode_answers(label, first, second)
    score_by_text = _BY_CLASS[metric]
    return 100 * (score_by_text(truth, first_answers) - score_by_text(truth, second_answers))
