"""Rows to choose on, rows to test on, and the scores of the latter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from termwise.core.errors import InputError
from termwise.datasets.splits import PARTS, Split, held_out_folds, stratified_split
from termwise.methods.contract import Method
from termwise.methods.padding import padding_rows
from termwise.methods.weights import weighted
from termwise.statistics.by_class import marks
from termwise.statistics.metrics import metrics
from termwise.statistics.proportions import exact_bounds
from termwise.text.copies import Copies, find_copies, near_copies
from termwise.text.corpus import Corpus, Texts, labelled
from termwise.text.documents import Documents
from termwise.text.scanning import scanned
from termwise.text.tokenizers import OF_RAW_TEXT, OfRawText
from termwise.text.words import PUNCTUATION

HELD_OUT_SHARE = 0.15
# Choosing takes many fits, so on large data it sees a sample.
_CHOOSING_ROWS = {"train": 20_000, "valid": 10_000}


@dataclass(frozen=True, eq=False)
class SplitRows:
    """Labelled texts as `fit` reads and splits them. Copies of a row are in no part."""

    corpus: Corpus
    originals: np.ndarray
    split: Split
    seed: int
    kept: np.ndarray  # the number of each row among those that were given
    tokenizer: OfRawText
    copies: Copies
    unlabelled: Texts | None
    class_texts: Mapping[str, str]  # by class. They are the last rows.
    is_sampled: np.ndarray  # False for rows that are no fair test, and so are always trained on
    is_padding: np.ndarray  # True for those of them that only restate their class's name

    @property
    def given(self) -> int:
        """The number of rows, without the classes' own texts."""
        return len(self.corpus) - len(self.class_texts)

    @property
    def can_hold_out(self) -> bool:
        return bool(len(self.split["valid"]) and len(self.split["test"]))

    def for_choosing(self) -> tuple[Corpus, Corpus]:
        train, valid = (
            self.corpus.subset(at_most(size, self.split[part], self.corpus.labels, self.seed))
            for part, size in _CHOOSING_ROWS.items()
        )
        return train, valid

    def facts(self) -> dict[str, Any]:
        distinct = np.concatenate(list(self.split.values()))
        distinct, truth = distinct[distinct < self.given], self.corpus.truth[: self.given]
        picked = int(np.sum((~self.is_sampled & ~self.is_padding)[: self.given]))
        return {
            "rows": self.given,
            "copies": self.given - len(distinct),
            "conflicts": int(np.sum(np.bincount(self.originals[distinct]) > 1)),
            "class_sizes": marks(truth, len(self.corpus.classes)).sum(axis=0).tolist(),
            **({"picked": picked} if picked else {}),
            **({"padding": int(self.is_padding.sum())} if self.is_padding.any() else {}),
            **({} if self.unlabelled is None else {"unlabelled": len(self.unlabelled)}),
        }


def read_rows(
    texts: Sequence[str],
    labels: Sequence[Any],
    seed: int,
    method: Method,
    *,
    classes: Sequence[str] | None = None,
    weights: Any = None,
    class_weights: Any = None,
    unlabelled: Sequence[str] | None = None,
    class_texts: Mapping[str, str] | None = None,
    picked: Sequence[bool] | None = None,
) -> SplitRows:
    """Return the rows and their split. Rows of weight 0 are dropped.

    A label is a name, or a tuple of several. Each of the `class_texts` becomes a row of its class.
    Those, the `picked` rows and padding are never held out.
    """
    class_texts = class_texts or {}
    is_sampled = np.ones(len(texts), bool) if picked is None else ~np.array(picked, bool)
    if class_texts:
        texts, labels = [*texts, *class_texts.values()], [*labels, *class_texts]
        is_sampled = np.append(is_sampled, np.zeros(len(class_texts), bool))
        weights = weights and [*weights, *[np.mean(weights)] * len(class_texts)]
    documents = Documents(list(texts), list(labels), [False] * len(texts))
    # Which rows count decides which addresses are shared, and those decide the words.
    without_words = labelled(Texts.of([[]] * len(texts)), documents, classes)
    corpus = weighted(without_words, weights, class_weights)
    kept = np.arange(len(corpus)) if corpus.weights is None else np.flatnonzero(corpus.weights)
    corpus = corpus.subset(kept) if len(kept) < len(corpus) else corpus
    copies = find_copies(corpus.raw)
    tokenizer = replace(OF_RAW_TEXT[method.tokenizer], shared=copies.shared)
    words = scanned(corpus.raw, tokenizer)
    if all(term[0] in PUNCTUATION for term in words.terms):
        raise InputError("no text holds a word. Is another --text column meant?")
    corpus = replace(
        corpus, terms=words.terms, tokens=words.tokens, offsets=words.offsets, groups=copies.groups
    )
    originals = corpus.originals()
    distinct, is_sampled = distinct_rows(corpus.labels, originals), is_sampled[kept]
    is_sampled = ~np.isin(originals, originals[~is_sampled])
    is_padding = is_sampled & padding_rows(corpus, distinct[is_sampled[distinct]])
    is_padding = np.isin(originals, originals[is_padding])
    is_sampled &= ~is_padding
    split = dict.fromkeys(PARTS, distinct[:0])
    if is_sampled.any():
        split = hold_out(distinct[is_sampled[distinct]], corpus.labels, originals, seed)
    split["train"] = np.union1d(split["train"], distinct[~is_sampled[distinct]])
    further = None
    if unlabelled is not None:
        # A student that had seen a held-out text would be tested on its teacher's answer.
        firsts = near_copies([*corpus.raw, *unlabelled])[len(corpus) :]
        raw = [
            t
            for t, first in zip(unlabelled, firsts, strict=True)
            if first >= len(corpus) and t.strip()
        ]
        further = replace(scanned(raw, tokenizer), raw=raw)
    return SplitRows(
        corpus,
        originals,
        split,
        seed,
        kept,
        tokenizer,
        copies,
        further,
        class_texts,
        is_sampled,
        is_padding,
    )


def distinct_rows(labels: np.ndarray, originals: np.ndarray) -> np.ndarray:
    """The first of each set of rows of one group and label: a copy is no test."""
    keys = originals * (int(labels.max()) + 1) + labels
    return np.sort(np.unique(keys, return_index=True)[1])


def hold_out(rows: np.ndarray, labels: np.ndarray, originals: np.ndarray, seed: int) -> Split:
    """A text under several labels stays in one part, and every class keeps a training row."""
    firsts = np.unique(originals[rows])
    split = stratified_split(labels[firsts], seed, HELD_OUT_SHARE)
    trained = rows[np.isin(originals[rows], firsts[split["train"]])]
    needed = originals[rows[~np.isin(labels[rows], labels[trained])]]
    valid, test = (
        rows[np.isin(originals[rows], np.setdiff1d(firsts[split[part]], needed))]
        for part in ("valid", "test")
    )
    return {"train": np.setdiff1d(rows, np.append(valid, test)), "valid": valid, "test": test}


def cross_validation(corpus: Corpus, seed: int) -> list[tuple[Corpus, Corpus]]:
    """For rows so few that a single validation part would choose by chance."""
    masks = held_out_folds(corpus.labels, corpus.originals(), seed)
    return [(corpus.subset(np.flatnonzero(~m)), corpus.subset(np.flatnonzero(m))) for m in masks]


def at_most(size: int, rows: np.ndarray, labels: np.ndarray, seed: int) -> np.ndarray:
    """About `size` of the rows, in which every class keeps its share and at least one row."""
    if len(rows) <= size:
        return rows
    shuffled = np.random.default_rng(seed).permutation(rows)
    members = (shuffled[labels[shuffled] == label] for label in np.unique(labels[rows]))
    return np.sort(np.concatenate([own[: max(1, len(own) * size // len(rows))] for own in members]))


def scores(truth: np.ndarray, predicted: np.ndarray) -> dict[str, Any]:
    """Accuracy with its exact 95% interval, and F1 averaged over the classes that occur."""
    right = int((truth == predicted).reshape(len(truth), -1).all(axis=1).sum())
    low, high = map(float, exact_bounds(right, len(truth)))
    return {
        "accuracy": right / len(truth),
        "low": low,
        "high": high,
        "macro_f1": metrics(predicted, truth)["macro_f1"],
    }
