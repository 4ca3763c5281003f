"""From each query's nearest training documents to a choice of k, and to scores."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from termwise.algorithms.similarity.voting import vote
from termwise.experiments.cells import encode, encode_answers
from termwise.experiments.neighbors.task import Task
from termwise.experiments.results import Columns, Results, Row
from termwise.statistics.metrics import CHOOSING_METRICS, metrics

PURITY_NEIGHBORS = 10


@dataclass(frozen=True, eq=False)
class Choice:
    """A setting and its k, as columns of the scores, with the validation scores by metric."""

    columns: Row
    scores: dict[str, float]


@dataclass(frozen=True)
class Nearest:
    """The nearest training documents of some queries, and the CPU seconds of their search."""

    positions: np.ndarray  # of the queries, within their part
    indices: np.ndarray  # queries × neighbours, nearest first; -1 where there is none
    seconds: float


def _vote_and_score(
    task: Task, seed: int, part: str, nearest: Nearest, k: int
) -> tuple[np.ndarray, dict[str, float]]:
    """Return the class that each query's `k` nearest documents vote for, and the scores."""
    shares = vote(nearest.indices[:, :k], task.labels(seed, "train"), len(task.splits.classes))
    predicted = shares.argmax(axis=1)
    scores = metrics(predicted, task.labels(seed, part)[nearest.positions])
    return predicted, {name: scores[name] for name in CHOOSING_METRICS}


def best_k(
    task: Task, seed: int, nearest: Nearest, columns: Columns, k_values: Sequence[int], metric: str
) -> Choice:
    """Return the first k that is best on the validation part, beside its setting's `columns`."""
    choices = []
    for k in k_values:
        _, scores = _vote_and_score(task, seed, "valid", nearest, k)
        choices.append(Choice({**columns, "k": k}, scores))
    return max(choices, key=lambda choice: choice.scores[metric])


def choose(results: Results, seed: int, choices: Sequence[Choice], metric: str) -> Choice:
    """Note every setting's validation scores, and return the first of the best."""
    for choice in choices:
        results.add("knn_grid", seed=seed, **choice.columns, **choice.scores)
    return max(choices, key=lambda choice: choice.scores[metric])


def record_test(
    results: Results,
    task: Task,
    seed: int,
    choice: Choice,
    nearest: Nearest,
    build_seconds: float = 0,
) -> None:
    """Add the scores, predictions and times of the test queries, under the chosen setting and k."""
    train_labels = task.labels(seed, "train")
    test_labels = task.labels(seed, "test")
    query_labels = test_labels[nearest.positions]
    predicted, scores = _vote_and_score(task, seed, "test", nearest, choice.columns["k"])
    # Purity is the share of a query's very nearest documents that have its label, whatever k is.
    closest = nearest.indices[:, :PURITY_NEIGHBORS]
    agreeing = ((train_labels[closest] == query_labels[:, None]) & (closest >= 0)).sum(axis=1)
    scores["purity"] = agreeing.mean() / closest.shape[1]
    for part, values in ("valid", choice.scores), ("test", scores):
        for metric, value in values.items():
            row = {"seed": seed, "split": part, "metric": metric, "value": value, "status": "ok"}
            results.add("scores", **row, **choice.columns)
    results.add(
        "predictions",
        seed=seed,
        train_size=len(train_labels),
        classes=json.dumps(task.splits.classes, ensure_ascii=False),
        neighbors=closest.shape[1],
        **encode_answers(predicted, nearest.positions, test_labels),
        agreeing=encode(agreeing, nearest.positions, len(test_labels)),
    )
    results.add(
        "knn_timings",
        seed=seed,
        pairs=len(query_labels) * len(train_labels),
        seconds=nearest.seconds,
        build_seconds=build_seconds,
    )
