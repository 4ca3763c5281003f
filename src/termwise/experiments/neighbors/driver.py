"""The soft cosine paper's protocol: choose a retriever's setting and k on validation, test once."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from termwise.experiments.fit_store import FitStore
from termwise.experiments.neighbors.selection import Found, best_k, choose, record_test
from termwise.experiments.neighbors.task import Task
from termwise.experiments.results import Results
from termwise.methods.contract import Retriever, Setting, Skip, grid_of, setting_text

Settings = Mapping[str, Any]


def classify(retriever: Retriever, task: Task, settings: Settings, store: FitStore) -> Results:
    """The experiment's `grid` replaces the retriever's own, for the `parameters` that it has."""
    keys = {seed: [task.data.key(seed), settings["grid"]] for seed in settings["seeds"]}
    by_seed = {seed: store.load(key) for seed, key in keys.items()}
    if new := [seed for seed, found in by_seed.items() if found is None]:
        start = time.process_time()
        grid = grid_of(**settings["grid"]) if retriever.parameters else retriever.grid
        try:
            evaluated = evaluate(retriever, task, new, grid, settings)
        except Skip as reason:
            return Results({"skipped": [{"seed": seed, "reason": str(reason)} for seed in new]})
        for seed, results in evaluated.items():
            store.save(keys[seed], results, (time.process_time() - start) / len(new))
        by_seed |= evaluated
    return sum(filter(None, by_seed.values()), Results())


def evaluate(
    retriever: Retriever, task: Task, seeds: list[int], grid: Sequence[Setting], settings: Settings
) -> dict[int, Results]:
    """The splits take each setting in turn, and so share its matrix."""
    ks, metric, matrices = settings["k"], settings["metric"], task.matrices()
    grid = matrices.distinct(grid) if matrices else grid
    builders, valid, choices = {}, {}, {seed: list[Any]() for seed in seeds}
    for seed in seeds:
        context = replace(task.context(seed), settings=grid, matrices=matrices)
        builders[seed] = retriever.prepare(task.texts(seed, "train"), context)
        valid[seed] = task.texts(seed, "valid")
    for setting in grid:
        named = {"setting": setting_text(setting)} if setting else {}
        for seed in seeds:
            nearest = builders[seed](setting).search(valid[seed], max(ks))[1]
            found = Found(np.arange(len(nearest)), np.asarray(nearest), 0)
            columns = setting if retriever.parameters else named
            choices[seed].append(best_k(task, seed, found, columns, ks, metric))
    results = {seed: Results() for seed in seeds}
    for seed in seeds:
        best, test = choose(results[seed], seed, choices[seed], metric), task.texts(seed, "test")
        if matrices:
            matrices.forget()
        started = time.process_time()
        index = builders.pop(seed)(grid[choices[seed].index(best)])
        built = time.process_time()
        nearest = np.asarray(index.search(test, max(ks))[1])
        found = Found(np.arange(len(nearest)), nearest, time.process_time() - built)
        del index  # its matrix must not stay beside the next one
        record_test(results[seed], task, seed, best, found, build_seconds=built - started)
    return results
