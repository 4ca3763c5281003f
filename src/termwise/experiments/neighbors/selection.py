"""Choose a setting and k on validation, then test once."""

import json
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from termwise.algorithms.similarity.voting import predict_for_each_k
from termwise.experiments.neighbors.cells import encode
from termwise.experiments.neighbors.task import Task
from termwise.experiments.results import Results

Setting = dict[str, Any]
# From a seed and a part to each of that part's nearest training documents, nearest first.
Search = Callable[[int, str], np.ndarray]

PURITY_NEIGHBORS = 10


class Measure(NamedTuple):
    """The settings to try, in order, and what builds the search for one."""

    settings: Sequence[Setting]
    build: Callable[[Setting], Search]


@dataclass(frozen=True)
class Choice:
    setting: Setting
    k: int
    accuracy: float


@dataclass(frozen=True)
class Found:
    """The nearest training documents of the documents at `positions` in a part."""

    positions: np.ndarray
    indices: np.ndarray
    seconds: float


def evaluate(task: Task, seeds: Sequence[int], measure: Measure, ks: Sequence[int]) -> Results:
    """Each setting is built once for all seeds. The earliest of equally good settings wins."""
    results = Results()
    tried = [
        _validate(task, seeds, measure.build(setting), setting, ks) for setting in measure.settings
    ]
    for seed, choices in zip(seeds, zip(*tried, strict=True), strict=True):
        best = choose(results, seed, choices)
        started = time.process_time()
        search = measure.build(best.setting)
        built = time.process_time()
        indices = search(seed, "test")
        found = Found(np.arange(len(indices)), indices, time.process_time() - built)
        del search  # its matrix must not stay beside the next one
        record_test(results, task, seed, best, found, build_seconds=built - started)
    return results


def _validate(
    task: Task, seeds: Sequence[int], search: Search, setting: Setting, ks: Sequence[int]
) -> list[Choice]:
    return [
        best_k(search(s, "valid"), task.labels(s, "train"), task.labels(s, "valid"), setting, ks)
        for s in seeds
    ]


def best_k(
    indices: np.ndarray,
    train_labels: np.ndarray,
    labels: np.ndarray,
    setting: Setting,
    ks: Sequence[int],
) -> Choice:
    accuracies = (predict_for_each_k(indices, train_labels, ks) == labels).mean(axis=1)
    return Choice(setting, ks[int(accuracies.argmax())], float(accuracies.max()))


def choose(results: Results, seed: int, choices: Iterable[Choice]) -> Choice:
    """Note every setting's validation accuracy, and return the first of the best."""
    choices = list(choices)
    for choice in choices:
        results.add("knn_grid", seed=seed, **choice.setting, k=choice.k, accuracy=choice.accuracy)
    return max(choices, key=lambda choice: choice.accuracy)


def record_test(
    results: Results, task: Task, seed: int, choice: Choice, found: Found, build_seconds: float = 0
) -> None:
    train_labels, all_labels = task.labels(seed, "train"), task.labels(seed, "test")
    labels = all_labels[found.positions]
    (predicted,) = predict_for_each_k(found.indices, train_labels, [choice.k])
    nearest = train_labels[found.indices[:, :PURITY_NEIGHBORS]]
    agreeing = (nearest == labels[:, None]).sum(axis=1)
    for split, metric, value in (
        ("valid", "accuracy", choice.accuracy),
        ("test", "accuracy", np.mean(predicted == labels)),
        ("test", "purity", agreeing.mean() / nearest.shape[1]),
    ):
        row = {"seed": seed, "split": split, "metric": metric, "value": value, "status": "ok"}
        results.add("scores", **row, **choice.setting, k=choice.k)
    results.add(
        "knn_predictions",
        seed=seed,
        train_size=len(train_labels),
        classes=json.dumps(task.splits.classes, ensure_ascii=False),
        neighbors=nearest.shape[1],
        label=encode(all_labels),
        predicted=encode(predicted, found.positions, len(all_labels)),
        agreeing=encode(agreeing, found.positions, len(all_labels)),
    )
    results.add(
        "knn_timings",
        seed=seed,
        pairs=len(labels) * len(train_labels),
        seconds=found.seconds,
        build_seconds=build_seconds,
    )
