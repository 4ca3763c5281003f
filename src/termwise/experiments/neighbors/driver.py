"""The soft cosine paper's protocol: choose a retriever's setting and k on validation, test once."""

import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from termwise.experiments.fit_store import FitStore
from termwise.experiments.neighbors.selection import Choice, Nearest, best_k, choose, record_test
from termwise.experiments.neighbors.settings import KnnSettings
from termwise.experiments.neighbors.task import Task
from termwise.experiments.results import Results
from termwise.methods.contract import Index, Retriever, Setting, Skip, grid_of, setting_text
from termwise.text.corpus import Texts


def classify(retriever: Retriever, task: Task, settings: KnnSettings, store: FitStore) -> Results:
    """Return the retriever's validation and test scores on each split, stored or new.

    If the retriever has `parameters`, the experiment's `grid` of them replaces its own.
    """
    keys = {seed: [task.data.key(seed), settings["grid"]] for seed in settings["seeds"]}
    by_seed = {seed: store.load(key) for seed, key in keys.items()}
    if new_seeds := [seed for seed, stored in by_seed.items() if stored is None]:
        start = time.process_time()
        grid = grid_of(**settings["grid"]) if retriever.parameters else retriever.grid
        try:
            evaluated = _evaluate(retriever, task, new_seeds, grid, settings)
        except Skip as reason:
            skipped = [{"seed": seed, "reason": str(reason)} for seed in new_seeds]
            return Results({"skipped": skipped})
        for seed, results in evaluated.items():
            store.save(keys[seed], results, (time.process_time() - start) / len(new_seeds))
        by_seed |= evaluated
    return sum(filter(None, by_seed.values()), Results())


def _evaluate(
    retriever: Retriever,
    task: Task,
    seeds: list[int],
    grid: Sequence[Setting],
    settings: KnnSettings,
) -> dict[int, Results]:
    """Return the results of each seed's split: every setting is validated, and the best tested."""
    k_values = settings["k"]
    metric = settings["metric"]
    matrices = task.matrices()
    if matrices:
        grid = matrices.distinct(grid)
    builders = {}
    valid_texts = {}
    for seed in seeds:
        context = replace(task.context(seed), settings=grid, matrices=matrices)
        builders[seed] = retriever.prepare(task.texts(seed, "train"), context)
        valid_texts[seed] = task.texts(seed, "valid")

    # All splits try one setting before the next, so that they share its matrix.
    choices: dict[int, list[Choice]] = {seed: [] for seed in seeds}
    for setting in grid:
        columns = setting
        if setting and not retriever.parameters:
            columns = {"setting": setting_text(setting)}
        for seed in seeds:
            nearest = _nearest(builders[seed](setting), valid_texts[seed], max(k_values))
            choices[seed].append(best_k(task, seed, nearest, columns, k_values, metric))

    results = {seed: Results() for seed in seeds}
    for seed in seeds:
        best = choose(results[seed], seed, choices[seed], metric)
        test_texts = task.texts(seed, "test")
        if matrices:
            matrices.forget()  # so that building the matrix counts in the time
        started = time.process_time()
        index = builders.pop(seed)(grid[choices[seed].index(best)])
        build_seconds = time.process_time() - started
        nearest = _nearest(index, test_texts, max(k_values))
        del index  # its matrix must not stay beside the next one
        record_test(results[seed], task, seed, best, nearest, build_seconds)
    return results


def _nearest(index: Index, queries: Texts, k: int) -> Nearest:
    """Return the `k` nearest documents of every query, and the time that the search took."""
    started = time.process_time()
    _, indices = index.search(queries, k)
    return Nearest(np.arange(len(indices)), np.asarray(indices), time.process_time() - started)
