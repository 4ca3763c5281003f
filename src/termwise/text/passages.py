"""Cut a long text into passages, which are ranked, encoded and shown one at a time."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import TypeVar

import numpy as np

from termwise.core.lazy import sparse

_Rows = TypeVar("_Rows", np.ndarray, "sparse.csr_array")

# About 160 English words, which a small encoder reads whole.
PASSAGE_CHARACTERS = 1000
# How far a cut may move to reach a break.
_LEEWAY = 150
# The best kind of break first: between paragraphs, sentences, lines and words.
_BREAKS = [
    re.compile(pattern)
    for pattern in (r"\n\s*\n", r"[.!?\u061f\u0964][\"')\]]*\s+|[\u3002\uff01\uff1f]", r"\n", r"\s")
]


@dataclass(frozen=True, eq=False)
class Passages:
    """The passages of several documents. Document `i` has `texts[starts[i]:starts[i + 1]]`."""

    texts: list[str]
    starts: np.ndarray

    @classmethod
    def of(cls, documents: Iterable[str]) -> Passages:
        """Return the passages into which these documents are cut."""
        by_document = list(map(passages, documents))
        return cls(list(chain.from_iterable(by_document)), np.cumsum([0, *map(len, by_document)]))

    @property
    def owners(self) -> np.ndarray:
        """Return the index of each passage's document."""
        return np.arange(len(self.starts) - 1, dtype=np.int32).repeat(np.diff(self.starts))

    @property
    def is_part(self) -> np.ndarray:
        """Return for each passage whether its document has others."""
        return np.diff(self.starts)[self.owners] > 1

    def summed(self, rows: _Rows) -> _Rows:
        """Return a row for each document: the sum of the `rows` of its passages."""
        entries = np.ones(len(self.texts), np.float32), np.arange(len(self.texts)), self.starts
        return sparse.csr_array(entries) @ rows if self.is_part.any() else rows


def passages(text: str) -> list[str]:
    """Return parts of about equal length that add up to the text. A short text is its only part."""
    if len(text) <= PASSAGE_CHARACTERS:
        return [text]
    count = math.ceil(len(text) / PASSAGE_CHARACTERS)
    cuts = [_break_near(text, len(text) * number // count) for number in range(1, count)]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def _break_near(text: str, place: int) -> int:
    """Return the nearest break of the best kind around `place`, or `place` if there is none."""
    for pattern in _BREAKS:
        if ends := [gap.end() for gap in pattern.finditer(text, place - _LEEWAY, place + _LEEWAY)]:
            return min(ends, key=lambda end: abs(end - place))
    return place
