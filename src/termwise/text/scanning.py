"""Words from bytes, in compiled code. The tokenizers are its oracle.

A word goes by its hash, here called its key.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from termwise.core.jit import kernel
from termwise.core.simd import pointers
from termwise.text.byte_classes import ASCII_BLANKS, END, SPACE
from termwise.text.corpus import Texts, batches
from termwise.text.hashes import EMPTY_HASH, PRIME, UTF8_ERRORS, joined_utf8
from termwise.text.key_table import KeyTable
from termwise.text.spacing import Spacer
from termwise.text.tokenizers import OfRawText
from termwise.text.words import PUNCTUATION

# A gap parts words, and letters form them. A sign is a word by itself. Of a run of one punctuation
# mark, the last two are a word.
_GAP, LETTER, _SIGN, _MARK = range(4)
_APOSTROPHE = ord("'")


def _kind_table(kind_of: Callable[[str], int]) -> np.ndarray:
    """Return the kind of each of the 256 bytes."""
    return np.array([kind_of(chr(byte)) for byte in range(256)], np.uint8)


def _kind(byte: str) -> int:
    """Return a byte's kind where punctuation marks are no words."""
    if byte == chr(END):
        return _GAP
    if byte.isalnum() or byte == "_" or not byte.isascii():
        return LETTER
    return _SIGN if byte in "!?$" else _GAP


# The bytes' kinds, by whether punctuation marks are words.
KINDS = {
    False: _kind_table(_kind),
    True: _kind_table(lambda byte: _MARK if byte in PUNCTUATION else _kind(byte)),
}
_KINDS_IN_STRETCHES = _kind_table(lambda byte: _GAP if byte in ASCII_BLANKS else LETTER)


def scanned(texts: Iterable[str], tokenizer: OfRawText) -> Texts:
    """Return the words that the tokenizer finds in the texts, without the raw texts."""
    return _numbered(map(Spacer(tokenizer).spaced, batches(texts)), KINDS[tokenizer.punctuation])


def stretches(texts: Iterable[str]) -> Texts:
    """Return the texts split at ASCII white space, and changed in no other way."""
    return _numbered(map(joined_utf8, batches(texts)), _KINDS_IN_STRETCHES)


def _numbered(encoded: Iterable[tuple[np.ndarray, np.ndarray]], kinds: np.ndarray) -> Texts:
    """Return the words of batches of texts. A batch is their bytes, and where each text ends."""
    table = KeyTable()
    terms: list[str] = []
    tokens = [np.empty(0, np.int32)]
    lengths = [np.zeros(1, np.int64)]
    for data, ends in encoded:
        keys = np.empty(len(data), np.uint64)
        spans = np.empty((len(data), 2), np.int64)
        lengths.append(np.empty(len(ends), np.int64))
        word_count = _scan(data, ends, kinds, keys, spans, lengths[-1])
        tokens.append(table.number(keys[:word_count]))
        terms += _decoded(data, spans[_first_places(tokens[-1], len(terms))])
    return Texts(terms, np.concatenate(tokens), np.concatenate(lengths).cumsum())


def _first_places(numbers: np.ndarray, known: int) -> np.ndarray:
    """Return where each number from `known` on first occurs, if they were dealt out in order."""
    highest = np.maximum.accumulate(numbers)
    return np.searchsorted(highest, np.arange(known, numbers.max(initial=-1) + 1, dtype=np.int32))


def _decoded(data: np.ndarray, spans: np.ndarray) -> list[str]:
    """Return the word in each span of bytes. All are decoded at once, with spaces between."""
    starts, stops = spans.T
    sizes = stops - starts + 1
    ends = sizes.cumsum()
    places = np.repeat(stops + 1 - ends, sizes) + np.arange(sizes.sum())
    spaced = data.take(places, mode="clip")
    spaced[ends - 1] = SPACE
    return spaced.tobytes().decode("utf-8", UTF8_ERRORS).split(" ")[:-1]


@kernel(inline=True)
def extended(key: Any, byte: Any) -> Any:
    """Return what a word's key becomes when this byte is added to the word."""
    return (key ^ np.uint64(byte)) * PRIME


@kernel(inline=True)
def next_word(data: Any, kinds: Any, at: int, end: int) -> Any:
    """Return the start, the end and the key of the next word. If none is left, it is empty."""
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
def _scan(text: Any, ends: Any, byte_kinds: Any, keys: Any, spans: Any, lengths: Any) -> int:
    """Write each word's key and span, and each text's number of words. Return the total."""
    data, kinds = pointers((text, byte_kinds))
    count, at = 0, np.int64(0)
    for row in range(len(ends)):
        count_before = count
        while at < ends[row]:
            start, at, key = next_word(data, kinds, at, ends[row])
            if start < at:
                keys[count] = key
                spans[count, 0], spans[count, 1] = start, at
                count += 1
        lengths[row] = count - count_before
    return count
