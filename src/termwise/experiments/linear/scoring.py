"""Score rows from predictions. No method scores itself."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from termwise.datasets.splits import PARTS
from termwise.experiments.cells import encode_answers
from termwise.experiments.results import Results
from termwise.methods.selection import FAILURES
from termwise.statistics.metrics import METRICS, accuracies


@contextmanager
def recording_failure(results: Results, columns: Mapping[str, Any]) -> Iterator[None]:
    """A fit that fails inside gets rows that say so, and the study goes on."""
    try:
        yield
    except FAILURES as failure:
        print(f"{dict(columns)}: {failure}")
        add_scores(results, columns, None)


def add_predictions(
    results: Results,
    columns: Mapping[str, Any],
    outcomes: Mapping[str, tuple[np.ndarray, np.ndarray]],
) -> None:
    """`outcomes` holds each part's predicted and true labels."""
    values: dict[str, float] = {}
    for part, (predicted, truth) in outcomes.items():
        values |= accuracies(part, predicted, truth)
    add_scores(results, columns, values)
    add_test_answers(results, columns, *outcomes["test"])


def add_test_answers(
    results: Results, columns: Mapping[str, Any], predicted: np.ndarray, truth: np.ndarray
) -> None:
    results.add("predictions", **columns, **encode_answers(predicted, np.arange(len(truth)), truth))


def add_scores(
    results: Results, columns: Mapping[str, Any], values: Mapping[str, float] | None
) -> None:
    """`values` has the keys `<part>_<metric>`. None records a failed fit."""
    for part in PARTS:
        for metric in METRICS:
            value = None if values is None else values[f"{part}_{metric}"]
            status = "failed" if values is None else "ok"
            results.add("scores", **columns, split=part, metric=metric, value=value, status=status)
