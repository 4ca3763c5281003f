"""One method on one task: choose on validation data, refit, and predict the test part once.

All but the test part goes through the very steps of `termwise fit`.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from time import process_time

import numpy as np

from termwise.datasets.splits import held_out_folds, known_rows
from termwise.experiments.cells import encode_answers
from termwise.experiments.comparison.labelling import also_encoding, class_texts_of, drawn_rows
from termwise.experiments.comparison.settings import Settings
from termwise.experiments.comparison.widening import edges, search_grid
from termwise.experiments.fit_store import FitStore
from termwise.experiments.inputs import TaskData
from termwise.experiments.results import Results
from termwise.experiments.sampling import sampled_queries
from termwise.methods.contract import Context, Method, Skip, setting_text
from termwise.methods.holdout import SplitRows, cross_validation, read_rows
from termwise.methods.selection import (
    FAILURES,
    Parts,
    Trial,
    default_trial,
    fit_chosen,
    with_thresholds,
)
from termwise.methods.vectors import vectors_for
from termwise.models.model import Model
from termwise.models.scorer import Scorer
from termwise.models.text_model import TextModel
from termwise.statistics.metrics import CHOOSING_METRICS, metrics
from termwise.text.corpus import Corpus
from termwise.text.tokenizers import OF_RAW_TEXT

_WARM_UP_DOCUMENTS = 300


@dataclass(frozen=True, eq=False)
class _Seen:
    """All that a method sees of a split."""

    rows: SplitRows
    validation: Parts  # empty if no setting is chosen
    context: Context


def run_comparison(
    method: Method,
    data: TaskData,
    settings: Settings,
    store: FitStore,
    suggested: Mapping[int, np.ndarray] | None = None,
) -> Results:
    """Return the method's scores, settings, times and predictions on every split.

    `suggested` has, by seed, the training rows that keep their labels, if `suggest` picked them.
    """
    warm_up = cache(partial(_warm_up, method, data))

    def run(seed: int) -> Results:
        warm_up()
        of_split = Results()
        try:
            seen = _as_fit(method, data, seed, settings, suggested[seed] if suggested else None)
            _run_split(of_split, method, data, seen, settings)
        except Skip as reason:
            of_split.add("skipped", seed=seed, reason=str(reason))
        except FAILURES as failure:
            print(f"split {seed}: {failure}")
            _add_scores(of_split, seed, "test", dict.fromkeys(CHOOSING_METRICS))
        return of_split

    results = Results()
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


def _as_fit(
    method: Method, data: TaskData, seed: int, settings: Settings, suggested: np.ndarray | None
) -> _Seen:
    """Return the split's training texts as `fit` reads them, with the labels that are left."""
    training = data.corpus.subset(known_rows(data.splits.by_seed[seed]))
    class_texts = class_texts_of(training, settings)
    with_label = drawn_rows(training, settings, seed) if suggested is None else suggested
    labelled, unlabelled = training, None
    if with_label is not None:
        labelled = training.subset(with_label)
        if not class_texts and len(np.unique(labelled.truth, axis=0)) < 2:
            raise Skip("all labelled texts are of one class")
        if method.needs.unlabelled:
            unlabelled = training.subset(np.setdiff1d(range(len(training)), with_label)).raw
    rows = read_rows(
        labelled.raw,
        labelled.named_labels(),
        seed,
        method,
        classes=None if training.label_sets is None else training.classes,
        unlabelled=unlabelled,
        class_texts=class_texts,
    )
    if with_label is None:
        # With all labels, even a single setting is validated, as that ranks the methods.
        validation = [rows.for_choosing()] if rows.can_hold_out else []
    else:
        validation = _folds_of_labelled(rows, len(labelled)) if len(method.grid) > 1 else []
    context = Context(
        seed,
        vectors=vectors_for(method, data.vectors, rows.corpus.terms),
        metric=settings["metric"],
        unlabelled=rows.unlabelled,
        encode=also_encoding(class_texts, data.encode),
        class_texts=class_texts,
    )
    return _Seen(rows, validation, context)


def _folds_of_labelled(rows: SplitRows, count: int) -> list[tuple[Corpus, Corpus]]:
    """Return folds of the first `count` rows. The classes' names follow, and are never held out."""
    corpus, folds = rows.corpus, []
    for is_held in held_out_folds(corpus.labels, corpus.originals(), rows.seed):
        is_held[count:] = False
        if is_held.any():
            fitted, held = np.flatnonzero(~is_held), np.flatnonzero(is_held)
            folds.append((corpus.subset(fitted), corpus.subset(held)))
    return folds


def _run_split(
    results: Results, method: Method, data: TaskData, seen: _Seen, settings: Settings
) -> None:
    """Choose a setting, fit it and test it, and add all that this finds to the results."""
    corpus, validation, context = seen.rows.corpus, seen.validation, seen.context
    seed = context.seed
    split = data.splits.by_seed[seed]
    test = data.corpus.subset(split["test"])
    tested = np.arange(len(test))
    start = process_time()
    if len(validation) == 1 and settings["cap"]:
        ((train, valid),) = validation
        parts = dict(zip(split, (part.counts() for part in (train, valid, test)), strict=True))
        sampled, tested = sampled_queries(parts, seed, settings["cap"]).values()
        validation = [(train, valid.subset(sampled))]
    chosen, tried = default_trial(method), method.grid
    if validation:
        chosen, trials = search_grid(method, validation, context, settings.get("widen", 0))
        tried = [trial.setting for trial in trials]
        _add_search(results, seed, trials, chosen)
    if len(validation) == 1:
        chosen = with_thresholds(method, partial(cross_validation, corpus, seed), context, chosen)
    searched = process_time()
    model = fit_chosen(method, corpus, context, chosen)
    fitted = process_time()
    predicted = _answers(model, seen.rows, test.subset(tested))
    # The encoder's work was done beforehand, and counts here. A teacher encodes texts only to fit.
    encoding_to_fit = data.seconds_per_text * (len(corpus) + len(context.unlabelled or ()))
    encoding_to_predict = 0 if isinstance(model, Scorer) else data.seconds_per_text * len(tested)
    results.add(
        "contest_fits",
        seed=seed,
        setting=setting_text(chosen.setting),
        settings=len(tried),
        at_edge=" ".join(edges(chosen.setting, tried)),
        train_size=len(corpus) - len(context.class_texts),
        test_size=len(tested),
        search_seconds=round(searched - start, 4) if len(tried) > 1 else 0.0,
        fit_seconds=round(fitted - searched + encoding_to_fit, 5),
        predict_seconds=round(process_time() - fitted + encoding_to_predict, 6),
    )
    _add_scores(results, seed, "test", metrics(predicted, test.truth[tested]))
    results.add("predictions", seed=seed, **encode_answers(predicted, tested, test.truth))


def _answers(model: Model, rows: SplitRows, test: Corpus) -> np.ndarray:
    """Return the model's answers to the raw test texts, in the shape of `test.truth`."""
    text_model = TextModel("", rows.tokenizer, rows.corpus.classes, model, {})
    if text_model.thresholds_ is not None:
        return text_model._answers(test.raw)
    index_of = {name: index for index, name in enumerate(test.classes)}
    return np.array([index_of[name] for name in text_model.predict(test.raw)])


def _add_search(results: Results, seed: int, trials: list[Trial], chosen: Trial) -> None:
    """Add each setting's validation scores, and the chosen one's as those of the method."""
    for trial in trials:
        scores = {name: (trial.scores or {}).get(name) for name in CHOOSING_METRICS}
        results.add("contest_search", seed=seed, setting=setting_text(trial.setting), **scores)
    _add_scores(results, seed, "valid", chosen.scores or {})


def _add_scores(results: Results, seed: int, part: str, values: Mapping[str, float | None]) -> None:
    """Add a row of the scores for each metric. None stands for a fit that failed."""
    for metric, value in values.items():
        status = "failed" if value is None else "ok"
        results.add("scores", seed=seed, split=part, metric=metric, value=value, status=status)
