"""A model that explains itself word by word, and that a model file can hold."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from termwise.core.lazy import sparse
from termwise.text.columns import AnyColumns
from termwise.text.corpus import Corpus, Texts
from termwise.text.tokenizers import OfRawText

# Its entries of a model file's header, and its arrays.
Stored = tuple[dict[str, Any], dict[str, np.ndarray]]


@dataclass(frozen=True, eq=False)
class Scored:
    scores: np.ndarray  # texts × classes: the probabilities, or the margins that `link` takes
    find_known: Callable[[], np.ndarray]  # put off, as most calls do not ask
    words: Sequence[str]
    evidence: sparse.csr_array | None  # texts × words: how far each speaks for the winner
    link: Callable[[np.ndarray], np.ndarray] | None = None

    @cached_property
    def probabilities(self) -> np.ndarray:
        """Return texts × classes. They are put off, as the likeliest class needs none."""
        return self.link(self.scores) if self.link else self.scores

    @cached_property
    def known(self) -> np.ndarray:
        """Return for each text whether the model knows one of its words."""
        return self.find_known()

    @property
    def confidence(self) -> np.ndarray:
        """Return what a threshold is held against: a text without a known word passes none."""
        return self.probabilities * self.known[:, None]


FromRaw = Callable[[Sequence[str]], Scored]


class Scorer(ABC):
    kind: ClassVar[str]  # by which a model file names the class that reads it

    @property
    @abstractmethod
    def columns(self) -> AnyColumns: ...

    @abstractmethod
    def in_hash_order(self) -> Self:
        """Return the same model without its words' spelling and order, which show the texts."""

    @abstractmethod
    def score(self, texts: Texts, explain: bool) -> Scored: ...

    @abstractmethod
    def stored(self) -> Stored: ...

    @abstractmethod
    def strengths(self, train: Corpus) -> Iterator[np.ndarray]:
        """Yield, for each class, how telling each of `train.terms` is."""

    def predict_proba(self, texts: Texts) -> np.ndarray:
        return self.score(texts, False).probabilities

    def predict(self, texts: Texts) -> np.ndarray:
        scored = self.score(texts, False)
        is_several = getattr(self, "thresholds", None) is not None
        return self.answers(scored.confidence if is_several else scored.probabilities)

    def knows(self, texts: Texts) -> np.ndarray:
        return self.score(texts, False).known

    def answers(self, shares: np.ndarray) -> np.ndarray:
        """A class index for each text or, given `thresholds`, texts × labels."""
        thresholds = getattr(self, "thresholds", None)
        return shares.argmax(axis=1) if thresholds is None else shares >= thresholds

    def compiled(self, tokenizer: OfRawText) -> FromRaw | None:
        """A faster way to the same scores, without evidence."""
        return None


def softmax(margins: np.ndarray) -> np.ndarray:
    # scipy.special would add a third to the start-up of `termwise predict`.
    odds = np.exp(margins - margins.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def leads(X: sparse.csr_array, weights: np.ndarray, margins: np.ndarray) -> np.ndarray:
    """What each entry of X adds to the lead of its row's winner over the runner-up."""
    ranked = np.argsort(-margins, axis=1, kind="stable")[:, :2]
    winner, runner_up = np.repeat(ranked, np.diff(X.indptr), axis=0).T
    return X.data * (weights[X.indices, winner] - weights[X.indices, runner_up])
