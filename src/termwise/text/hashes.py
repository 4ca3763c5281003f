"""The 64-bit hashes by which a model knows words and texts without spelling them out.

Model files depend on their exact values. Two of a million words share one with a chance of 3 in
100 million.
"""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import pairwise

import numpy as np

from termwise.text.corpus import Texts

# Of FNV-1a, which compiled code computes as it reads a word.
_START, _FACTOR = 0xCBF29CE484222325, 0x100000001B3
EMPTY_HASH, PRIME = np.uint64(_START), np.uint64(_FACTOR)
_MIXER = np.uint64(0xD6E8FEB86659FD93)
# Fewer words than this are hashed faster one by one.
_WORTH_AN_ARRAY = 48
# JSON can hold half of a surrogate pair.
UTF8_ERRORS = "surrogatepass"


def encoded(texts: Sequence[str]) -> list[bytes]:
    return [text.encode("utf-8", UTF8_ERRORS) for text in texts]


def hash_of(data: bytes, start: int = _START) -> int:
    """Return the hash of some bytes, which may continue others whose hash is `start`."""
    for byte in data:
        start = (start ^ byte) * _FACTOR & 0xFFFFFFFFFFFFFFFF
    return start


def word_hashes(words: Sequence[str]) -> np.ndarray:
    """Return each word's hash. All words take a byte at a time, until only a few long ones last."""
    parts = encoded(words)
    if len(parts) < _WORTH_AN_ARRAY:
        return np.array(list(map(hash_of, parts)), np.uint64)
    data, hashes = np.frombuffer(b"".join(parts), np.uint8), np.full(len(parts), EMPTY_HASH)
    lengths = np.fromiter(map(len, parts), np.int64, len(parts))
    starts, done = lengths.cumsum() - lengths, 0
    unfinished = np.flatnonzero(lengths)
    while len(unfinished) >= _WORTH_AN_ARRAY:
        hashes[unfinished] = (hashes[unfinished] ^ data[starts[unfinished] + done]) * PRIME
        done += 1
        unfinished = unfinished[lengths[unfinished] > done]
    for word in unfinished.tolist():
        hashes[word] = hash_of(parts[word][done:], int(hashes[word]))
    return hashes


def pair_hashes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the hash of each pair of words, from the hashes of the two."""
    mixed = (first ^ first >> np.uint64(32)) * _MIXER
    return (mixed ^ mixed >> np.uint64(32)) + second


def column_hashes(words: Sequence[str], pairs: np.ndarray) -> np.ndarray:
    """Return the hashes of the words, then of the `pairs`, which are rows of two word indices."""
    hashes = word_hashes(words)
    return np.append(hashes, pair_hashes(*hashes[pairs.T])) if len(pairs) else hashes


def text_hashes(texts: Texts) -> np.ndarray:
    """Return a hash for each text, equal for those with the same words in the same order."""
    hashes = word_hashes(texts.terms).astype("<u8")
    digests = (
        blake2b(hashes[texts.tokens[start:end]].tobytes(), digest_size=8).digest()
        for start, end in pairwise(texts.offsets.tolist())
    )
    return np.frombuffer(b"".join(digests), "<u8").astype(np.uint64)
