"""`Reading.pieces_of` in compiled code."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from termwise.algorithms.wordsum.features import LONGEST_WORD, Reading
from termwise.core.jit import kernel
from termwise.core.simd import pointers
from termwise.text.hashes import EMPTY_HASH, encoded
from termwise.text.key_table import KeyTable
from termwise.text.scanning import extended, joined

_SPACE = ord(" ")


def numbered_pieces(
    words: Sequence[str], reading: Reading
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a number for each piece of each word, where each word's end, and each one's hash."""
    data, ends = joined(encoded([word[:LONGEST_WORD] for word in words]))
    room = (len(data) + 2 * len(words)) * (reading.longest_piece - reading.shortest_piece + 1)
    keys, stops, table = np.empty(room, np.uint64), np.zeros(len(words) + 1, np.int64), KeyTable()
    _all_pieces(data, ends, reading.shortest_piece, reading.longest_piece, keys, stops)
    return table.number(keys[: stops[-1]]), stops, table.keys()


@kernel(inline=True)
def piece_keys(
    data: Any, start: int, stop: int, shortest: int, longest: int, keys: Any, found: int
) -> Any:
    """Append what `pieces_of` gives for the UTF-8 word `data[start:stop]`. Returns the count."""
    letters = 0
    for at in range(start, stop):
        letters += data[at] & 0xC0 != 0x80
        if letters > LONGEST_WORD:
            stop = at
            break
    for head in range(start - (start < stop), stop):
        if head >= start and data[head] & 0xC0 == 0x80:
            continue
        key, length, at = EMPTY_HASH, 0, head
        while length < longest and at <= stop:
            key, at = extended(key, data[at] if start <= at < stop else _SPACE), at + 1
            if at >= stop or data[at] & 0xC0 != 0x80:
                length += 1
                if length >= shortest:
                    keys[found] = key
                    found += 1
    return found


@kernel()
def _all_pieces(data: Any, ends: Any, shortest: int, longest: int, keys: Any, stops: Any) -> None:
    for word in range(len(ends)):
        start, stop = ends[word - 1] if word else 0, ends[word]
        text, found = pointers((data, keys))
        stops[word + 1] = piece_keys(text, start, stop, shortest, longest, found, stops[word])
