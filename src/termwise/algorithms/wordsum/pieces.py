"""`Reading.pieces_of` in compiled code."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from termwise.algorithms.wordsum.features import LONGEST_WORD, Reading
from termwise.core.jit import kernel
from termwise.core.simd import pointers
from termwise.text.key_table import KeyTable
from termwise.text.scanning import EMPTY_KEY, encoded, extended, first_places, joined

_SPACE = ord(" ")


def numbered_pieces(
    words: Sequence[str], reading: Reading
) -> tuple[np.ndarray, np.ndarray, Callable[[np.ndarray], list[str]]]:
    """A number for each piece of each word, where each word's end, and what spells such numbers."""
    cut = [word[:LONGEST_WORD] for word in words]
    data, ends = joined(encoded(cut))
    room = (len(data) + 2 * len(words)) * (reading.longest_piece - reading.shortest_piece + 1)
    keys, spans = np.empty(room, np.uint64), np.empty((room, 2), np.uint8)
    stops = np.zeros(len(words) + 1, np.int64)
    _all_pieces(data, ends, reading.shortest_piece, reading.longest_piece, keys, spans, stops)
    numbers = KeyTable().number(keys[: stops[-1]])

    def spelt(wanted: np.ndarray) -> list[str]:
        places = first_places(numbers, 0)[wanted]
        owners = np.searchsorted(stops, places, side="right") - 1
        found = zip(owners.tolist(), *spans[places].T.tolist(), strict=True)
        return [f" {cut[word]} "[start:stop] for word, start, stop in found]

    return numbers, stops, spelt


@kernel(inline=True)
def piece_keys(
    data: Any, start: int, stop: int, shortest: int, longest: int, keys: Any, spans: Any, found: int
) -> Any:
    """Append what `pieces_of` gives for the UTF-8 word `data[start:stop]`. Returns the count."""
    letters = 0
    for at in range(start, stop):
        letters += data[at] & 0xC0 != 0x80
        if letters > LONGEST_WORD:
            stop = at
            break
    first = 0
    for head in range(start - (start < stop), stop):
        if head >= start and data[head] & 0xC0 == 0x80:
            continue
        key, length, at = EMPTY_KEY, 0, head
        while length < longest and at <= stop:
            key, at = extended(key, data[at] if start <= at < stop else _SPACE), at + 1
            if at >= stop or data[at] & 0xC0 != 0x80:
                length += 1
                if length >= shortest:
                    keys[found], spans[2 * found], spans[2 * found + 1] = key, first, first + length
                    found += 1
        first += 1
    return found


@kernel()
def _all_pieces(
    data: Any, ends: Any, shortest: int, longest: int, keys: Any, spans: Any, stops: Any
) -> None:
    for word in range(len(ends)):
        start, stop = ends[word - 1] if word else 0, ends[word]
        text, found, places = pointers((data, keys, spans))
        stops[word + 1] = piece_keys(
            text, start, stop, shortest, longest, found, places, stops[word]
        )
