"""The thesis's protocol: every setting is fitted on the training part, and scored on all three."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from termwise.algorithms.logistic import predict_classes
from termwise.experiments.fit_store import FitStore, digest
from termwise.experiments.inputs import TaskData
from termwise.experiments.linear.scoring import add_predictions, recording_failure
from termwise.experiments.linear.trained_vectors import TrainedVectors
from termwise.experiments.linear.weighted_splits import WeightedSplit
from termwise.experiments.results import Results
from termwise.methods.contract import Context, Method, Setting, Skip, setting_text
from termwise.methods.selection import prepared
from termwise.models.model import predictions

Settings = Mapping[str, Any]
# From a setting to each part's predicted and true labels, and the fit's diagnostics.
Attempt = Callable[[Setting], tuple[dict[str, Any], dict[str, float]]]


def run_method(
    method: Method,
    data: TaskData,
    settings: Settings,
    store: FitStore,
    trained: Sequence[TrainedVectors] = (),
) -> Results:
    """Return the scores of the experiment's `grid` if `settings` has one, else of the method's.

    `trained` holds the vectors of a method that would otherwise train word2vec itself.
    """
    results, grid = Results(), settings.get("grid")
    described = _describe_vectors(results, data, settings)
    for seed in data.splits.by_seed:
        of_split = [vectors for vectors in trained if vectors.seed == seed]
        attempt = cache(partial(_on_texts, method, data, seed, grid or method.grid, of_split))
        data_key = [data.key(seed), [digest(vectors.embedding.vectors) for vectors in of_split]]
        try:
            for place, setting in enumerate(grid or method.grid):
                named = {"setting": setting_text(setting)} if setting else {}
                columns = {"seed": seed, **({**described, **setting} if grid else named)}
                key = [data_key, setting if grid else place]
                results += store.results(key, partial(_scored, attempt, setting, columns))
        except Skip as reason:
            results.add("skipped", seed=seed, reason=str(reason))
    return results


def run_weighted(
    method: Any, weighted: list[WeightedSplit], settings: Settings, store: FitStore
) -> Results:
    """The same for a `WeightedLinear` method, on the experiment's own weights."""
    results = Results()
    for split in weighted:
        attempt, key = cache(partial(_on_weights, method, split, settings)), split.key()
        for setting in settings["grid"]:
            columns = {"seed": split.seed, **setting}
            results += store.results([key, setting], partial(_scored, attempt, setting, columns))
    return results


def _scored(attempt: Callable[[], Attempt], setting: Setting, columns: dict[str, Any]) -> Results:
    results = Results()
    with recording_failure(results, columns):
        outcomes, diagnostics = attempt()(setting)
        results.add("fits", **columns, **diagnostics)
        add_predictions(results, columns, outcomes)
    return results


def _on_texts(
    method: Method,
    data: TaskData,
    seed: int,
    grid: Sequence[Setting],
    trained: Sequence[TrainedVectors],
) -> Attempt:
    parts = {part: data.corpus.subset(rows) for part, rows in data.splits.by_seed[seed].items()}
    texts = {part: own.unlabelled() for part, own in parts.items()}
    if trained:
        method = method.but(trained={vectors.epochs: vectors.embedding for vectors in trained})
    training_seconds = {vectors.epochs: vectors.seconds for vectors in trained}
    start = time.process_time()
    fit = prepared(method, parts["train"], data.context(seed), grid)
    shared, classes = time.process_time() - start, len(data.corpus.classes)

    def attempt(setting: Setting) -> Any:
        start = time.process_time()
        model = fit(setting)
        seconds = shared + time.process_time() - start
        seconds += training_seconds[setting["vector_epochs"]] if trained else 0
        found = {p: (predictions(model, texts[p], classes), own.labels) for p, own in parts.items()}
        return found, {"seconds": seconds}

    return attempt


def _on_weights(method: Any, split: WeightedSplit, settings: Settings) -> Attempt:
    solve = method.solve(split.training(settings["unlabelled"]), Context(split.seed))
    parts = split.parts()

    def attempt(setting: Setting) -> Any:
        start = time.process_time()
        fit = solve(setting)
        diagnostics = {"seconds": time.process_time() - start, **fit.diagnostics}
        found = {
            p: (predict_classes(M @ fit.coef + fit.intercept), y) for p, (M, y) in parts.items()
        }
        return found, diagnostics

    return attempt


def _describe_vectors(results: Results, data: TaskData, settings: Settings) -> dict[str, Any]:
    if not data.vectors:
        return {}
    known = data.vectors.aligned(data.corpus.terms).astype(bool).max(axis=1)
    columns = {"embedding": settings["embedding"], "dim": data.vectors.vectors.shape[1]}
    results.add("coverage", **columns, tokens=known[data.corpus.tokens].mean(), words=known.mean())
    return columns
