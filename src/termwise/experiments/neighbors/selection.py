"""From each query's nearest training documents to a choice of k, and to scores."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from termwise.algorithms.similarity.voting import vote
from termwise.experiments.cells import encode, encode_answers
from termwise.experiments.neighbors.task import Task
from termwise.experiments.results import Results
from termwise.statistics.metrics import CHOOSING_METRICS, metrics

PURITY_NEIGHBORS = 10


@dataclass(frozen=True, eq=False)
class Choice:
    columns: dict[str, Any]  # the setting and k
    scores: dict[str, float]


@dataclass(frozen=True)
class Found:
    """The nearest training documents of the documents at `positions` in a part."""

    positions: np.ndarray
    indices: np.ndarray
    seconds: float


def _score(task: Task, seed: int, part: str, found: Found, k: int) -> tuple[np.ndarray, Any]:
    shares = vote(found.indices[:, :k], task.labels(seed, "train"), len(task.splits.classes))
    predicted = shares.argmax(axis=1)
    scores = metrics(predicted, task.labels(seed, part)[found.positions])
    return predicted, {name: scores[name] for name in CHOOSING_METRICS}


def best_k(
    task: Task, seed: int, found: Found, setting: Mapping[str, Any], ks: Sequence[int], metric: str
) -> Choice:
    choices = (Choice({**setting, "k": k}, _score(task, seed, "valid", found, k)[1]) for k in ks)
    return max(choices, key=lambda choice: choice.scores[metric])


def choose(results: Results, seed: int, choices: Sequence[Choice], metric: str) -> Choice:
    """Note every setting's validation scores, and return the first of the best."""
    for choice in choices:
        results.add("knn_grid", seed=seed, **choice.columns, **choice.scores)
    return max(choices, key=lambda choice: choice.scores[metric])


def record_test(
    results: Results, task: Task, seed: int, choice: Choice, found: Found, build_seconds: float = 0
) -> None:
    train_labels, all_labels = task.labels(seed, "train"), task.labels(seed, "test")
    labels = all_labels[found.positions]
    predicted, scores = _score(task, seed, "test", found, choice.columns["k"])
    nearest = found.indices[:, :PURITY_NEIGHBORS]
    agreeing = ((train_labels[nearest] == labels[:, None]) & (nearest >= 0)).sum(axis=1)
    scores["purity"] = agreeing.mean() / nearest.shape[1]
    for part, values in ("valid", choice.scores), ("test", scores):
        for metric, value in values.items():
            row = {"seed": seed, "split": part, "metric": metric, "value": value, "status": "ok"}
            results.add("scores", **row, **choice.columns)
    results.add(
        "predictions",
        seed=seed,
        train_size=len(train_labels),
        classes=json.dumps(task.splits.classes, ensure_ascii=False),
        neighbors=nearest.shape[1],
        **encode_answers(predicted, found.positions, all_labels),
        agreeing=encode(agreeing, found.positions, len(all_labels)),
    )
    results.add(
        "knn_timings",
        seed=seed,
        pairs=len(labels) * len(train_labels),
        seconds=found.seconds,
        build_seconds=build_seconds,
    )
