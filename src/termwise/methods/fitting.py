"""From labelled texts to a model: choose on validation rows, score on test rows, refit on all."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Protocol

import numpy as np
from tqdm import tqdm

from termwise.core.errors import InputError, unknown_choice
from termwise.core.files import PathLike
from termwise.datasets.splits import Split
from termwise.methods.holdout import distinct_rows, hold_out, scores
from termwise.methods.method import Fitted, Trial
from termwise.models.names import LINEAR_METHODS, METHODS, WORDSUM
from termwise.models.text_model import TextModel
from termwise.text.corpus import Corpus, tokenize
from termwise.text.documents import Documents
from termwise.text.tokenizers import TOKENIZERS

_TOKENIZER = "words"
_TELLING_WORDS = 10


class Trainer(Protocol):
    """A method, set up for one corpus. To add one, list it in `_trainer` and `names.py`."""

    trials: int  # how many settings `choose` tries
    facts: dict[str, Any]  # for the model's `info`

    def choose(self, split: Split, bar: tqdm) -> Trial | None:
        """Settle on the settings that later fits use. None if the method has none to choose."""

    def fit(self, rows: np.ndarray) -> Fitted: ...


def fit_model(
    documents: Documents,
    method: str = WORDSUM,
    *,
    vectors: PathLike | None = None,
    seed: int = 0,
    threads: int = 1,
    progress: bool = False,
) -> TextModel:
    """The model's `info` tells how it went."""
    check_method(method, vectors)
    with tqdm(documents.texts, "words", unit=" rows", **_bar_style(progress)) as texts:
        corpus = tokenize(replace(documents, texts=texts), TOKENIZERS[_TOKENIZER])
    if not corpus.terms:
        raise InputError("no text holds a word. Is another --text column meant?")
    trainer = _trainer(method, corpus, vectors, seed, threads)
    originals = corpus.originals()
    rows = distinct_rows(corpus.labels, originals)
    split = hold_out(rows, corpus.labels, originals, seed)
    info: dict[str, Any] = {
        "rows": len(corpus),
        "copies": len(corpus) - len(rows),
        "conflicts": int(np.sum(np.bincount(originals[rows]) > 1)),
        "class_sizes": np.bincount(corpus.labels).tolist(),
        "seed": seed,
    }
    with tqdm(total=trainer.trials + 2, desc="fits", **_bar_style(progress)) as bar:
        if len(split["valid"]) and len(split["test"]):
            if best := trainer.choose(split, bar):
                info["validation"] = {
                    method: {"accuracy": best.accuracy, "settings": best.settings}
                }
            info["test"] = _test(trainer, corpus, split)
            bar.update()
        fitted = trainer.fit(np.arange(len(corpus)))
    info |= trainer.facts
    info["settings"] = fitted.settings
    info["telling_words"] = _telling_words(fitted.strengths(), corpus.terms)
    return TextModel(method, _TOKENIZER, corpus.classes, fitted.scorer, info)


def check_method(method: str, vectors: PathLike | None) -> None:
    if method not in METHODS:
        raise InputError(unknown_choice("method", method, METHODS))
    if vectors is not None and method in LINEAR_METHODS:
        raise InputError(f"--method {method} uses no --vectors; wordsum, scm and wmd do")


def _trainer(
    name: str, corpus: Corpus, vectors: PathLike | None, seed: int, threads: int
) -> Trainer:
    # Imported here, as each brings in its own kernels.
    if name == WORDSUM:
        from termwise.methods.wordsum_trainer import WordsumTrainer

        return WordsumTrainer(corpus, vectors, seed, threads)
    from termwise.methods.weighted_trainer import WeightedTrainer

    return WeightedTrainer(name, corpus, vectors, seed, threads)


def _test(trainer: Trainer, corpus: Corpus, split: Split) -> dict[str, Any]:
    seen, test = np.union1d(split["train"], split["valid"]), corpus.subset(split["test"])
    predicted = trainer.fit(seen).scorer.score(list(test), False).probabilities.argmax(axis=1)
    majority = np.full_like(test.labels, np.bincount(corpus.labels[seen]).argmax())
    return {
        "rows": len(test),
        "model": scores(test.labels, predicted),
        "majority": scores(test.labels, majority),
    }


def _telling_words(strengths: Iterable[np.ndarray], terms: list[str]) -> list[list[str]]:
    telling = []
    for strength in strengths:
        best = np.argsort(-strength, kind="stable")[:_TELLING_WORDS]
        telling.append([terms[term] for term in best if strength[term] > 0])
    return telling


def _bar_style(progress: bool) -> dict[str, Any]:
    # With None, tqdm draws on a terminal only.
    return {"disable": None if progress else True, "delay": 1, "leave": False}
