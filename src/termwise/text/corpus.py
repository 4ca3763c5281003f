"""A tokenized dataset."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.text.documents import Documents

_FORMAT = ("corpus", 1)


@dataclass(frozen=True)
class Corpus:
    """Document `i` is `tokens[offsets[i]:offsets[i + 1]]`, as indices into `terms`."""

    terms: list[str]
    tokens: np.ndarray
    offsets: np.ndarray
    classes: list[str]
    labels: np.ndarray
    is_test: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[list[str]]:
        for start, end in pairwise(self.offsets):
            yield [self.terms[token] for token in self.tokens[start:end].tolist()]

    def counts(self) -> sparse.csr_matrix:
        """Documents × terms."""
        ones = np.ones(len(self.tokens), np.float32)
        shape = (len(self), len(self.terms))
        counts = sparse.csr_matrix((ones, self.tokens, self.offsets), shape=shape, copy=True)
        counts.sum_duplicates()
        return counts

    def subset(self, rows: np.ndarray) -> "Corpus":
        pieces = [self.tokens[self.offsets[row] : self.offsets[row + 1]] for row in rows]
        tokens, offsets = _joined(pieces)
        labels, is_test = self.labels[rows], self.is_test[rows]
        return Corpus(self.terms, tokens, offsets, self.classes, labels, is_test)

    def packed(self) -> Iterator[bytes]:
        """Each document's tokens as bytes, to look it up by."""
        return (self.tokens[start:end].tobytes() for start, end in pairwise(self.offsets))

    def originals(self) -> np.ndarray:
        """For each document, the index of the first one with the same tokens."""
        first: dict[bytes, int] = {}
        return np.array([first.setdefault(text, row) for row, text in enumerate(self.packed())])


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
    return Corpus(list(ids), *_joined(pieces), classes, labels, np.array(documents.is_test, bool))


def _joined(pieces: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    offsets = np.cumsum([0, *map(len, pieces)], dtype=np.int64)
    return np.concatenate([np.empty(0, np.int32), *pieces]), offsets


def save_corpus(path: PathLike, corpus: Corpus) -> None:
    header = {"terms": corpus.terms, "classes": corpus.classes}
    arrays = {name: getattr(corpus, name) for name in ("tokens", "offsets", "labels", "is_test")}
    save_arrays(path, *_FORMAT, header, arrays)


def load_corpus(path: PathLike) -> Corpus:
    header, arrays = load_arrays(path, *_FORMAT)
    return Corpus(terms=header["terms"], classes=header["classes"], **arrays)
