"""A fitted model that predicts from raw text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from termwise.core.errors import InputError
from termwise.models.model import Model, known_texts, predictions, probabilities
from termwise.models.scorer import FromRaw, Scored, Scorer
from termwise.text.corpus import Texts, batches
from termwise.text.tokenizers import OfRawText

_BATCH_CHARACTERS = 500_000
# Compiled code takes half a second to load, so it waits for this many characters. A call counts
# as many, as more calls tend to follow.
_WORTH_COMPILING, _PER_CALL = 1_000_000, 20_000


@dataclass
class Decisions:
    """A text's label is None if it misses the threshold.

    Where a text can have several labels, it has a list of them and one of probabilities.
    """

    labels: list[Any] = field(default_factory=list)
    probabilities: list[Any] = field(default_factory=list)
    words: list[dict[str, float]] = field(default_factory=list)  # empty unless asked for
    top: list[list[tuple[str, float]]] = field(default_factory=list)  # the same; likeliest first
    known: list[bool] = field(default_factory=list)  # does the model know a word of the text?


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
        self,
        method: str,
        tokenizer: OfRawText,
        classes: list[str],
        model: Model,
        info: dict[str, Any],
        training_texts: np.ndarray | None = None,
    ) -> None:
        """`training_texts` are their hashes, in ascending order, if they were recorded."""
        self.method = method
        self.classes_ = np.array(classes, dtype=object)
        self._labels_or_none = np.array(
            [*classes, None], dtype=object
        )  # the last for an index of -1
        self.info = info
        self._tokenizer = tokenizer
        self._model = model
        self._training_texts = training_texts

    @property
    def thresholds_(self) -> np.ndarray | None:
        return getattr(self._model, "thresholds", None)

    @property
    def _scorer(self) -> Scorer:
        if not isinstance(self._model, Scorer):
            raise InputError(f"a model of {self.method} can be neither saved nor explained")
        return self._model

    def __repr__(self) -> str:
        return f"<{self.method} model: {len(self.classes_)} classes>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_compiled": None}

    def predict(self, texts: Iterable[str]) -> Any:
        """Return each text's label or, where there can be several, a list, the likeliest first.

        A model that was fitted with a `precision` gives None where it is not sure enough. A text
        without a known word passes no threshold.
        """
        if self.thresholds_ is not None:
            return self._decide(texts, explain=False).labels
        return self._labels_or_none[self._answers(texts)]

    def _answers(self, texts: Iterable[str]) -> np.ndarray:
        """Return each text's class index, or -1 for none; for several labels, texts × labels."""
        classes, threshold = len(self.classes_), self._threshold(None)
        if isinstance(self._model, Scorer) or np.any(threshold):
            parts = [self._chosen(scored, threshold) for scored in self._scored(texts, False)]
        else:
            parts = [predictions(self._model, batch, classes) for batch in self._read(texts)]
        if len(parts) == 1:
            return parts[0]
        none = np.empty(0, np.intp) if self.thresholds_ is None else np.empty((0, classes), bool)
        return np.concatenate([none, *parts])

    def _threshold(self, override: float | None) -> float | np.ndarray:
        if override is not None:
            return override
        return self.info.get("threshold", 0) if self.thresholds_ is None else self.thresholds_

    def _chosen(self, scored: Scored, threshold: float | np.ndarray) -> np.ndarray:
        if self.thresholds_ is not None:
            return scored.confidence >= threshold
        likeliest = scored.scores.argmax(axis=1)
        if not threshold:
            return likeliest
        return np.where(scored.confidence.max(axis=1) >= threshold, likeliest, -1)

    def predict_proba(self, texts: Iterable[str]) -> np.ndarray:
        """Return texts × classes. For the kNN methods, these are shares of the votes."""
        parts = [scored.probabilities for scored in self._scored(texts, False)]
        return np.concatenate([np.empty((0, len(self.classes_))), *parts])

    def _confidence(self, texts: Iterable[str]) -> np.ndarray:
        parts = [scored.confidence for scored in self._scored(texts, False)]
        return np.concatenate([np.empty((0, len(self.classes_))), *parts])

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
        """Return all that `termwise predict` can write. `threshold` replaces the model's own."""
        decisions = Decisions()
        for scored in self._scored(texts, explain):
            shares, chosen = scored.probabilities, self._chosen(scored, self._threshold(threshold))
            if self.thresholds_ is None:
                labels = self._labels_or_none[chosen].tolist()
                sure = shares.max(axis=1).tolist()
            else:
                labels, sure = self._label_lists(shares, chosen)
            decisions.labels += labels
            decisions.probabilities += sure
            if top:
                ranked = np.argsort(-shares, axis=1, kind="stable")[:, :top]
                best = np.take_along_axis(shares, ranked, axis=1).tolist()
                rows = zip(self.classes_[ranked].tolist(), best, strict=True)
                decisions.top += [list(zip(*row, strict=True)) for row in rows]
            decisions.words += _by_word(scored)
            decisions.known += scored.known.tolist()
        return decisions

    def _label_lists(self, shares: np.ndarray, chosen: np.ndarray) -> tuple[list[Any], list[Any]]:
        rows, labels = np.nonzero(chosen)
        labels = labels[np.lexsort((-shares[rows, labels], rows))]
        names, sure = self.classes_[labels].tolist(), shares[rows, labels].tolist()
        spans = list(pairwise(np.searchsorted(rows, np.arange(len(shares) + 1)).tolist()))
        return [names[a:b] for a, b in spans], [sure[a:b] for a, b in spans]

    def _scored(self, texts: Iterable[str], explain: bool) -> Iterator[Scored]:
        if not (explain or isinstance(self._model, Scorer)):
            for words in self._read(texts):
                shares = probabilities(self._model, words, len(self.classes_))
                yield Scored(shares, partial(known_texts, self._model, words), (), None)
            return
        for batch in batches(each_text(texts), _BATCH_CHARACTERS):
            if not (explain or self._compiled):
                self._until_compiled -= sum(map(len, batch)) + _PER_CALL
                if self._until_compiled < 0:
                    self._compiled = self._scorer.compiled(self._tokenizer)
            if self._compiled and not explain:
                yield self._compiled(batch)
            else:
                yield self._scorer.score(self._words(batch), explain)

    def _read(self, texts: Iterable[str]) -> Iterator[Texts]:
        return map(self._words, batches(each_text(texts), _BATCH_CHARACTERS))

    def _words(self, batch: list[str]) -> Texts:
        return Texts.of(list(map(self._tokenizer, batch)), batch)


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
