"""From bytes to a table's margins in one compiled pass. `table.py` is its oracle."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from termwise.algorithms.wordsum.features import LONGEST_WORD
from termwise.algorithms.wordsum.pieces import piece_keys
from termwise.algorithms.wordsum.table import WeightTable, per_class
from termwise.core.jit import kernel
from termwise.core.simd import pointers, prefetch, shifted
from termwise.text.hashes import EMPTY_HASH, pair_hashes
from termwise.text.key_table import KeyTable, home_of, number_of
from termwise.text.scanning import KINDS, LETTER, next_word
from termwise.text.spacing import Spacer
from termwise.text.tokenizers import OfRawText

_pair_key = kernel(inline=True)(pair_hashes)
# What is noted of each distinct word and pair of a text. A pair's start is its stop.
_NOTED = 5
_KEY, _COUNT, _START, _STOP, _SLOT = range(_NOTED)
_ROWS_AT_ONCE = 256


class Lookup:
    """A table of weights and its tokenizer, in the form that compiled code reads."""

    def __init__(self, table: WeightTable, tokenizer: OfRawText) -> None:
        self._spacer = Spacer(tokenizer)
        self._intercept = table.intercept
        listed, pieces = KeyTable(), KeyTable()
        listed.number(table.listed.hashes)
        pieces.number(table.pieces.hashes)
        # Numba knows no half precision.
        weights = table.weights if table.weights.dtype == np.int8 else table.weights.astype("f")
        scales = np.empty(0) if table.scales is None else table.scales
        reading = table.reading
        self._model = (
            *(listed.slots, pieces.slots, np.ascontiguousarray(weights), scales.astype("f")),
            *(KINDS[tokenizer.punctuation], len(table.listed)),
            *(reading.shortest_piece, reading.longest_piece),
            *(reading.edges, float(reading.least_length)),
        )
        self._outputs = weights.shape[1]
        self._most_pieces = (LONGEST_WORD + 2) * reading.longest_piece

    def margins(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the margins, texts × classes, and whether the table lists a word of each text."""
        data, ends = self._spacer.spaced(texts)
        # A text has at most a word and a pair per byte.
        most_features = 2 * (len(data) if len(ends) < 2 else _longest(ends)) + 2
        scratch = (
            np.zeros(4 * most_features, np.int32),  # a hash table of places in the notes
            np.empty(_NOTED * most_features, np.int64),  # the notes
            np.empty(self._most_pieces, np.uint64),  # the hashes of one word's pieces
            np.empty(_ROWS_AT_ONCE + self._most_pieces, np.int64),  # rows that are to be added
            np.empty(_ROWS_AT_ONCE + self._most_pieces),  # how much each of them counts
        )
        sums = np.zeros((len(texts), self._outputs))
        known = np.zeros(len(texts), bool)
        _add_up(data, ends, self._model, scratch, sums, known)
        margins = per_class(sums)
        margins += self._intercept
        return margins, known


def _longest(ends: np.ndarray) -> int:
    """Return the length of the longest of two or more texts that end at these places."""
    return int(max(ends[0], (ends[1:] - ends[:-1]).max()))


@kernel()
def _add_up(text: Any, ends: Any, model: Any, scratch: Any, margins: Any, known: Any) -> None:
    """Write each text's margins, without the intercept, and whether a word of it is listed.

    A text's distinct words and pairs are first counted in `notes`, and then looked up.
    """
    data, sums = pointers((text, margins))
    listed, pieces, weights, scales, kinds, first_piece = pointers(model[:6])
    shortest, longest, edges, least_length = model[6:]
    seen, notes, keys, rows, values = pointers(scratch)
    is_scaled = len(model[3]) > 0
    listed_mask, pieces_mask = len(model[0]) - 1, len(model[1]) - 1
    outputs = margins.shape[1]
    at = np.int64(0)
    for row in range(len(ends)):
        seen_mask = 1
        while seen_mask < 4 * (ends[row] - at):
            seen_mask = 2 * seen_mask + 1
        size, last_key = 0, EMPTY_HASH  # An edge is the empty word.
        while True:
            start, at, key = next_word(data, kinds, at, ends[row])
            # The table's rows arrive from memory while the rest of the text is read.
            if (size > 0 and start < at) or (edges and (size > 0 or start < at)):
                pair = _pair_key(last_key, key)
                prefetch(listed, 2 * home_of(pair, listed_mask))
                size = _note(seen, seen_mask, notes, size, pair, at, at)
            if start == at:
                break
            prefetch(listed, 2 * home_of(key, listed_mask))
            size = _note(seen, seen_mask, notes, size, key, start, at)
            last_key = key

        squares, waiting = 0.0, 0
        for note in range(0, size, _NOTED):
            count, start, stop = notes[note + _COUNT], notes[note + _START], notes[note + _STOP]
            seen[notes[note + _SLOT]] = 0
            value = 1.0 if count == 1 else 1 + np.log(count)
            squares += value * value
            number = number_of(listed, listed_mask, np.uint64(notes[note + _KEY]))
            prefetch(weights, number * outputs)
            if not known[row] and number >= 0 and start < stop:
                known[row] = kinds[data[start]] == LETTER
            # An unknown feature is written too, and then overwritten, which spares a branch.
            rows[waiting], values[waiting] = number, value
            waiting += number >= 0
            if max(number, start - stop) < 0:  # a word that is not listed
                for piece in range(piece_keys(data, start, stop, shortest, longest, keys, 0)):
                    number = number_of(pieces, pieces_mask, keys[piece])
                    rows[waiting], values[waiting] = first_piece + number, value
                    waiting += number >= 0
            if waiting >= _ROWS_AT_ONCE or note + _NOTED == size:
                for place in range(waiting if is_scaled else 0):
                    values[place] *= scales[rows[place]]
                _add_rows(weights, outputs, rows, values, waiting, shifted(sums, row * outputs))
                waiting = 0
        if size:
            length = np.sqrt(squares) if squares > least_length**2 else least_length
            for output in range(row * outputs, (row + 1) * outputs):
                sums[output] /= length


@kernel(inline=True)
def _note(seen: Any, mask: int, notes: Any, size: int, key: Any, start: int, stop: int) -> Any:
    """Count one word, or one pair if `start` is `stop`. Return how far `notes` is then filled.

    `seen` is a hash table of `mask` + 1 slots, which holds where each key's note ends.
    """
    slot = home_of(key, mask)
    while seen[slot]:
        if notes[seen[slot] - _NOTED + _KEY] == np.int64(key):
            notes[seen[slot] - _NOTED + _COUNT] += 1
            return size
        slot = (slot + 1) & mask
    notes[size + _KEY] = np.int64(key)
    notes[size + _COUNT] = 1
    notes[size + _START], notes[size + _STOP] = start, stop
    notes[size + _SLOT] = slot
    seen[slot] = size + _NOTED
    return size + _NOTED


@kernel(inline=True)
def _add_rows(weights: Any, outputs: int, rows: Any, factors: Any, count: int, sums: Any) -> None:
    """Add to `sums` so many `rows` of the weights, each times its factor, in their order."""
    if outputs > 3:
        for place in range(count):
            factor, offset = factors[place], rows[place] * outputs
            for output in range(outputs):
                sums[output] += factor * weights[offset + output]
    else:
        # So few sums can stay in registers. Of fewer than three, the last is computed again.
        second, third = min(1, outputs - 1), outputs - 1
        first_sum, second_sum, third_sum = sums[0], sums[second], sums[third]
        for place in range(count):
            factor, offset = factors[place], rows[place] * outputs
            first_sum += factor * weights[offset]
            second_sum += factor * weights[offset + second]
            third_sum += factor * weights[offset + third]
        sums[0], sums[second], sums[third] = first_sum, second_sum, third_sum
