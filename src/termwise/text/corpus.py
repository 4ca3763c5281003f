"""Tokenized texts, with or without labels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count, pairwise
from typing import Self

import numpy as np

from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.core.lazy import sparse
from termwise.text.documents import Documents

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
    def of(words: Sequence[list[str]], raw: Sequence[str] = ()) -> Texts:
        """From each text's list of words."""
        index_of: dict[str, int] = defaultdict(count().__next__)
        offsets = np.cumsum([0, *map(len, words)])
        running = map(index_of.__getitem__, chain.from_iterable(words))
        tokens = np.fromiter(running, np.int32, offsets[-1])
        return Texts(list(index_of), tokens, offsets, raw=raw)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[list[str]]:
        for start, end in pairwise(self.offsets):
            yield [self.terms[token] for token in self.tokens[start:end].tolist()]

    def counts(self) -> sparse.csr_array:
        """Texts × terms."""
        ones = np.ones(len(self.tokens), np.float32)
        ends = self.offsets.astype(np.int32 if len(ones) < 2**31 else np.int64)
        counts = sparse.csr_array(
            (ones, self.tokens, ends), (len(self), len(self.terms)), copy=True
        )
        counts.sum_duplicates()
        return counts

    def subset(self, rows: np.ndarray) -> Self:
        """These texts alone, with the same `terms`."""
        pieces = [self.tokens[self.offsets[row] : self.offsets[row + 1]] for row in rows]
        tokens, offsets = _joined(pieces)
        raw = [self.raw[row] for row in rows] if self.raw else ()
        return replace(self, tokens=tokens, offsets=offsets, raw=raw)

    def packed(self) -> Iterator[bytes]:
        """Each text's tokens as bytes, to look it up by."""
        return (self.tokens[start:end].tobytes() for start, end in pairwise(self.offsets))

    def originals(self) -> np.ndarray:
        """For each text, the index of the first one with the same tokens."""
        first: dict[bytes, int] = {}
        return np.array([first.setdefault(text, row) for row, text in enumerate(self.packed())])


@dataclass(frozen=True, eq=False)
class Corpus(Texts):
    """`Texts` with labels: text `i` is of the class `classes[labels[i]]`."""

    classes: list[str]
    labels: np.ndarray
    is_test: np.ndarray
    # For users' data: equal for texts that are nearly the same, which no split may part.
    groups: np.ndarray | None = field(default=None, kw_only=True)

    def originals(self) -> np.ndarray:
        """For each text, the index of the first one of its group, or else with the same tokens."""
        if self.groups is None:
            return super().originals()
        _, first, group_of = np.unique(self.groups, return_index=True, return_inverse=True)
        return first[group_of]

    def subset(self, rows: np.ndarray) -> Self:
        """These texts alone, with the same `terms` and `classes`."""
        groups = None if self.groups is None else self.groups[rows]
        own = {"labels": self.labels[rows], "is_test": self.is_test[rows], "groups": groups}
        return replace(super().subset(rows), **own)

    def unlabelled(self) -> Texts:
        """The texts, as a model is shown them."""
        return Texts(self.terms, self.tokens, self.offsets, raw=self.raw)


def tokenize(
    documents: Documents,
    tokenizer: Callable[[str], list[str]],
    classes: Sequence[str] | None = None,
) -> Corpus:
    """Number terms by their first document, then alphabetically, as the soft cosine paper does."""
    ids: dict[str, int] = {}
    pieces = []
    for text in documents.texts:
        words = tokenizer(text)
        for word in sorted(word for word in set(words) if word not in ids):
            ids[word] = len(ids)
        pieces.append(np.fromiter(map(ids.__getitem__, words), np.int32, len(words)))
    classes = list(classes or sorted(set(documents.labels)))
    index_of = {label: index for index, label in enumerate(classes)}
    labels = np.array([index_of[label] for label in documents.labels], np.int32)
    is_test = np.array(documents.is_test, bool)
    return Corpus(list(ids), *_joined(pieces), classes, labels, is_test, raw=documents.texts)


def _joined(pieces: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    offsets = np.cumsum([0, *map(len, pieces)], dtype=np.int64)
    return np.concatenate([np.empty(0, np.int32), *pieces]), offsets


def save_corpus(path: PathLike, raw_path: PathLike, corpus: Corpus) -> None:
    """The raw texts lie apart, as most jobs need only the tokens. Unlabelled ones are not kept."""
    header = {"terms": corpus.terms, "classes": corpus.classes}
    arrays = {name: getattr(corpus, name) for name in ("tokens", "offsets", "labels", "is_test")}
    groups = {} if corpus.groups is None else {"groups": corpus.groups}
    save_arrays(path, *_FORMAT, header, arrays | groups)
    save_arrays(raw_path, *_RAW_FORMAT, {"raw": corpus.raw if any(corpus.classes) else []}, {})


def load_corpus(path: PathLike, raw_path: PathLike | None = None) -> Corpus:
    header, arrays = load_arrays(path, *_FORMAT)
    raw = load_arrays(raw_path, *_RAW_FORMAT)[0]["raw"] if raw_path else ()
    return Corpus(terms=header["terms"], classes=header["classes"], raw=raw, **arrays)
