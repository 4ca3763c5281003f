"""Stored test predictions, read back for tables and claims."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from termwise.experiments.cells import RIGHT, decode
from termwise.experiments.config.experiments import Knn
from termwise.reporting.document_scores import decoded
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Estimate
from termwise.statistics.proportions import over_splits


@dataclass(frozen=True)
class Run:
    """One method's answers on one split. Each array has a value for every test document.

    `labels` and `predicted` index `classes`. `purity` is the share of a document's nearest
    neighbours that have its class. Documents outside the method's sample have NaN in the last two.
    """

    classes: list[str]
    labels: np.ndarray
    predicted: np.ndarray
    purity: np.ndarray
    train_size: int

    @property
    def wrong(self) -> np.ndarray:
        """Return for each document 1 if the answer is wrong, 0 if right, and NaN if none."""
        return np.where(np.isnan(self.predicted), np.nan, self.predicted != self.labels)

    @property
    def tested(self) -> int:
        """Return how many documents the method answered."""
        return int(np.isfinite(self.predicted).sum())

    @property
    def test_to_train(self) -> float:
        """Return the number of answered documents over that of the training documents."""
        return self.tested / self.train_size


@lru_cache(2048)
def _answers(label: str, predicted: str) -> np.ndarray:
    """Return the predicted classes, from a cell that stores a right answer as a mere mark."""
    marks = np.array(predicted.split())
    return decode(" ".join(np.where(marks == RIGHT, label.split(), marks)))


def runs_of(summary: Summary, experiment: str, method: str, task: str) -> list[Run]:
    """Return one run for each split, by seed."""
    if task in summary.left_out:
        raise NoResults(task)
    return _runs(summary.view(left_out=()), experiment, method, task)


@lru_cache(512)
def _runs(summary: Summary, experiment: str, method: str, task: str) -> list[Run]:
    rows = summary.rows("predictions", experiment=experiment, method=method, task=task)
    return [
        Run(
            json.loads(row["classes"]),
            decoded(row["label"]),
            _answers(row["label"], row["predicted"]),
            decoded(row["agreeing"]) / row["neighbors"],
            row["train_size"],
        )
        for row in rows.sort_values("seed").to_dict("records")
    ]


def tasks_run(summary: Summary, experiment: str) -> list[str]:
    """Return the experiment's tasks that have results, in the study's order."""
    present = set(summary.rows("predictions", experiment=experiment)["task"])
    return [task for task in experiment_of(summary, experiment).tasks if task in present]


def experiment_of(summary: Summary, name: str) -> Knn:
    """Return the experiment of this name, without the tasks that the summary leaves out."""
    for experiment in summary.study.knn:
        if experiment.name == name and name not in summary.hidden:
            tasks = [task for task in experiment.tasks if task not in summary.left_out]
            return experiment.model_copy(update={"tasks": tasks})
    raise NoResults(name)


def on_same_documents(columns: Sequence[np.ndarray]) -> np.ndarray:
    """Return the columns as documents × methods, without the documents where any has NaN."""
    values = np.column_stack(columns)
    return values[np.isfinite(values).all(axis=1)]


def error_of(runs: Sequence[Run]) -> Estimate:
    """Return the mean test error in percent, with its interval.

    One split has Agresti and Coull's interval, and more have Nadeau and Bengio's.
    """
    errors = [100 * np.nanmean(run.wrong) for run in runs]
    return over_splits(errors, runs[0].tested, runs[0].test_to_train)
