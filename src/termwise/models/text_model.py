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
    """A model's answers, with an entry for each text in each list.

    A text's label is None if it misses the threshold. Where a text can have several labels, it has
    a list of them and one of probabilities.
    """

    labels: list[Any] = field(default_factory=list)
    probabilities: list[Any] = field(default_factory=list)
    words: list[dict[str, float]] = field(default_factory=list)  # empty unless asked for
    top: list[list[tuple[str, float]]] = field(default_factory=list)  # likewise; likeliest first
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
        """`training_texts` holds those texts' hashes, ascending, if they were recorded."""
        self.method = method
        self.classes_ = np.array(classes, dtype=object)
        # An index of -1, for a text that misses the threshold, picks the None.
        self._labels_or_none = np.array([*classes, None], dtype=object)
        self.info = info
        self._tokenizer = tokenizer
        self._model = model
        self._training_texts = training_texts

    @property
    def thresholds_(self) -> np.ndarray | None:
        """Return each label's threshold, or None where a text has exactly one label."""
        return getattr(self._model, "thresholds", None)

    @property
    def _scorer(self) -> Scorer:
        """The fitted model, for the uses that need a `Scorer`."""
        if not isinstance(self._model, Scorer):
            raise InputError(f"a model of {self.method} can be neither saved nor explained")
        return self._model

    def __repr__(self) -> str:
        return f"<{self.method} model: {len(self.classes_)} classes>"

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_compiled": None}

    def predict(self, texts: Iterable[str]) -> Any:  # noqa: ANN401
        """Return each text's label or, where there can be several, a list, the likeliest first.

        A model that was fitted with a `precision` gives None where it is not sure enough. A text
        without a known word passes no threshold.
        """
        if self.thresholds_ is not None:
            return self._decide(texts, explain=False).labels
        return self._labels_or_none[self._answers(texts)]

    def _answers(self, texts: Iterable[str]) -> np.ndarray:
        """Return each text's class index, or -1 for none; for several labels, texts × labels."""
        classes = len(self.classes_)
        threshold = self._threshold(None)
        if isinstance(self._model, Scorer) or np.any(threshold):
            parts = [self._chosen(scored, threshold) for scored in self._scored(texts, False)]
        else:
            parts = [predictions(self._model, batch, classes) for batch in self._read(texts)]
        if len(parts) == 1:
            return parts[0]
        empty = np.empty(0, np.intp) if self.thresholds_ is None else np.empty((0, classes), bool)
        return np.concatenate([empty, *parts])

    def _threshold(self, override: float | None) -> float | np.ndarray:
        """Return the `override` if any, or else the model's threshold, or one for each label."""
        if override is not None:
            return override
        return self.info.get("threshold", 0) if self.thresholds_ is None else self.thresholds_

    def _chosen(self, scored: Scored, threshold: float | np.ndarray) -> np.ndarray:
        """Return what `_answers` gives for one scored batch."""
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
        """Return the probabilities, texts × classes, but 0 for a text without a known word."""
        parts = [scored.confidence for scored in self._scored(texts, False)]
        return np.concatenate([np.empty((0, len(self.classes_))), *parts])

    def explain(self, texts: Iterable[str], n_words: int = 5) -> list[list[str]]:
        """Return each text's words that speak most for its predicted label, strongest first."""
        return [strongest_words(words, n_words) for words in self.word_scores(texts)]

    def word_scores(self, texts: Iterable[str]) -> list[dict[str, float]]:
        """Return what each word of each text adds to its label's lead over the runner-up.

        The largest comes first. Except for the kNN methods, they add up to the log odds of those
        two labels, less the log odds that an empty text gets. With several labels, it is the summed
        log odds of those that the text gets, or else of the likeliest.
        """
        return self._decide(texts, explain=True).words

    def _decide(
        self, texts: Iterable[str], explain: bool, top: int = 0, threshold: float | None = None
    ) -> Decisions:
        """Return all that `termwise predict` can write. `threshold` replaces the model's own."""
        decisions = Decisions()
        for scored in self._scored(texts, explain):
            shares = scored.probabilities
            chosen = self._chosen(scored, self._threshold(threshold))
            if self.thresholds_ is None:
                labels = self._labels_or_none[chosen].tolist()
                label_shares = shares.max(axis=1).tolist()
            else:
                labels, label_shares = self._label_lists(shares, chosen)
            decisions.labels += labels
            decisions.probabilities += label_shares
            if top:
                ranked = np.argsort(-shares, axis=1, kind="stable")[:, :top]
                best = np.take_along_axis(shares, ranked, axis=1).tolist()
                rows = zip(self.classes_[ranked].tolist(), best, strict=True)
                decisions.top += [list(zip(*row, strict=True)) for row in rows]
            decisions.words += _by_word(scored)
            decisions.known += scored.known.tolist()
        return decisions

    def _label_lists(
        self, shares: np.ndarray, chosen: np.ndarray
    ) -> tuple[list[list[str]], list[list[float]]]:
        """Return each text's chosen labels, the likeliest first, and their probabilities."""
        rows, labels = np.nonzero(chosen)
        labels = labels[np.lexsort((-shares[rows, labels], rows))]
        names = self.classes_[labels].tolist()
        label_shares = shares[rows, labels].tolist()
        bounds = np.searchsorted(rows, np.arange(len(shares) + 1)).tolist()
        spans = [slice(start, end) for start, end in pairwise(bounds)]
        return [names[span] for span in spans], [label_shares[span] for span in spans]

    def _scored(self, texts: Iterable[str], explain: bool) -> Iterator[Scored]:
        """Yield the scores of each batch, from compiled code once that is worth loading."""
        if not (explain or isinstance(self._model, Scorer)):
            for words in self._read(texts):
                shares = probabilities(self._model, words, len(self.classes_))
                yield Scored(shares, partial(known_texts, self._model, words), (), None)
            return
        for batch in _checked_batches(texts):
            if not (explain or self._compiled):
                self._until_compiled -= sum(map(len, batch)) + _PER_CALL
                if self._until_compiled < 0:
                    self._compiled = self._scorer.compiled(self._tokenizer)
            if self._compiled and not explain:
                yield self._compiled(batch)
            else:
                yield self._scorer.score(self._words(batch), explain)

    def _read(self, texts: Iterable[str]) -> Iterator[Texts]:
        """Yield the texts as words, batch by batch."""
        return map(self._words, _checked_batches(texts))

    def _words(self, batch: list[str]) -> Texts:
        return Texts.of(map(self._tokenizer, batch), batch)


def _checked_batches(texts: Iterable[str]) -> Iterable[list[str]]:
    """Return the texts in batches. A list that fits into one is spared a loop in Python."""
    if (
        isinstance(texts, list)
        and set(map(type, texts)) == {str}
        and sum(map(len, texts)) + len(texts) <= _BATCH_CHARACTERS
    ):
        return [texts]
    return batches(each_text(texts), _BATCH_CHARACTERS)


def each_text(texts: Iterable[object]) -> Iterator[str]:
    """Yield the texts, and refuse a single string, a table, or anything in place of a string."""
    if isinstance(texts, str | bytes) or getattr(texts, "ndim", 1) != 1:
        raise InputError("expected a list of texts, or one column of them")
    for number, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"texts must be strings, but text {number} is {text!r}")
        yield text


def strongest_words(scores: dict[str, float], most: int) -> list[str]:
    """Return the first `most` words whose score is positive."""
    return [word for word, score in scores.items() if score > 0][: max(most, 0)]


def _by_word(scored: Scored) -> Iterator[dict[str, float]]:
    """Yield each text's words with their scores, the highest first, if there is evidence."""
    evidence = scored.evidence
    if evidence is None:
        return
    words = [scored.words[column] for column in evidence.indices.tolist()]
    # Equal scores go by the word, so that a text's answer does not depend on its batch.
    negated = (-evidence.data.round(12)).tolist()
    for start, end in pairwise(evidence.indptr.tolist()):
        ranked = sorted(zip(negated[start:end], words[start:end], strict=True))
        yield {word: 0.0 - score for score, word in ranked}  # A plain minus could give -0.0.
