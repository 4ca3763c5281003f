"""A fitted model that predicts from raw text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from termwise.core.errors import InputError
from termwise.models.model import Model, predictions, probabilities
from termwise.models.scorer import FromRaw, Scored, Scorer
from termwise.text.corpus import Texts, batches
from termwise.text.tokenizers import OF_RAW_TEXT, TOKENIZERS

_BATCH_CHARACTERS = 500_000
# Compiled code takes half a second to load, so it waits for this many characters. A call counts
# as many, as more calls tend to follow.
_WORTH_COMPILING, _PER_CALL = 1_000_000, 20_000


@dataclass
class Decisions:
    """Where a text can have several labels, it has a list of them and one of probabilities."""

    labels: list[Any] = field(default_factory=list)
    probabilities: list[Any] = field(default_factory=list)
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
    thresholds_ : where a text can have several labels, the probability from which each is given.
    """

    _until_compiled: float = _WORTH_COMPILING
    _compiled: FromRaw | None = None

    def __init__(
        self, method: str, tokenizer: str, classes: list[str], model: Model, info: dict[str, Any]
    ) -> None:
        self.method = method
        self.classes_ = np.array(classes, dtype=object)
        self.info = info
        self._tokenizer = tokenizer
        self._model = model

    @property
    def thresholds_(self) -> np.ndarray | None:
        return getattr(self._model, "thresholds", None)

    @property
    def _scorer(self) -> Scorer:
        if not isinstance(self._model, Scorer):
            raise InputError(f"a model of {self.method} can be neither saved nor explained")
        return self._model

    def __repr__(self) -> str:
        terms = f", {len(self._model.terms)} terms" if isinstance(self._model, Scorer) else ""
        return f"<{self.method} model: {len(self.classes_)} classes{terms}>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_compiled": None}

    def predict(self, texts: Iterable[str]) -> Any:
        """One label per text or, where there can be several, a list with the likeliest first."""
        if self.thresholds_ is not None:
            return self._label_lists(self.predict_proba(texts), self.thresholds_)[0]
        if isinstance(self._model, Scorer):
            found = [own.probabilities.argmax(axis=1) for own in self._scored(texts, False)]
        else:
            found = [predictions(self._model, own, len(self.classes_)) for own in self._read(texts)]
        return self.classes_[np.concatenate([np.empty(0, np.intp), *found])]

    def predict_proba(self, texts: Iterable[str]) -> np.ndarray:
        """Texts × classes. For the kNN methods, these are shares of the neighbours' votes."""
        classes = len(self.classes_)
        if isinstance(self._model, Scorer):
            found = [own.probabilities for own in self._scored(texts, False)]
        else:
            found = [probabilities(self._model, own, classes) for own in self._read(texts)]
        return np.concatenate([np.empty((0, classes)), *found])

    def explain(self, texts: Iterable[str], n_words: int = 5) -> list[list[str]]:
        """The words of each text that speak most for its predicted label, strongest first."""
        return [strongest_words(words, n_words) for words in self.word_scores(texts)]

    def word_scores(self, texts: Iterable[str]) -> list[dict[str, float]]:
        """What each word of each text adds to its label's lead over the runner-up, most first.

        Except for the kNN methods, they add up to the log odds of those two labels, less the log
        odds that an empty text gets. With several labels, it is the summed log odds of those that
        the text gets, or else of the likeliest.
        """
        return self._decide(texts, explain=True).words

    def _decide(
        self, texts: Iterable[str], explain: bool, top: int = 0, threshold: float | None = None
    ) -> Decisions:
        """`threshold` replaces those of a model of several labels."""
        decisions = Decisions()
        for scored in self._scored(texts, explain):
            shares = scored.probabilities
            if self.thresholds_ is None:
                labels, sure = self.classes_[shares.argmax(1)].tolist(), shares.max(1).tolist()
            else:
                least = self.thresholds_ if threshold is None else threshold
                labels, sure = self._label_lists(shares, least)
            decisions.labels += labels
            decisions.probabilities += sure
            if top:
                ranked = np.argsort(-shares, axis=1, kind="stable")[:, :top]
                best = np.take_along_axis(shares, ranked, axis=1).tolist()
                rows = zip(self.classes_[ranked].tolist(), best, strict=True)
                decisions.top += [list(zip(*row, strict=True)) for row in rows]
            decisions.words += _by_word(scored)
            decisions.unknown += int(np.sum(~scored.known))
        return decisions

    def _label_lists(self, shares: np.ndarray, least: Any) -> tuple[list[Any], list[Any]]:
        rows, labels = np.nonzero(shares >= least)
        labels = labels[np.lexsort((-shares[rows, labels], rows))]
        names, sure = self.classes_[labels].tolist(), shares[rows, labels].tolist()
        spans = list(pairwise(np.searchsorted(rows, np.arange(len(shares) + 1)).tolist()))
        return [names[a:b] for a, b in spans], [sure[a:b] for a, b in spans]

    def _scored(self, texts: Iterable[str], explain: bool) -> Iterator[Scored]:
        for batch in batches(each_text(texts), _BATCH_CHARACTERS):
            if not (explain or self._compiled):
                self._until_compiled -= sum(map(len, batch)) + _PER_CALL
                if self._until_compiled < 0 and self._tokenizer in OF_RAW_TEXT:
                    self._compiled = self._scorer.compiled(OF_RAW_TEXT[self._tokenizer])
            if self._compiled and not explain:
                yield self._compiled(batch)
            else:
                yield self._scorer.score(self._words(batch), explain)

    def _read(self, texts: Iterable[str]) -> Iterator[Texts]:
        return map(self._words, batches(each_text(texts), _BATCH_CHARACTERS))

    def _words(self, batch: list[str]) -> Texts:
        return Texts.of(list(map(TOKENIZERS[self._tokenizer], batch)), batch)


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
    order = (-evidence.data.round(12)).tolist()
    for start, end in pairwise(evidence.indptr.tolist()):
        own = zip(order[start:end], words[start:end], strict=True)
        yield {word: 0.0 - score for score, word in sorted(own)}
