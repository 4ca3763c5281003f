"""One method on one task: choose on validation data, refit, and predict the test part once.

All but the test part goes through the very steps of `termwise fit`.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import compress
from time import process_time
from typing import Any

import numpy as np

from termwise.datasets.splits import few_of_each, known_rows
from termwise.experiments.cells import encode_answers
from termwise.experiments.fit_store import FitStore
from termwise.experiments.inputs import TaskData
from termwise.experiments.results import Results
from termwise.experiments.sampling import sampled_queries
from termwise.methods.contract import Context, Method, Setting, Skip, setting_text
from termwise.methods.holdout import cross_validation, read_rows
from termwise.methods.selection import (
    FAILURES,
    Parts,
    Trial,
    best_trial,
    default_trial,
    fit_chosen,
    try_settings,
    with_thresholds,
)
from termwise.methods.vectors import vectors_for
from termwise.models.model import Model
from termwise.models.scorer import Scorer
from termwise.models.text_model import TextModel
from termwise.statistics.metrics import CHOOSING_METRICS, metrics
from termwise.text.corpus import Corpus
from termwise.text.tokenizers import OF_RAW_TEXT

Settings = Mapping[str, Any]
_WARM_UP_DOCUMENTS = 300


@dataclass(frozen=True, eq=False)
class _Known:
    """All that a method sees of a split."""

    corpus: Corpus
    choosing: Parts
    context: Context
    predict: Callable[[Model, Corpus], np.ndarray]


def run_comparison(method: Method, data: TaskData, settings: Settings, store: FitStore) -> Results:
    results, warm_up = Results(), cache(partial(_warm_up, method, data))

    def run(seed: int) -> Results:
        warm_up()
        own = Results()
        try:
            _run_split(own, method, data, seed, settings)
        except Skip as reason:
            own.add("skipped", seed=seed, reason=str(reason))
        except FAILURES as failure:
            print(f"split {seed}: {failure}")
            _add_scores(own, seed, "test", dict.fromkeys(CHOOSING_METRICS))
        return own

    for seed in data.splits.by_seed:
        results += store.results(data.key(seed), partial(run, seed))
    return results


def _warm_up(method: Method, data: TaskData) -> None:
    """Import and compile on a sample that has every class, before any clock starts."""
    seed, split = next(iter(data.splits.by_seed.items()))
    rows = np.random.default_rng(seed).permutation(split["train"])
    firsts = np.unique(data.corpus.labels[rows], return_index=True)[1]
    sample = data.corpus.subset(np.union1d(rows[:_WARM_UP_DOCUMENTS], rows[firsts]))
    vectors = data.vectors and data.vectors.restricted_to(sample.terms)
    # A fault that is not the small sample's comes up again.
    with suppress(Exception):
        model = fit_chosen(
            method, sample, replace(data.context(seed), vectors=vectors), default_trial(method)
        )
        model.predict(sample.subset(np.arange(1)).unlabelled())
        if isinstance(model, Scorer) and (score := model.compiled(OF_RAW_TEXT[method.tokenizer])):
            score(sample.raw)


def _as_fit(method: Method, data: TaskData, seed: int, settings: Settings) -> _Known:
    """With all labels, even a single setting is validated, as that ranks the methods."""
    known, others = data.corpus.subset(known_rows(data.splits.by_seed[seed])), None
    if per_class := settings.get("per_class"):
        is_drawn = few_of_each(known, per_class, seed)
        others = list(compress(known.raw, ~is_drawn)) if method.needs.unlabelled else None
        known = known.subset(np.flatnonzero(is_drawn))
    classes = None if known.label_sets is None else known.classes
    rows = read_rows(
        known.raw, known.named_labels(), seed, method, classes=classes, unlabelled=others
    )
    index_of = {name: index for index, name in enumerate(known.classes)}

    def predict(model: Model, test: Corpus) -> np.ndarray:
        fitted = TextModel("", rows.tokenizer, rows.corpus.classes, model, {})
        if fitted.thresholds_ is not None:
            return fitted._answers(test.raw)
        return np.array([index_of[name] for name in fitted.predict(test.raw)])

    if per_class:
        choosing = cross_validation(rows.corpus, seed) if len(method.grid) > 1 else []
    else:
        choosing = [rows.for_choosing()] if rows.can_hold_out else []
    vectors = vectors_for(method, data.vectors, rows.corpus.terms)
    more = {"vectors": vectors, "metric": settings["metric"], "unlabelled": rows.unlabelled}
    return _Known(rows.corpus, choosing, replace(data.context(seed), **more), predict)


def _run_split(
    results: Results, method: Method, data: TaskData, seed: int, settings: Settings
) -> None:
    split = data.splits.by_seed[seed]
    known = _as_fit(method, data, seed, settings)
    test, choosing = data.corpus.subset(split["test"]), known.choosing
    tested, chosen, start = np.arange(len(test)), default_trial(method), process_time()
    if len(choosing) == 1 and settings["cap"]:
        ((train, valid),) = choosing
        parts = dict(zip(split, (part.counts() for part in (train, valid, test)), strict=True))
        sampled, tested = sampled_queries(parts, seed, settings["cap"]).values()
        choosing = [(train, valid.subset(sampled))]
    if choosing:
        trials = list(try_settings(method, choosing, known.context, calibrate=True))
        chosen = _choose(results, seed, trials, settings["metric"])
    if len(choosing) == 1:
        chosen = with_thresholds(
            method, partial(cross_validation, known.corpus, seed), known.context, chosen
        )
    searched = process_time()
    model = fit_chosen(method, known.corpus, known.context, chosen)
    fitted = process_time()
    predicted, read = known.predict(model, test.subset(tested)), len(known.corpus)
    # A teacher encodes texts only to fit.
    to_fit = data.seconds_per_text * (read + len(known.context.unlabelled or ()))
    to_predict = 0 if isinstance(model, Scorer) else data.seconds_per_text * len(tested)
    results.add(
        "contest_fits",
        seed=seed,
        setting=setting_text(chosen.setting),
        settings=len(method.grid),
        at_edge=" ".join(edges(chosen.setting, method.grid)),
        train_size=read,
        test_size=len(tested),
        search_seconds=round(searched - start, 4) if len(method.grid) > 1 else 0.0,
        fit_seconds=round(fitted - searched + to_fit, 5),
        predict_seconds=round(process_time() - fitted + to_predict, 6),
    )
    _add_scores(results, seed, "test", metrics(predicted, test.truth[tested]))
    results.add("predictions", seed=seed, **encode_answers(predicted, tested, test.truth))


def _choose(results: Results, seed: int, trials: list[Trial], metric: str) -> Trial:
    for trial in trials:
        scores = {name: (trial.scores or {}).get(name) for name in CHOOSING_METRICS}
        results.add("contest_search", seed=seed, setting=setting_text(trial.setting), **scores)
    best = best_trial(trials, metric)
    _add_scores(results, seed, "valid", best.scores or {})
    return best


def _add_scores(results: Results, seed: int, part: str, values: Mapping[str, Any]) -> None:
    for metric, value in values.items():
        status = "failed" if value is None else "ok"
        results.add("scores", seed=seed, split=part, metric=metric, value=value, status=status)


def edges(setting: Setting, grid: Sequence[Setting]) -> list[str]:
    """The numbers at an end of their range. With two values that would say nothing."""
    names = []
    for name, value in setting.items():
        tried = {other[name] for other in grid if isinstance(other.get(name), int | float)}
        if len(tried) > 2 and isinstance(value, int | float) and value in (min(tried), max(tried)):
            names.append(name)
    return names
