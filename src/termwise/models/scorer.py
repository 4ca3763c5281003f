"""A model that explains itself word by word, and that a model file can hold."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from termwise.core.sparse_rows import RowMatrix
from termwise.models.stored import ModelContent
from termwise.text.columns import AnyColumns
from termwise.text.corpus import Corpus, Texts
from termwise.text.tokenizers import OfRawText

# What a model, or a part of one, puts into its file: entries of the header, and arrays.
Stored = tuple[dict[str, object], dict[str, np.ndarray]]


@dataclass(frozen=True, eq=False)
class Scored:
    """What a model says of one batch of texts."""

    scores: np.ndarray  # texts × classes: the probabilities, or the margins that `link` takes
    find_known: Callable[[], np.ndarray]  # put off, as most calls do not ask
    words: Sequence[str]  # the columns of `evidence`
    evidence: RowMatrix | None  # texts × words: how far each speaks for the winner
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
    """A fitted model that can be saved, and can say what each word adds to its answer."""

    kind: ClassVar[str]  # by which a model file names the class that reads it

    @classmethod
    @abstractmethod
    def from_stored(cls, content: ModelContent) -> Self:
        """Return the model that a file holds. A fault is a ValueError."""

    @property
    @abstractmethod
    def columns(self) -> AnyColumns:
        """Return the words and pairs that the model knows."""

    @abstractmethod
    def in_hash_order(self) -> Self:
        """Return the same model without its words' spelling and order, which show the texts."""

    @abstractmethod
    def score(self, texts: Texts, explain: bool) -> Scored:
        """Return the texts' probabilities and, with `explain`, what each word adds."""

    @abstractmethod
    def stored(self) -> Stored:
        """Return the model's entries of a file's header, and its arrays."""

    @abstractmethod
    def strengths(self, train: Corpus) -> Iterator[np.ndarray]:
        """Yield, for each class, how telling each of `train.terms` is."""

    def predict_proba(self, texts: Texts) -> np.ndarray:
        """Return the probabilities, as texts × classes."""
        return self.score(texts, False).probabilities

    def predict(self, texts: Texts) -> np.ndarray:
        """Return a class index for each text or, given `thresholds`, texts × labels."""
        scored = self.score(texts, False)
        is_several = getattr(self, "thresholds", None) is not None
        return self.answers(scored.confidence if is_several else scored.probabilities)

    def knows(self, texts: Texts) -> np.ndarray:
        """Return for each text whether the model knows one of its words."""
        return self.score(texts, False).known

    def answers(self, shares: np.ndarray) -> np.ndarray:
        """Return what `predict` gives for these probabilities, which are texts × classes."""
        thresholds = getattr(self, "thresholds", None)
        return shares.argmax(axis=1) if thresholds is None else shares >= thresholds

    def compiled(self, tokenizer: OfRawText) -> FromRaw | None:
        """Return a faster function from raw texts to the same scores, if the model has one."""
        return None


def softmax(margins: np.ndarray) -> np.ndarray:
    """Return probabilities that add up to 1 in each row, for margins of texts × classes."""
    # scipy.special would add a third to the start-up of `termwise predict`.
    odds = np.exp(margins - margins.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def lead_parts(X: RowMatrix, weights: np.ndarray, margins: np.ndarray) -> np.ndarray:
    """Return what each entry of X adds to the lead of its row's winner over the runner-up.

    X is texts × columns, `weights` is columns × classes, and `margins` is texts × classes.
    """
    ranked = np.argsort(-margins, axis=1, kind="stable")[:, :2]
    winner, runner_up = np.repeat(ranked, np.diff(X.indptr), axis=0).T
    return X.data * (weights[X.indices, winner] - weights[X.indices, runner_up])
