"""A fitted model that predicts from raw text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from termwise.core.errors import InputError
from termwise.models.model import Model, predictions, probabilities
from termwise.models.scorer import Scored, Scorer
from termwise.text.corpus import Texts
from termwise.text.tokenizers import TOKENIZERS

# A batch ends at this many words, so that memory does not grow with the input.
_BATCH_WORDS = 200_000


@dataclass
class Decisions:
    labels: list[str] = field(default_factory=list)
    probabilities: list[float] = field(default_factory=list)
    words: list[dict[str, float]] = field(default_factory=list)  # empty unless asked for
    top: list[list[tuple[str, float]]] = field(default_factory=list)  # the same; likeliest first
    unknown: int = 0  # texts without any word that the model knows


class TextModel:
    """What `termwise fit` saves and `load_model` returns.

    Attributes
    ----------
    classes_ : the labels, in the order of `predict_proba`'s columns.
    method : the name of the method that fitted it.
    info : how the model was made: its settings, held-out scores and most telling words.
    """

    def __init__(
        self, method: str, tokenizer: str, classes: list[str], model: Model, info: dict[str, Any]
    ) -> None:
        self.method = method
        self.classes_ = np.array(classes, dtype=object)
        self.info = info
        self._tokenizer = tokenizer
        self._model = model

    @property
    def _scorer(self) -> Scorer:
        if not isinstance(self._model, Scorer):
            raise InputError(f"a model of {self.method} can be neither saved nor explained")
        return self._model

    def __repr__(self) -> str:
        terms = f", {len(self._model.terms)} terms" if isinstance(self._model, Scorer) else ""
        return f"<{self.method} model: {len(self.classes_)} classes{terms}>"

    def predict(self, texts: Iterable[str]) -> np.ndarray:
        """One label per text."""
        found = (predictions(self._model, own, len(self.classes_)) for own in self._batches(texts))
        return self.classes_[np.concatenate([np.empty(0, np.intp), *found])]

    def predict_proba(self, texts: Iterable[str]) -> np.ndarray:
        """Texts × classes. For the kNN methods, these are shares of the neighbours' votes."""
        classes = len(self.classes_)
        found = (probabilities(self._model, batch, classes) for batch in self._batches(texts))
        return np.concatenate([np.empty((0, classes)), *found])

    def explain(self, texts: Iterable[str], n_words: int = 5) -> list[list[str]]:
        """The words of each text that speak most for its predicted label, strongest first."""
        return [strongest_words(words, n_words) for words in self.word_scores(texts)]

    def word_scores(self, texts: Iterable[str]) -> list[dict[str, float]]:
        """What each word of each text adds to its label's lead over the runner-up, most first.

        Except for the kNN methods, they add up to the log odds of those two labels, less the log
        odds that an empty text gets.
        """
        return self._decide(texts, explain=True).words

    def _decide(self, texts: Iterable[str], explain: bool, top: int = 0) -> Decisions:
        decisions = Decisions()
        for batch in self._batches(texts):
            scored = self._scorer.score(batch, explain)
            decisions.labels += self.classes_[scored.probabilities.argmax(axis=1)].tolist()
            decisions.probabilities += scored.probabilities.max(axis=1).tolist()
            if top:
                ranked = np.argsort(-scored.probabilities, axis=1, kind="stable")[:, :top]
                shares = np.take_along_axis(scored.probabilities, ranked, axis=1).tolist()
                rows = zip(self.classes_[ranked].tolist(), shares, strict=True)
                decisions.top += [list(zip(*row, strict=True)) for row in rows]
            decisions.words += _by_word(scored)
            decisions.unknown += int(np.sum(~scored.known))
        return decisions

    def _batches(self, texts: Iterable[str]) -> Iterator[Texts]:
        tokenize = TOKENIZERS[self._tokenizer]
        raw, words, size = [], [], 0
        for text in each_text(texts):
            raw.append(text)
            words.append(tokenize(text))
            size += len(words[-1]) + 1
            if size >= _BATCH_WORDS:
                yield Texts.of(words, raw)
                raw, words, size = [], [], 0
        if raw:
            yield Texts.of(words, raw)


def each_text(texts: Any) -> Iterator[str]:
    if isinstance(texts, str | bytes) or getattr(texts, "ndim", 1) != 1:
        raise InputError("expected a list of texts, or one column of them")
    for number, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"texts must be strings, but text {number} is {text!r}")
        yield text


def strongest_words(scores: dict[str, float], most: int) -> list[str]:
    return [word for word, score in scores.items() if score > 0][: max(most, 0)]


def _by_word(scored: Scored) -> Iterator[dict[str, float]]:
    if (evidence := scored.evidence) is None:
        return
    words = [scored.words[column] for column in evidence.indices.tolist()]
    # Equal scores go by the word, so that a text's answer does not depend on its batch.
    for start, end in pairwise(evidence.indptr.tolist()):
        own = zip((-evidence.data[start:end]).tolist(), words[start:end], strict=True)
        yield {word: -score for score, word in sorted(own)}
