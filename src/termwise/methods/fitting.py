"""From labelled texts to a model: choose on validation rows, score on test rows, refit on all."""

from collections.abc import Iterable, Sequence
from math import floor
from typing import Any

import numpy as np
from tqdm import tqdm

from termwise.algorithms.embeddings.store import Embedding
from termwise.core.errors import InputError
from termwise.datasets.splits import known_rows
from termwise.methods.contract import Context, Method
from termwise.methods.evaluation import answered, rarely_found
from termwise.methods.holdout import Rows, read_rows, scores
from termwise.methods.loading import missing_packages
from termwise.methods.registry import resolve
from termwise.methods.selection import (
    FAILURES,
    Trial,
    best_trial,
    default_trial,
    fit_chosen,
    try_settings,
)
from termwise.methods.vectors import vectors_for
from termwise.models.model import Model, predictions, probabilities
from termwise.models.scorer import Scorer
from termwise.models.text_model import TextModel
from termwise.statistics.selective import assured_precision, threshold_for
from termwise.text.corpus import Corpus
from termwise.text.tokenizers import NEWEST

_TELLING_WORDS = 10


def usable(method: Method, name: str, has_vectors: bool) -> Method:
    """The method that will be fitted, if it has what it needs."""
    if has_vectors and method.with_vectors:
        method = resolve(method.with_vectors)
    if has_vectors and method.needs.vectors == "none":
        raise InputError(f"{name} uses no --vectors; wordsum, scm and wmd do")
    if not has_vectors and method.needs.vectors == "required":
        raise InputError(f"{name} needs --vectors")
    if missing := missing_packages(method):
        raise InputError(f"{name} needs {', '.join(missing)}: docs/methods.md says what to install")
    return method


def fit_model(
    texts: Sequence[str],
    labels: Sequence[str],
    method: Method,
    name: str,
    *,
    vectors: Any = None,
    seed: int = 0,
    threads: int = 1,
    metric: str = "accuracy",
    test: bool = True,
    precision: float | None = None,
    progress: bool = False,
) -> TextModel:
    """The model's `info` tells how it went. Without `test`, it has no held-out scores.

    With `precision`, it has the `threshold` from which on that share of its answers is right.
    """
    method = usable(method, name, vectors is not None)
    # With None, tqdm draws on a terminal only.
    style: Any = {"disable": None if progress else True, "delay": 1, "leave": False}
    rows = read_rows(texts, labels, seed)
    corpus, info, chosen = rows.corpus, rows.facts() | {"seed": seed}, default_trial(method)
    context = Context(seed, threads, vectors_for(method, vectors, corpus.terms))
    if context.vectors:
        info["vector_coverage"] = _coverage(context.vectors, corpus)
    try:
        with tqdm(total=len(method.grid) + 2, desc="fits", **style) as bar:
            if rows.can_hold_out and len(method.grid) > 1:
                trials = []
                for trial in try_settings(method, *rows.for_choosing(), context, calibrate=True):
                    trials.append(trial)
                    bar.update()
                chosen = best_trial(trials, metric)
                info["validation"] = {name: {**(chosen.scores or {}), "settings": _noted(chosen)}}
            if precision:
                info["threshold"] = _threshold(method, rows, context, chosen, precision)
            if rows.can_hold_out and test:
                info["test"] = _test(method, rows, context, chosen, info.get("threshold"))
            bar.update(bar.total - 1 - bar.n)
            model = fit_chosen(method, corpus, context, chosen)
    except FAILURES as failure:
        raise InputError(f"{name}: {failure}") from failure
    info["text_column"] = None
    info["settings"] = getattr(model, "learned", None) or _noted(chosen)
    if isinstance(model, Scorer):
        info["telling_words"] = _telling_words(model.strengths(corpus), model.terms)
    return TextModel(name, NEWEST, corpus.classes, model, info)


def _noted(trial: Trial) -> dict[str, Any]:
    plain = {k: v.item() if isinstance(v, np.generic) else v for k, v in trial.setting.items()}
    return {**plain, **({"scale": trial.scale} if trial.scale else {})}


def _coverage(vectors: Embedding, corpus: Corpus) -> float:
    known = set(vectors.words)
    return float(np.array([term in known for term in corpus.terms])[corpus.tokens].mean())


def _confidence(model: Model, held_out: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Of each answer, and whether it is right."""
    shares = probabilities(model, held_out.unlabelled(), len(held_out.classes))
    return shares.max(axis=1), shares.argmax(axis=1) == held_out.labels


def _threshold(
    method: Method, rows: Rows, context: Context, chosen: Trial, precision: float
) -> float:
    if not rows.can_hold_out:
        raise InputError("--precision: too few rows to hold any out")
    train, valid = (rows.corpus.subset(rows.split[part]) for part in ("train", "valid"))
    answers = _confidence(fit_chosen(method, train, context, chosen), valid)
    threshold = threshold_for(precision, *answers)
    if threshold is None:
        most = floor(1000 * assured_precision(*answers)) / 1000
        raise InputError(
            f"--precision: no threshold assures {precision:g} on the {len(valid):,} validation "
            f"rows. Ask for {most:g} or less, or label more rows."
        )
    return threshold


def _test(
    method: Method, rows: Rows, context: Context, chosen: Trial, threshold: float | None
) -> dict[str, Any]:
    seen, test = rows.corpus.subset(known_rows(rows.split)), rows.corpus.subset(rows.split["test"])
    model = fit_chosen(method, seen, context, chosen)
    predicted = predictions(model, test.unlabelled(), len(test.classes))
    majority = np.full_like(test.labels, np.bincount(seen.labels).argmax())
    sure = {} if threshold is None else {"answered": answered(threshold, *_confidence(model, test))}
    return {
        "rows": len(test),
        "model": scores(test.labels, predicted),
        "majority": scores(test.labels, majority),
        "rarely_found": rarely_found(test.labels, predicted, test.classes),
        **sure,
    }


def _telling_words(strengths: Iterable[np.ndarray], terms: Sequence[str]) -> list[list[str]]:
    telling = []
    for strength in strengths:
        best = np.argsort(-strength, kind="stable")[:_TELLING_WORDS]
        telling.append([terms[term] for term in best if strength[term] > 0])
    return telling
