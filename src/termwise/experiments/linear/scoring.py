"""Score rows from predictions. No method scores itself."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from termwise.datasets.splits import PARTS
from termwise.experiments.cells import encode_answers
from termwise.experiments.results import Columns, Results
from termwise.methods.selection import FAILURES
from termwise.statistics.metrics import METRICS, accuracies

# Each part's predicted class indices, and its true ones.
Outcomes = Mapping[str, tuple[np.ndarray, np.ndarray]]


@contextmanager
def recording_failure(results: Results, columns: Columns) -> Iterator[None]:
    """Turn a fit that fails inside the block into rows that say so, so that the study goes on."""
    try:
        yield
    except FAILURES as failure:
        print(f"{dict(columns)}: {failure}")
        add_scores(results, columns, None)


def add_predictions(results: Results, columns: Columns, outcomes: Outcomes) -> None:
    """Add the scores of all parts, and the answer for each test document."""
    values: dict[str, float] = {}
    for part, (predicted, truth) in outcomes.items():
        values |= accuracies(part, predicted, truth)
    add_scores(results, columns, values)
    add_test_answers(results, columns, *outcomes["test"])


def add_test_answers(
    results: Results, columns: Columns, predicted: np.ndarray, truth: np.ndarray
) -> None:
    """Add the row of `predictions` that holds the answer for each test document."""
    results.add("predictions", **columns, **encode_answers(predicted, np.arange(len(truth)), truth))


def add_scores(results: Results, columns: Columns, values: Mapping[str, float] | None) -> None:
    """Add a row for each part and metric, from `values["<part>_<metric>"]`. None is a failure."""
    status = "failed" if values is None else "ok"
    for part in PARTS:
        for metric in METRICS:
            value = None if values is None else values[f"{part}_{metric}"]
            results.add("scores", **columns, split=part, metric=metric, value=value, status=status)
