"""A fitted model that predicts from raw text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from termwise.core.errors import InputError
from termwise.models.scorer import Scored, Scorer
from termwise.text.tokenizers import TOKENIZERS

# A batch ends at this many words, so that memory does not grow with the input.
_BATCH_WORDS = 200_000


@dataclass
class Decisions:
    labels: list[str] = field(default_factory=list)
    probabilities: list[float] = field(default_factory=list)
    words: list[dict[str, float]] = field(default_factory=list)  # empty unless asked for
    unknown: int = 0  # texts without any word that the model knows


class TextModel:
    """What `termwise fit` saves and `load_model` returns.

    Attributes
    ----------
    classes_ : the labels, in the order of `predict_proba`'s columns.
    method : "wordsum", "bow", "lsa", "elsa", "scm" or "wmd".
    info : how the model was made: its settings, held-out scores and most telling words.
    """

    def __init__(
        self, method: str, tokenizer: str, classes: list[str], scorer: Scorer, info: dict[str, Any]
    ) -> None:
        self.method = method
        self.classes_ = np.array(classes, dtype=object)
        self.info = info
        self._tokenizer = tokenizer
        self._scorer = scorer

    def __repr__(self) -> str:
        classes, terms = len(self.classes_), len(self._scorer.terms)
        return f"<{self.method} model: {classes} classes, {terms} terms>"

    def predict(self, texts: Iterable[str]) -> np.ndarray:
        """One label per text."""
        return self.classes_[self.predict_proba(texts).argmax(axis=1)]

    def predict_proba(self, texts: Iterable[str]) -> np.ndarray:
        """Texts × classes. For the kNN methods, these are shares of the neighbours' votes."""
        batches = (self._scorer.score(batch, False).probabilities for batch in self._batches(texts))
        return np.concatenate([np.empty((0, len(self.classes_))), *batches])

    def explain(self, texts: Iterable[str], n_words: int = 5) -> list[list[str]]:
        """The words of each text that speak most for its predicted label, strongest first."""
        return [strongest_words(words, n_words) for words in self.word_scores(texts)]

    def word_scores(self, texts: Iterable[str]) -> list[dict[str, float]]:
        """What each word of each text adds to its label's lead over the runner-up, most first.

        Except for the kNN methods, they add up to the log odds of those two labels, less the log
        odds that an empty text gets.
        """
        return self._decide(texts, explain=True).words

    def _decide(self, texts: Iterable[str], explain: bool) -> Decisions:
        decisions = Decisions()
        for batch in self._batches(texts):
            scored = self._scorer.score(batch, explain)
            decisions.labels += self.classes_[scored.probabilities.argmax(axis=1)].tolist()
            decisions.probabilities += scored.probabilities.max(axis=1).tolist()
            decisions.words += _by_word(scored)
            decisions.unknown += int(np.sum(~scored.known))
        return decisions

    def _batches(self, texts: Iterable[str]) -> Iterator[list[list[str]]]:
        if isinstance(texts, str | bytes) or getattr(texts, "ndim", 1) != 1:
            raise InputError("expected a list of texts, or one column of them")
        tokenize = TOKENIZERS[self._tokenizer]
        batch, size = [], 0
        for number, text in enumerate(texts):
            if not isinstance(text, str):
                raise InputError(f"texts must be strings, but text {number} is {text!r}")
            batch.append(tokenize(text))
            size += len(batch[-1]) + 1
            if size >= _BATCH_WORDS:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch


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
