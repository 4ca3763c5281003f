"""Fold texts in compiled code, into bytes in which `scanning.py` finds a tokenizer's words.

Characters are looked up in a table. A stretch between spaces that may hold an address, an HTML
entity or a hard character goes to the tokenizer itself, and its answer is remembered.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from termwise.core.jit import kernel
from termwise.core.simd import pointers
from termwise.text.characters import (
    DROPPED,
    HARD,
    IDEOGRAPH,
    MARK,
    PLAIN,
    STACKING_MARK,
    UNKNOWN,
    characters_of,
)
from termwise.text.hashes import UTF8_ERRORS
from termwise.text.tokenizers import OfRawText
from termwise.text.words import words

# UTF-8 holds neither. One follows each text, and the other encloses what the tokenizer must fold.
END, _HANDED_OVER = 0xFF, 0xFE
_SPACE = ord(" ")
# The most bytes that one byte can become.
_GROWTH = 6
_REMEMBERED, _LONGEST_REMEMBERED = 1 << 15, 100

# What is noticed in a stretch, as bits.
_IS_HARD, _IS_UNKNOWN, _AT, _SLASH, _DOT, _AMPERSAND, _SEMICOLON, _OPENING, _HEX, _ALNUM, _BLANK = (
    1 << bit for bit in range(11)
)


def _bits_by_byte() -> np.ndarray:
    bits = np.zeros(256, np.int64)
    members = {_AT: b"@", _SLASH: b"/", _DOT: b".:", _AMPERSAND: b"&", _SEMICOLON: b";"}
    members |= {_OPENING: b"<", _HEX: b"0123456789abcdef", _BLANK: bytes([END])}
    for bit, those in members.items():
        bits[list(those)] |= bit
    for byte in range(128):
        bits[byte] |= _ALNUM * chr(byte).isalnum() | _BLANK * chr(byte).isspace()
    return bits


_BITS = _bits_by_byte()


class Spacer:
    def __init__(self, tokenizer: OfRawText) -> None:
        self._characters = table = characters_of(tokenizer.respell, tokenizer.punctuation)
        self._rules = table.kinds, table.spellings, _BITS, table.is_local, tokenizer.stand_ins
        self._by_tokenizer = partial(_by_tokenizer, tokenizer)
        self._remembered = lru_cache(_REMEMBERED)(self._by_tokenizer)

    def spaced(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the folded bytes of all texts, and where each text ends."""
        raw = b"\xff".join([*[text.encode("utf-8", UTF8_ERRORS) for text in texts], b""])
        data, ends = np.frombuffer(raw, np.uint8), np.empty(len(texts), np.int64)
        out = np.empty(_GROWTH * len(raw), np.uint8)
        size, troubles = _fold(data, self._rules, out, ends)
        if troubles & _IS_UNKNOWN:
            handed_over = b"".join(out[:size].tobytes().split(b"\xfe")[1::2])
            self._characters.learn(set(handed_over.decode("utf-8", UTF8_ERRORS)))
            size, troubles = _fold(data, self._rules, out, ends)
        if not troubles:
            return np.frombuffer(out[:size].tobytes(), np.uint8), ends
        parts = out[:size].tobytes().split(b"\xfe")
        parts[1::2] = [
            self._remembered(part) if len(part) <= _LONGEST_REMEMBERED else self._by_tokenizer(part)
            for part in parts[1::2]
        ]
        data = np.frombuffer(b"".join(parts), np.uint8)
        return data, np.flatnonzero(data == END) + 1


def _by_tokenizer(tokenizer: OfRawText, part: bytes) -> bytes:
    plain = tokenizer.fold(part.decode("utf-8", UTF8_ERRORS))
    spaced = plain.lower() if plain.isascii() else " ".join(words(plain, tokenizer.punctuation))
    return spaced.encode()


@kernel()
def _fold(text: Any, rules: Any, folded: Any, ends: Any) -> Any:
    """Return how many bytes were written, and the troubles for which parts were handed over."""
    data, out = pointers((text, folded))
    kinds, spellings, bits = pointers(rules[:3])
    is_local, has_stand_ins = rules[3:]
    at, size, troubles = np.int64(0), np.int64(0), np.int64(0)
    for row in range(len(ends)):
        text_start, text_size, is_whole = at, size, False
        while data[at] != END:
            if bits[data[at]] & _BLANK:
                out[size], at, size = _SPACE, at + 1, size + 1
                continue
            start, first = at, size
            at, size, noticed = _fold_stretch(data, at, kinds, spellings, bits, out, size)
            noticed |= _noticed_in(out, first, size, bits)
            trouble = noticed & (_IS_HARD | _IS_UNKNOWN)
            trouble |= _IS_HARD * _has_both(noticed, _AMPERSAND, _SEMICOLON)
            # A tag may hold spaces.
            if (trouble and not is_local) or (
                noticed & _OPENING and _may_open_tag(data, start, at, bits)
            ):
                is_whole, trouble = True, trouble | _IS_HARD
            if has_stand_ins and (noticed & _AT or _has_both(noticed, _SLASH, _DOT)):
                trouble |= _AT
            if trouble:
                size, troubles = _hand_over(data, start, at, out, first), troubles | trouble
        if is_whole:
            size = _hand_over(data, text_start, at, out, text_size)
        out[size], at, size = END, at + 1, size + 1
        ends[row] = size
    return size, troubles


@kernel(inline=True)
def _fold_stretch(
    data: Any, at: int, kinds: Any, spellings: Any, bits: Any, out: Any, size: int
) -> Any:
    """Return where the stretch ends, where its folded bytes do, and if a character was hard."""
    first, run, last, noticed = size, -1, PLAIN, 0
    while not bits[data[at]] & _BLANK:
        if data[at] < 0x80 and run < 0:
            out[size], at, size, last = spellings[data[at]], at + 1, size + 1, PLAIN
            continue
        code, at = _code_point(data, at)
        kind = int(kinds[code])
        if kind == DROPPED:
            continue
        if kind <= HARD:
            noticed |= _IS_UNKNOWN if kind == UNKNOWN else _IS_HARD
            continue
        if kind >= MARK:
            before = out[size - 1] if size > first else _SPACE
            is_loose = before < 0x80 and not bits[before] & _ALNUM
            noticed |= _IS_HARD * (is_loose or (kind == STACKING_MARK and last == kind))
        elif kind == IDEOGRAPH:
            run, out[size], size = size if run < 0 else run, _SPACE, size + 1
        elif run >= 0:
            run, size = -1, _add_pairs(out, run, size)
        spelling, last = spellings[code], kind
        out[size], size = spelling, size + 1
        while spelling := spelling >> np.uint64(8):
            out[size], size = spelling, size + 1
    return at, size if run < 0 else _add_pairs(out, run, size), noticed


@kernel(inline=True)
def _code_point(data: Any, at: int) -> Any:
    """Return the character that starts here in UTF-8, and where the next one does."""
    lead = np.int64(data[at])
    following = np.int64(lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0)
    code = lead & (0x7F >> following)
    for step in range(1, following + 1):
        code = code << 6 | data[at + step] & 0x3F
    return code, at + following + 1


@kernel(inline=True)
def _add_pairs(out: Any, run: int, stop: int) -> Any:
    """Append each pair of neighbours in a run of ideographs, of which each follows a space."""
    size, previous, current = stop, -1, run
    for at in range(run + 1, stop + 1):
        if at == stop or out[at] == _SPACE:
            for source in range(previous, at if previous >= 0 else previous):
                out[size], size = out[source], size + (source != current)
            previous, current = current, at
    out[size] = _SPACE
    return size + 1


@kernel(inline=True)
def _noticed_in(out: Any, start: int, stop: int, bits: Any) -> Any:
    """Return the bits of all these bytes. A long number and "www." count as an @ does."""
    noticed, digits, last_four = np.int64(0), np.int64(0), np.int64(0)
    for at in range(start, stop):
        digits = (digits + 1) * (bits[out[at]] & _HEX > 0)
        last_four = (last_four << 8 | out[at]) & 0xFFFFFFFF
        noticed |= bits[out[at]] | _AT * ((digits >= 7) | (last_four == 0x7777772E))
    return noticed


@kernel(inline=True)
def _has_both(noticed: int, one: int, other: int) -> bool:
    return noticed & (one | other) == one | other


@kernel(inline=True)
def _may_open_tag(data: Any, start: int, stop: int, bits: Any) -> bool:
    """Return False for such as "a < b", "<3" and "<me@home.org>"."""
    for at in range(start, stop):
        if data[at] == ord("<") and (data[at + 1] == ord("/") or ord("A") <= data[at + 1] < END):
            after = at + 1
            while bits[data[after]] & _ALNUM:
                after += 1
            byte = data[after]
            if byte >= 0x80 or byte == ord(">") or bits[byte] & (_BLANK | _SLASH):
                return True
    return False


@kernel(inline=True)
def _hand_over(data: Any, start: int, stop: int, out: Any, size: int) -> Any:
    """Write these bytes as they are, between two marks. Return the new size."""
    for at in range(start, stop):
        out[size + 1 + at - start] = data[at]
    out[size] = out[size + 1 + stop - start] = _HANDED_OVER
    return size + 2 + stop - start
