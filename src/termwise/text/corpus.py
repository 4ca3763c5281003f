"""Tokenized texts, with or without labels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress, count, pairwise
from typing import Any, Self

import numpy as np

from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.core.lazy import sparse
from termwise.text.documents import Documents
from termwise.text.words import is_word

_FORMAT = ("corpus", 1)
_RAW_FORMAT = ("texts", 1)


@dataclass(frozen=True, eq=False)
class Texts:
    """Texts as they were written (`raw`) and as words. Iterating gives each one's list of words.

    Text `i` is `tokens[offsets[i]:offsets[i + 1]]`, as indices into `terms`. Two `Texts` may
    number their terms differently, and `terms` may list words that none of the texts holds.
    """

    terms: list[str]
    tokens: np.ndarray
    offsets: np.ndarray
    raw: Sequence[str] = field(default=(), kw_only=True)

    @staticmethod
    def of(words: Iterable[list[str]], raw: Sequence[str] = ()) -> Texts:
        """Return the texts that have these lists of words. Terms are numbered as they come."""
        index_of: dict[str, int] = defaultdict(count().__next__)
        tokens: list[int] = []
        offsets = [0]
        for words_of_text in words:
            tokens += map(index_of.__getitem__, words_of_text)
            offsets.append(len(tokens))
        return Texts(list(index_of), np.fromiter(tokens, np.int32), np.array(offsets), raw=raw)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[list[str]]:
        for start, end in pairwise(self.offsets):
            yield [self.terms[token] for token in self.tokens[start:end].tolist()]

    def raw_or_joined(self) -> Sequence[str]:
        """Return the raw texts or, where these were not kept, their words with spaces between."""
        return self.raw or list(map(" ".join, self))

    def counts(self) -> sparse.csr_array:
        """Return how often each term occurs in each text, as texts × terms."""
        ones = np.ones(len(self.tokens), np.float32)
        ends = self.offsets.astype(np.int32 if len(ones) < 2**31 else np.int64)
        counts = sparse.csr_array(
            (ones, self.tokens, ends), (len(self), len(self.terms)), copy=True
        )
        counts.sum_duplicates()
        return counts

    def subset(self, rows: np.ndarray) -> Self:
        """Return the texts of these rows, with the same `terms`."""
        rows = np.asarray(rows, np.intp)
        spans = zip(self.offsets[rows].tolist(), self.offsets[rows + 1].tolist(), strict=True)
        tokens, offsets = _joined([self.tokens[start:end] for start, end in spans])
        raw = [self.raw[row] for row in rows.tolist()] if self.raw else ()
        return replace(self, tokens=tokens, offsets=offsets, raw=raw)

    def has_word(self, among: np.ndarray | bool = True) -> np.ndarray:
        """Return for each text whether it holds a word, of those `terms` that `among` marks."""
        is_wanted = np.fromiter(map(is_word, self.terms), bool, len(self.terms)) & among
        places = np.flatnonzero(is_wanted[self.tokens])
        return np.diff(np.searchsorted(places, self.offsets)) > 0

    def without_unused_terms(self) -> Self:
        """Return the same texts, with only those `terms` that one of them holds."""
        is_used = np.bincount(self.tokens, minlength=len(self.terms)) > 0
        if is_used.all():
            return self
        tokens = (is_used.cumsum(dtype=np.int32) - 1)[self.tokens]
        return replace(self, terms=list(compress(self.terms, is_used)), tokens=tokens)

    def packed(self) -> Iterator[bytes]:
        """Yield each text's tokens as bytes, to look it up by."""
        return (self.tokens[start:end].tobytes() for start, end in pairwise(self.offsets.tolist()))

    def originals(self) -> np.ndarray:
        """Return, for each text, the index of the first one with the same tokens."""
        first_row: dict[bytes, int] = {}
        rows = [first_row.setdefault(text, row) for row, text in enumerate(self.packed())]
        return np.array(rows, np.intp)


@dataclass(frozen=True, eq=False)
class Corpus(Texts):
    """`Texts` with labels: text `i` is of the class `classes[labels[i]]`.

    Where a text can have several labels, `label_sets` marks them, as texts × classes. `labels` then
    holds each text's rarest, by which splits are stratified. `weights` says how much each text
    counts, unless all count alike.
    """

    classes: list[str]
    labels: np.ndarray
    is_test: np.ndarray
    # For users' data: equal for texts that are nearly the same, which no split may part.
    groups: np.ndarray | None = field(default=None, kw_only=True)
    label_sets: np.ndarray | None = field(default=None, kw_only=True)
    weights: np.ndarray | None = field(default=None, kw_only=True)

    @property
    def truth(self) -> np.ndarray:
        """Return what a model should predict: `label_sets` if there are any, else `labels`."""
        return self.labels if self.label_sets is None else self.label_sets

    @property
    def outputs(self) -> np.ndarray:
        """Return the classes that get a margin. Of two that exclude each other, the second does."""
        is_binary = len(self.classes) == 2 and self.label_sets is None
        return np.arange(1 if is_binary else 0, len(self.classes))

    def named_labels(self) -> list[Any]:
        """Return each text's class name or, where texts can have several, a tuple of names."""
        if self.label_sets is None:
            return [self.classes[label] for label in self.labels.tolist()]
        return [tuple(compress(self.classes, marks)) for marks in self.label_sets.tolist()]

    def relative_weights(self) -> np.ndarray:
        """Return how much each text counts, scaled to a mean of 1."""
        weights = np.ones(len(self)) if self.weights is None else self.weights
        return (weights / weights.mean()).astype(np.float32)

    def has(self, classes: np.ndarray) -> np.ndarray:
        """Return whether each text has each of these class indices, as texts × `classes`."""
        if self.label_sets is None:
            return np.equal.outer(self.labels, classes)
        return self.label_sets[:, classes]

    def originals(self) -> np.ndarray:
        """Return, for each text, the index of the first in its group or else with its tokens."""
        if self.groups is None:
            return super().originals()
        _, first, group_of = np.unique(self.groups, return_index=True, return_inverse=True)
        return first[group_of]

    def subset(self, rows: np.ndarray) -> Self:
        """Return the texts of these rows and their labels, with the same `terms` and `classes`."""
        fields: dict[str, Any] = {name: array[rows] for name, array in self._by_text().items()}
        return replace(super().subset(rows), **fields)

    def _by_text(self) -> dict[str, np.ndarray]:
        """Return, by name, those arrays with a row for each text that this corpus has."""
        names = ("labels", "is_test", "groups", "label_sets", "weights")
        return {name: array for name in names if (array := getattr(self, name)) is not None}

    def unlabelled(self) -> Texts:
        """Return the texts without their labels, as a model is shown them."""
        return Texts(self.terms, self.tokens, self.offsets, raw=self.raw)


def batches(texts: Iterable[str], characters: int = 1 << 20) -> Iterator[list[str]]:
    """Yield lists of texts of about so many characters, so that memory does not grow with them."""
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text) + 1
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def tokenize(
    documents: Documents,
    tokenizer: Callable[[str], list[str]],
    classes: Sequence[str] | None = None,
) -> Corpus:
    """Return the documents as a corpus.

    Terms are numbered by their first document, then alphabetically, as the soft cosine paper does.
    """
    ids: dict[str, int] = {}
    pieces = []
    for text in documents.texts:
        words = tokenizer(text)
        for word in sorted(word for word in set(words) if word not in ids):
            ids[word] = len(ids)
        pieces.append(np.fromiter(map(ids.__getitem__, words), np.int32, len(words)))
    return labelled(Texts(list(ids), *_joined(pieces)), documents, classes)


def labelled(texts: Texts, documents: Documents, classes: Sequence[str] | None = None) -> Corpus:
    """Return a corpus of the documents' words, `texts`, and their labels.

    Without `classes`, these are the labels that occur, in sorted order.
    """
    names = documents.labels
    has_several = len(names) > 0 and isinstance(names[0], tuple)
    classes = list(classes or sorted(set(chain.from_iterable(names) if has_several else names)))
    index_of = {name: index for index, name in enumerate(classes)}
    sets = None
    if has_several:
        sets = np.zeros((len(names), len(classes)), bool)
        rows = np.repeat(np.arange(len(names)), list(map(len, names)))
        sets[rows, [index_of[name] for name in chain.from_iterable(names)]] = True
        labels = rarest_labels(sets)
    else:
        labels = np.array([index_of[name] for name in names], np.int32)
    words = texts.terms, texts.tokens, texts.offsets
    is_test = np.array(documents.is_test, bool)
    return Corpus(*words, classes, labels, is_test, raw=documents.texts, label_sets=sets)


def rarest_labels(sets: np.ndarray) -> np.ndarray:
    """Return each text's rarest label, from texts × labels. One without any gets the commonest."""
    rarest_first = np.argsort(sets.sum(axis=0), kind="stable").astype(np.int32)
    return rarest_first[np.where(sets.any(axis=1), sets[:, rarest_first].argmax(axis=1), -1)]


def _joined(pieces: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Return the tokens of all texts in a row, and where each text starts or the last ends."""
    offsets = np.cumsum([0, *map(len, pieces)], dtype=np.int64)
    return np.concatenate([np.empty(0, np.int32), *pieces]), offsets


def save_corpus(path: PathLike, raw_path: PathLike, corpus: Corpus) -> None:
    """Write the tokens and labels to `path`, and the raw texts, which few jobs need, to `raw_path`.

    The raw texts of a corpus without labels are not kept.
    """
    header = {"terms": corpus.terms, "classes": corpus.classes}
    arrays = {"tokens": corpus.tokens, "offsets": corpus.offsets, **corpus._by_text()}
    save_arrays(path, *_FORMAT, header, arrays)
    save_arrays(raw_path, *_RAW_FORMAT, {"raw": corpus.raw if any(corpus.classes) else []}, {})


def load_corpus(path: PathLike, raw_path: PathLike | None = None) -> Corpus:
    """Return the corpus that `save_corpus` wrote. It has raw texts only with a `raw_path`."""
    header, arrays = load_arrays(path, *_FORMAT)
    raw = load_arrays(raw_path, *_RAW_FORMAT)[0]["raw"] if raw_path else ()
    return Corpus(terms=header["terms"], classes=header["classes"], raw=raw, **arrays)
