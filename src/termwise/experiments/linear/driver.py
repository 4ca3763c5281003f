"""The thesis's protocol: every setting is fitted on the training part, and scored on all three."""

import time
from collections.abc import Callable, Sequence
from functools import cache, partial

from termwise.algorithms.logistic import predict_classes
from termwise.experiments.fit_store import FitStore, digest
from termwise.experiments.inputs import TaskData
from termwise.experiments.linear.scoring import Outcomes, add_predictions, recording_failure
from termwise.experiments.linear.settings import OnTextsSettings, OnWeightsSettings
from termwise.experiments.linear.trained_vectors import TrainedVectors
from termwise.experiments.linear.weighted_splits import WeightedSplit
from termwise.experiments.results import Columns, Results
from termwise.methods.contract import Context, Method, Setting, Skip, setting_text
from termwise.methods.selection import prepared
from termwise.methods.weighted import WeightedLinear
from termwise.models.model import predictions

# Fits one setting. It returns each part's answers, and measurements such as the fit's seconds.
FitAndPredict = Callable[[Setting], tuple[Outcomes, dict[str, float]]]


def run_method(
    method: Method,
    data: TaskData,
    settings: OnTextsSettings,
    store: FitStore,
    trained: Sequence[TrainedVectors] = (),
) -> Results:
    """Return the scores of the experiment's `grid` if `settings` has one, else of the method's.

    `trained` holds the vectors of a method that would otherwise train word2vec itself.
    """
    results = Results()
    grid = settings.get("grid") or method.grid
    vector_columns = _describe_vectors(results, data, settings)
    for seed in data.splits.by_seed:
        of_split = [vectors for vectors in trained if vectors.seed == seed]
        # Preparing waits for the first setting that the store lacks, and then happens once.
        prepare = cache(partial(_prepare_on_texts, method, data, seed, grid, of_split))
        data_key = [data.key(seed), [digest(vectors.embedding.vectors) for vectors in of_split]]
        try:
            for position, setting in enumerate(grid):
                if "grid" in settings:
                    key: object = [data_key, setting]
                    columns = {"seed": seed, **vector_columns, **setting}
                else:
                    # A method's own settings may hold any objects, so they go by position and text.
                    key = [data_key, position]
                    columns = {"seed": seed}
                    if setting:
                        columns["setting"] = setting_text(setting)
                results += store.results(key, partial(_scored, prepare, setting, columns))
        except Skip as reason:
            results.add("skipped", seed=seed, reason=str(reason))
    return results


def run_weighted(
    method: WeightedLinear,
    weighted: list[WeightedSplit],
    settings: OnWeightsSettings,
    store: FitStore,
) -> Results:
    """Return the scores of every setting of the experiment's `grid` on each weighted split."""
    results = Results()
    for split in weighted:
        prepare = cache(partial(_prepare_on_weights, method, split, settings["unlabelled"]))
        data_key = split.key()
        for setting in settings["grid"]:
            columns = {"seed": split.seed, **setting}
            fit = partial(_scored, prepare, setting, columns)
            results += store.results([data_key, setting], fit)
    return results


def _scored(prepare: Callable[[], FitAndPredict], setting: Setting, columns: Columns) -> Results:
    """Return the rows of one setting's fit, each with the `columns`. A failure gets rows too."""
    results = Results()
    with recording_failure(results, columns):
        fit_and_predict = prepare()
        outcomes, diagnostics = fit_and_predict(setting)
        results.add("fits", **columns, **diagnostics)
        add_predictions(results, columns, outcomes)
    return results


def _prepare_on_texts(
    method: Method,
    data: TaskData,
    seed: int,
    grid: Sequence[Setting],
    trained: Sequence[TrainedVectors],
) -> FitAndPredict:
    """Do the work that all settings share on this split, and return what fits one of them."""
    parts = {part: data.corpus.subset(rows) for part, rows in data.splits.by_seed[seed].items()}
    texts = {part: corpus.unlabelled() for part, corpus in parts.items()}
    class_count = len(data.corpus.classes)
    if trained:
        method = method.but(trained={vectors.epochs: vectors.embedding for vectors in trained})
    word2vec_seconds = {vectors.epochs: vectors.seconds for vectors in trained}
    start = time.process_time()
    fit = prepared(method, parts["train"], data.context(seed), grid)
    shared_seconds = time.process_time() - start

    def fit_and_predict(setting: Setting) -> tuple[Outcomes, dict[str, float]]:
        start = time.process_time()
        model = fit(setting)
        seconds = shared_seconds + time.process_time() - start
        if trained:
            seconds += word2vec_seconds[setting["vector_epochs"]]
        outcomes = {
            part: (predictions(model, texts[part], class_count), corpus.labels)
            for part, corpus in parts.items()
        }
        return outcomes, {"seconds": seconds}

    return fit_and_predict


def _prepare_on_weights(
    method: WeightedLinear, split: WeightedSplit, with_unlabelled: bool
) -> FitAndPredict:
    """Do the work that all settings share on this split, and return what fits one of them."""
    solve = method.solve(split.training(with_unlabelled), Context(split.seed))
    parts = split.parts()

    def fit_and_predict(setting: Setting) -> tuple[Outcomes, dict[str, float]]:
        start = time.process_time()
        solution = solve(setting)
        diagnostics = {"seconds": time.process_time() - start, **solution.diagnostics}
        outcomes = {
            part: (predict_classes(X @ solution.coef + solution.intercept), y)
            for part, (X, y) in parts.items()
        }
        return outcomes, diagnostics

    return fit_and_predict


def _describe_vectors(results: Results, data: TaskData, settings: OnTextsSettings) -> Columns:
    """Note the share of the corpus that has vectors, and return the columns that name these."""
    if not data.vectors:
        return {}
    has_vector = data.vectors.aligned(data.corpus.terms).astype(bool).max(axis=1)
    columns = {"embedding": settings["embedding"], "dim": data.vectors.vectors.shape[1]}
    token_share = has_vector[data.corpus.tokens].mean()
    results.add("coverage", **columns, tokens=token_share, words=has_vector.mean())
    return columns
