"""The 64-bit hashes by which a model knows words and texts without spelling them out.

Model files depend on their exact values. Two of a million words share one with a chance of 3 in
100 million.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise

import numpy as np

from termwise.text.byte_classes import END
from termwise.text.corpus import Texts

# The constants of FNV-1a, the hash that compiled code computes as it reads a word.
_START, _FACTOR = 0xCBF29CE484222325, 0x100000001B3
EMPTY_HASH, PRIME = np.uint64(_START), np.uint64(_FACTOR)
_MIXER = np.uint64(0xD6E8FEB86659FD93)
# Fewer words than this are hashed faster one by one.
_WORTH_AN_ARRAY = 48
_LONGEST_REMEMBERED = 100
# JSON can hold half of a surrogate pair.
UTF8_ERRORS = "surrogatepass"


def as_utf8(texts: Iterable[str]) -> list[bytes]:
    """Return each text's bytes, even if it holds half of a surrogate pair."""
    return [text.encode("utf-8", UTF8_ERRORS) for text in texts]


def joined_utf8(texts: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return the bytes of all texts in a row, and where each text ends."""
    encoded = as_utf8(texts)
    ends = np.fromiter(map(len, encoded), np.int64, len(encoded)).cumsum()
    return np.frombuffer(b"".join(encoded), np.uint8), ends


def terminated_utf8(texts: Sequence[str]) -> np.ndarray:
    """Return the bytes of all texts in a row, with `END` after each text."""
    try:
        encoded = list(map(str.encode, texts))  # twice as fast as with an error handler
    except UnicodeEncodeError:
        encoded = as_utf8(texts)
    encoded.append(b"")
    return np.frombuffer(bytes([END]).join(encoded), np.uint8)


def word_hash(word: str) -> int:
    """Return one word's hash. Those of the latest short words are remembered."""
    return _remembered_hash(word) if len(word) <= _LONGEST_REMEMBERED else _fresh_hash(word)


def _fresh_hash(word: str) -> int:
    return _continued(_START, word.encode("utf-8", UTF8_ERRORS))


_remembered_hash = lru_cache(1 << 14)(_fresh_hash)


def _continued(value: int, data: bytes) -> int:
    """Return what the hash `value` becomes after these further bytes."""
    for byte in data:
        value = (value ^ byte) * _FACTOR & 0xFFFFFFFFFFFFFFFF
    return value


def word_hashes(words: Sequence[str]) -> np.ndarray:
    """Return each word's hash."""
    if len(words) < _WORTH_AN_ARRAY:
        return np.fromiter(map(word_hash, words), np.uint64, len(words))
    data, bounds = character_bounds(words)
    ends = np.fromiter(map(len, words), np.int64, len(words)).cumsum()
    return span_hashes(data, bounds[np.append(0, ends[:-1])], bounds[ends])


def character_bounds(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return the bytes of all words in a row, and where each character starts or the last ends."""
    data = np.frombuffer("".join(words).encode("utf-8", UTF8_ERRORS), np.uint8)
    return data, np.append(np.flatnonzero(data & 0xC0 != 0x80), len(data))


def span_hashes(data: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Return the hash of each span of bytes. All take a byte at a time, until only a few last."""
    hashes = np.full(len(starts), EMPTY_HASH)
    lengths = stops - starts
    done = 0  # bytes of each unfinished span
    unfinished = np.flatnonzero(lengths)
    while len(unfinished) >= _WORTH_AN_ARRAY:
        hashes[unfinished] = (hashes[unfinished] ^ data[starts[unfinished] + done]) * PRIME
        done += 1
        unfinished = unfinished[lengths[unfinished] > done]
    for at in unfinished.tolist():
        hashes[at] = _continued(int(hashes[at]), data[starts[at] + done : stops[at]].tobytes())
    return hashes


def pair_hashes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the hash of each pair of words, from the hashes of the two."""
    mixed = (first ^ first >> np.uint64(32)) * _MIXER
    return (mixed ^ mixed >> np.uint64(32)) + second


def column_hashes(words: Sequence[str], pairs: np.ndarray) -> np.ndarray:
    """Return the hashes of the words, then of the `pairs`, which are rows of two word indices."""
    hashes = word_hashes(words)
    if not len(pairs):
        return hashes
    return np.concatenate([hashes, pair_hashes(hashes[pairs[:, 0]], hashes[pairs[:, 1]])])


def text_hashes(texts: Texts) -> np.ndarray:
    """Return a hash for each text, equal for those with the same words in the same order."""
    running = word_hashes(texts.terms).astype("<u8")[texts.tokens].data
    spans = pairwise(texts.offsets.tolist())
    digests = (blake2b(running[start:end], digest_size=8).digest() for start, end in spans)
    return np.frombuffer(b"".join(digests), "<u8").astype(np.uint64)
