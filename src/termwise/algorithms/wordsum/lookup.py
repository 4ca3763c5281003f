"""From bytes to a table's margins in one compiled pass. `table.py` is its oracle."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from termwise.algorithms.wordsum.features import LONGEST_WORD
from termwise.algorithms.wordsum.pieces import piece_keys
from termwise.algorithms.wordsum.table import WeightTable, per_class
from termwise.core.jit import kernel
from termwise.core.simd import pointers, prefetch
from termwise.text.hashes import EMPTY_HASH, pair_hashes
from termwise.text.key_table import KeyTable, home_of, number_of
from termwise.text.scanning import KINDS, LETTER, next_word
from termwise.text.spacing import Spacer
from termwise.text.tokenizers import OfRawText

_pair_key = kernel(inline=True)(pair_hashes)
# What is noted of each distinct word and pair of a text.
_KEY, _COUNT, _START, _STOP, _SLOT = range(_NOTED := 5)
_ROWS_AT_ONCE = 256


class Lookup:
    def __init__(self, table: WeightTable, tokenizer: OfRawText) -> None:
        self._spacer, self._intercept = Spacer(tokenizer), table.intercept
        listed, pieces = KeyTable(), KeyTable()
        listed.number(table.listed.hashes)
        pieces.number(table.pieces.hashes)
        # Numba knows no half precision.
        weights = table.weights if table.weights.dtype == np.int8 else table.weights.astype("f")
        scales = np.empty(0) if table.scales is None else table.scales
        own = table.reading
        self._model = (
            *(listed.slots, pieces.slots, np.ascontiguousarray(weights), scales.astype("f")),
            *(KINDS[tokenizer.punctuation], len(table.listed)),
            *(own.shortest_piece, own.longest_piece, own.edges, float(own.least_length)),
        )
        self._outputs, self._pieces = weights.shape[1], (LONGEST_WORD + 2) * own.longest_piece

    def margins(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Texts × classes, and whether the table lists a word of each text."""
        data, ends = self._spacer.spaced(texts)
        margins, known = np.zeros((len(texts), self._outputs)), np.zeros(len(texts), bool)
        # A text has at most a word and a pair per byte. Pages that stay untouched cost nothing.
        most = 2 * len(data) + 2
        scratch = np.zeros(4 * most, np.int32), np.empty(_NOTED * most, np.int64)
        pieces = np.empty(self._pieces, np.uint64)
        rows = (
            np.empty(_ROWS_AT_ONCE + self._pieces, np.int64),
            np.empty(_ROWS_AT_ONCE + self._pieces),
        )
        _add_up(data, ends, self._model, (*scratch, pieces, *rows), margins, known)
        return per_class(margins) + self._intercept, known


@kernel(inline=True)
def _note(seen: Any, mask: int, notes: Any, size: int, key: Any, start: int, stop: int) -> Any:
    """Count one word, or one pair if `start` is `stop`. Returns how far `notes` is then filled."""
    slot = home_of(key, mask)
    while seen[slot]:
        if notes[seen[slot] - _NOTED + _KEY] == np.int64(key):
            notes[seen[slot] - _NOTED + _COUNT] += 1
            return size
        slot = (slot + 1) & mask
    notes[size + _KEY], notes[size + _COUNT], notes[size + _SLOT] = np.int64(key), 1, slot
    notes[size + _START], notes[size + _STOP], seen[slot] = start, stop, size + _NOTED
    return size + _NOTED


@kernel()
def _add_up(text: Any, ends: Any, model: Any, scratch: Any, margins: Any, known: Any) -> None:
    data, total = pointers((text, margins))
    listed, pieces, weights, scales, kinds, first_piece = pointers(model[:6])
    shortest, longest, edges, least_length = model[6:]
    seen, notes, keys, rows, values = pointers(scratch)
    is_scaled = len(model[3]) > 0
    listed_mask, pieces_mask, outputs = len(model[0]) - 1, len(model[1]) - 1, margins.shape[1]
    at = np.int64(0)
    for row in range(len(ends)):
        mask, size, last = 1, 0, EMPTY_HASH
        while mask < 4 * (ends[row] - at):
            mask = 2 * mask + 1
        while True:
            start, at, key = next_word(data, kinds, at, ends[row])
            # The table's rows arrive from memory while the rest of the text is read.
            if (size > 0 and start < at) or (edges and (size > 0 or start < at)):
                pair = _pair_key(last, key)
                prefetch(listed, 2 * home_of(pair, listed_mask))
                size = _note(seen, mask, notes, size, pair, at, at)
            if start == at:
                break
            prefetch(listed, 2 * home_of(key, listed_mask))
            size, last = _note(seen, mask, notes, size, key, start, at), key
        squares, used = 0.0, 0
        for own in range(0, size, _NOTED):
            count, start, stop = notes[own + _COUNT], notes[own + _START], notes[own + _STOP]
            seen[notes[own + _SLOT]] = 0
            value = 1.0 if count == 1 else 1 + np.log(count)
            squares += value * value
            found = number_of(listed, listed_mask, np.uint64(notes[own + _KEY]))
            prefetch(weights, found * outputs)
            if not known[row] and found >= 0 and start < stop:
                known[row] = kinds[data[start]] == LETTER
            rows[used], values[used], used = found, value, used + (found >= 0)
            if max(found, start - stop) < 0:
                count = piece_keys(data, start, stop, shortest, longest, keys, 0)
                for piece in range(count):
                    prefetch(pieces, 2 * home_of(keys[piece], pieces_mask))
                for piece in range(count):
                    found = number_of(pieces, pieces_mask, keys[piece])
                    rows[used], values[used], used = first_piece + found, value, used + (found >= 0)
            if used >= _ROWS_AT_ONCE or own + _NOTED == size:
                for place in range(used):
                    found = rows[place]
                    factor = values[place] * scales[found] if is_scaled else values[place]
                    for output in range(outputs):
                        total[row * outputs + output] += factor * weights[found * outputs + output]
                used = 0
        length = np.sqrt(squares) if squares > least_length**2 else least_length
        for output in range(row * outputs, (row + 1) * outputs if size else 0):
            total[output] /= length
