"""`Reading.pieces_of` in compiled code."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from termwise.algorithms.wordsum.features import LONGEST_WORD, Reading
from termwise.core.jit import kernel
from termwise.core.simd import pointers
from termwise.text.byte_classes import SPACE
from termwise.text.hashes import EMPTY_HASH, joined_utf8
from termwise.text.key_table import KeyTable
from termwise.text.scanning import extended


def numbered_pieces(
    words: Sequence[str], reading: Reading
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the numbers of all words' pieces in a row, the offsets of the words, and the hashes.

    Word `i` has the numbers from `offsets[i]` to `offsets[i + 1]`. The hashes go by number.
    """
    data, ends = joined_utf8([word[:LONGEST_WORD] for word in words])
    room = (len(data) + 2 * len(words)) * (reading.longest_piece - reading.shortest_piece + 1)
    keys = np.empty(room, np.uint64)
    offsets = np.zeros(len(words) + 1, np.int64)
    _all_pieces(data, ends, reading.shortest_piece, reading.longest_piece, keys, offsets)
    table = KeyTable()
    return table.number(keys[: offsets[-1]]), offsets, table.keys()


@kernel(inline=True)
def piece_keys(
    data: Any, start: int, stop: int, shortest: int, longest: int, keys: Any, count: int
) -> Any:
    """Append the hashes of the pieces of the UTF-8 word `data[start:stop]` to the `count` `keys`.

    Return the new count. The pieces go by their first character, and then by their length.
    """
    letters = 0
    for at in range(start, stop):
        letters += data[at] & 0xC0 != 0x80  # Such a byte starts a character.
        if letters > LONGEST_WORD:
            stop = at
            break
    # The places just before and just after the word stand for its two spaces.
    for head in range(start - (start < stop), stop):
        if head >= start and data[head] & 0xC0 == 0x80:
            continue
        key, length, at = EMPTY_HASH, 0, head
        while length < longest and at <= stop:
            key = extended(key, data[at] if start <= at < stop else SPACE)
            at += 1
            if at >= stop or data[at] & 0xC0 != 0x80:
                length += 1
                if length >= shortest:
                    keys[count] = key
                    count += 1
    return count


@kernel()
def _all_pieces(
    text: np.ndarray, ends: np.ndarray, shortest: int, longest: int, hashes: Any, offsets: Any
) -> None:
    """Write the hashes of the pieces of each word, and where each word's end."""
    data, keys = pointers((text, hashes))
    for word in range(len(ends)):
        start = ends[word - 1] if word else 0
        offsets[word + 1] = piece_keys(
            data, start, ends[word], shortest, longest, keys, offsets[word]
        )
