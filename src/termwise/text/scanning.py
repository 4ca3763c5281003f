"""Words from bytes, in compiled code. The tokenizers are its oracle.

A word goes by its hash, here called its key.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from termwise.core.jit import kernel
from termwise.core.simd import pointers
from termwise.text.corpus import Texts, batches
from termwise.text.hashes import EMPTY_HASH, PRIME, UTF8_ERRORS, encoded
from termwise.text.key_table import KeyTable
from termwise.text.spacing import END, Spacer
from termwise.text.tokenizers import OfRawText
from termwise.text.words import PUNCTUATION

_GAP, LETTER, _SIGN, _MARK = range(4)
_APOSTROPHE = ord("'")


def _by_byte(value: Callable[[str], int]) -> np.ndarray:
    return np.array([value(chr(byte)) for byte in range(256)], np.uint8)


def _kind(byte: str) -> int:
    if byte == chr(END):
        return _GAP
    if byte.isalnum() or byte == "_" or not byte.isascii():
        return LETTER
    return _SIGN if byte in "!?$" else _GAP


# What each byte is to a word, without and with punctuation, and to a stretch between spaces.
KINDS = _by_byte(_kind), _by_byte(lambda c: _MARK if c in PUNCTUATION else _kind(c))
_IN_STRETCHES = _by_byte(lambda c: _GAP if c.isspace() and c.isascii() else LETTER)


def joined(parts: Sequence[bytes]) -> tuple[np.ndarray, np.ndarray]:
    """All their bytes, and where each part ends."""
    ends = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
    return np.frombuffer(b"".join(parts), np.uint8), ends


def scanned(texts: Iterable[str], tokenizer: OfRawText) -> Texts:
    """`Texts.of` their words."""
    return _numbered(map(Spacer(tokenizer).spaced, batches(texts)), KINDS[tokenizer.punctuation])


def stretches(texts: Iterable[str]) -> Texts:
    """`Texts.of` what lies between ASCII spaces."""
    return _numbered((joined(encoded(batch)) for batch in batches(texts)), _IN_STRETCHES)


def _numbered(texts: Iterable[tuple[np.ndarray, np.ndarray]], kinds: np.ndarray) -> Texts:
    table, terms = KeyTable(), list[str]()
    tokens, counts = [np.empty(0, np.int32)], [np.zeros(1, np.int64)]
    for data, ends in texts:
        keys, spans = np.empty(len(data), np.uint64), np.empty((len(data), 2), np.int64)
        counts.append(np.empty(len(ends), np.int64))
        found = _scan(data, ends, kinds, keys, spans, counts[-1])
        tokens.append(table.number(keys[:found]))
        whole, new = data.tobytes(), spans[_first_places(tokens[-1], len(terms))].T.tolist()
        terms += [whole[a:b].decode("utf-8", UTF8_ERRORS) for a, b in zip(*new, strict=True)]
    return Texts(terms, np.concatenate(tokens), np.concatenate(counts).cumsum())


def _first_places(numbers: np.ndarray, known: int) -> np.ndarray:
    """Where each number from `known` on first occurs, if they were dealt out in order."""
    highest = np.maximum.accumulate(numbers)
    return np.searchsorted(highest, np.arange(known, numbers.max(initial=-1) + 1, dtype=np.int32))


@kernel(inline=True)
def extended(key: Any, byte: Any) -> Any:
    return (key ^ np.uint64(byte)) * PRIME


@kernel(inline=True)
def next_word(data: Any, kinds: Any, at: int, end: int) -> Any:
    """Its start, its end and its key. If no word is left, it is empty."""
    while at < end and kinds[data[at]] == _GAP:
        at += 1
    start, key = at, EMPTY_HASH
    if at < end and kinds[data[at]] != LETTER:
        key, at = extended(key, data[at]), at + 1
        while at < end and data[at] == data[start] and kinds[data[at]] == _MARK:
            at += 1
        if at - start > 1:
            start, key = at - 2, extended(key, data[start])
        return start, at, key
    while at < end:
        byte = data[at]
        if kinds[byte] != LETTER and (
            byte != _APOSTROPHE or at + 1 == end or kinds[data[at + 1]] != LETTER
        ):
            break
        key, at = extended(key, byte), at + 1
    return start, at, key


@kernel()
def _scan(text: Any, ends: Any, by_byte: Any, keys: Any, spans: Any, counts: Any) -> int:
    data, kinds = pointers((text, by_byte))
    found, at = 0, np.int64(0)
    for row in range(len(ends)):
        before = found
        while at < ends[row]:
            start, at, key = next_word(data, kinds, at, ends[row])
            if start < at:
                keys[found], spans[found, 0], spans[found, 1] = key, start, at
                found += 1
        counts[row] = found - before
    return found
