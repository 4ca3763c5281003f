"""From labelled texts to a model: choose on validation rows, score on test rows, refit on all."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from tqdm import tqdm

from termwise.data.corpus import Corpus, tokenize
from termwise.data.documents import Documents
from termwise.data.splits import Split
from termwise.data.tokens import TOKENIZERS
from termwise.errors import InputError, unknown_choice
from termwise.files import PathLike
from termwise.model.holdout import at_most, distinct_rows, hold_out, scores
from termwise.model.linear import LinearClassifier
from termwise.model.linear_methods import ELSA, LSA, BagOfWords
from termwise.model.method import Method, Part, Settings, Trial
from termwise.model.names import LINEAR_METHODS, METHODS, NEIGHBOR_METHODS
from termwise.model.text_model import Classifier, TextModel
from termwise.weighting.schemes import Weighting, fit_weighting

_LINEAR: dict[str, Callable[[int, int], Method]] = {"bow": BagOfWords, "lsa": LSA, "elsa": ELSA}
_TOKENIZER = "words"
_SCHEME = "log_smooth"
# Choosing takes many fits, so on large data it sees a sample.
_CHOOSING_ROWS = {"train": 20_000, "valid": 10_000}
_TELLING_WORDS = 10


def fit_model(
    documents: Documents,
    method: str | None = None,
    *,
    vectors: PathLike | None = None,
    seed: int = 0,
    threads: int = 1,
    progress: bool = False,
) -> TextModel:
    """With no `method`, the linear ones compete. The model's `info` tells how it went."""
    check_method(method, vectors)
    with tqdm(documents.texts, "words", unit=" rows", **_bar_style(progress)) as texts:
        corpus = tokenize(replace(documents, texts=texts), TOKENIZERS[_TOKENIZER])
    if not corpus.terms:
        raise InputError("no text holds a word. Is another --text column meant?")
    names = [method] if method else LINEAR_METHODS
    methods = {name: _method(name, corpus, vectors, seed, threads) for name in names}
    data = _Data(corpus)
    rows = distinct_rows(corpus)
    split = hold_out(rows, corpus.labels, seed)
    info: dict[str, Any] = {
        "rows": len(corpus),
        "copies": len(corpus) - len(rows),
        "class_sizes": np.bincount(corpus.labels).tolist(),
        "seed": seed,
    }

    name, settings = names[0], methods[names[0]].default
    fits = sum(method.trials for method in methods.values()) + 2
    with tqdm(total=fits, desc="fits", **_bar_style(progress)) as bar:
        if len(split["valid"]):
            best = _search(methods, data, split, seed, bar)
            name = max(best, key=lambda name: best[name].accuracy)
            settings = best[name].settings
            info["validation"] = {
                name: {"accuracy": trial.accuracy, "settings": trial.settings}
                for name, trial in best.items()
            }
            info["test"] = _test(methods[name], settings, data, split)
            bar.update()
        weighting, everything = data.parts(methods[name], np.arange(len(corpus)))
        classifier = methods[name].fit(everything[0], settings)

    info["settings"] = settings
    info["telling_words"] = _telling_words(classifier, everything[0], corpus)
    return TextModel(name, _TOKENIZER, corpus.terms, corpus.classes, weighting, classifier, info)


def check_method(method: str | None, vectors: PathLike | None) -> None:
    if method is not None and method not in METHODS:
        raise InputError(unknown_choice("method", method, METHODS))
    if vectors is not None and method not in NEIGHBOR_METHODS:
        raise InputError("--vectors needs --method scm or --method wmd; the others use none")


def _method(name: str, corpus: Corpus, vectors: PathLike | None, seed: int, threads: int) -> Method:
    if name in _LINEAR:
        return _LINEAR[name](seed, threads)
    from termwise.model.neighbor_methods import Neighbors

    return Neighbors(name, corpus, vectors, seed, threads)


class _Data:
    def __init__(self, corpus: Corpus) -> None:
        self.labels, self._counts = corpus.labels, corpus.counts()

    def parts(self, method: Method, *rows: np.ndarray) -> tuple[Weighting, list[Part]]:
        """Weighted as the first rows dictate. A term that those lack gets the weight zero."""
        weighting = method.restrict(fit_weighting(_SCHEME, self._counts[rows[0]], normalize=True))
        return weighting, [Part(r, weighting.apply(self._counts[r]), self.labels[r]) for r in rows]


def _search(
    methods: Mapping[str, Method], data: _Data, split: Split, seed: int, bar: tqdm
) -> dict[str, Trial]:
    rows = [at_most(size, split[part], data.labels, seed) for part, size in _CHOOSING_ROWS.items()]
    best = {}
    for name, method in methods.items():
        trials = []
        for trial in method.search(*data.parts(method, *rows)[1]):
            trials.append(trial)
            bar.update()
        best[name] = max(trials, key=lambda trial: (trial.accuracy, -trial.loss))
    return best


def _test(method: Method, settings: Settings, data: _Data, split: Split) -> dict[str, Any]:
    _, (seen, test) = data.parts(method, np.union1d(split["train"], split["valid"]), split["test"])
    predicted = method.fit(seen, settings).probabilities(test.X).argmax(axis=1)
    majority = np.full_like(test.y, np.bincount(seen.y).argmax())
    return {
        "rows": len(test.y),
        "model": scores(test.y, predicted),
        "majority": scores(test.y, majority),
    }


def _telling_words(classifier: Classifier, part: Part, corpus: Corpus) -> Sequence[list[str]]:
    """Per class, the words that favour it most; among equals, those that it uses more."""
    telling = []
    total = np.asarray(part.X.sum(axis=0)).ravel()
    mean_coef = classifier.coef.mean(axis=1) if isinstance(classifier, LinearClassifier) else None
    for label in range(len(corpus.classes)):
        inside = part.y == label
        own = np.asarray(part.X[inside].sum(axis=0)).ravel()
        if isinstance(classifier, LinearClassifier):
            strength = (classifier.coef[:, label] - mean_coef) * np.sqrt(own)
        else:
            strength = own / inside.sum() - (total - own) / (~inside).sum()
        best = np.argsort(-strength, kind="stable")[:_TELLING_WORDS]
        telling.append([corpus.terms[term] for term in best if strength[term] > 0])
    return telling


def _bar_style(progress: bool) -> dict[str, Any]:
    # With None, tqdm draws on a terminal only.
    return {"disable": None if progress else True, "delay": 1, "leave": False}
