"""From labelled texts to a model: choose on validation rows, score on test rows, refit on all."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from tqdm import tqdm

from termwise.algorithms.embeddings.store import Embedding
from termwise.core.errors import InputError
from termwise.methods.contract import Context, Method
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
from termwise.models.model import predictions
from termwise.models.scorer import Scorer
from termwise.models.text_model import TextModel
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
    progress: bool = False,
) -> TextModel:
    """The model's `info` tells how it went. Without `test`, it has no held-out scores."""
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
            if rows.can_hold_out and test:
                info["test"] = _test(method, rows, context, chosen)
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


def _test(method: Method, rows: Rows, context: Context, chosen: Trial) -> dict[str, Any]:
    seen = rows.corpus.subset(np.union1d(rows.split["train"], rows.split["valid"]))
    test = rows.corpus.subset(rows.split["test"])
    model = fit_chosen(method, seen, context, chosen)
    majority = np.full_like(test.labels, np.bincount(seen.labels).argmax())
    return {
        "rows": len(test),
        "model": scores(test.labels, predictions(model, test.unlabelled(), len(test.classes))),
        "majority": scores(test.labels, majority),
    }


def _telling_words(strengths: Iterable[np.ndarray], terms: Sequence[str]) -> list[list[str]]:
    telling = []
    for strength in strengths:
        best = np.argsort(-strength, kind="stable")[:_TELLING_WORDS]
        telling.append([terms[term] for term in best if strength[term] > 0])
    return telling
