"""`addresses.with_stand_ins` in compiled code, for the usual cases. That function is its oracle.

A stretch is what lies between two spaces. One with a single link, email or handle is rewritten
here. One with several, or with what may be a long number, is handed over to Python.
"""

import string
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from termwise.core.jit import kernel
from termwise.core.simd import pointers
from termwise.text.addresses import EMAIL, TOP_DOMAINS, URL, USER, parts_of, with_stand_ins
from termwise.text.byte_classes import (
    ASCII_BLANKS,
    END,
    HANDED_OVER,
    HEX_DIGITS,
    LONG_NUMBER,
    SPACE,
    class_table,
    read_only,
)
from termwise.text.corpus import batches
from termwise.text.hashes import EMPTY_HASH, PRIME, UTF8_ERRORS, terminated_utf8, word_hash
from termwise.text.key_table import KeyTable, number_of

# What a stretch holds. The first three are places in `_STAND_INS`.
_URL, _EMAIL, _USER, _NO_ADDRESS, _UNUSUAL = range(5)
# The most bytes that one byte can become: "@a " turns into " _user_ @a  ".
_GROWTH = 5
_AT, _DOT, _SLASH = b"@./"

# The character classes of the patterns in addresses.py, as bits. `_HEX` must be the lowest.
_HEX, _LETTER, _WORD, _LABEL, _HOST, _MAILBOX, _IN_LINK, _ENDS_LINK, _BLANK, _SIGNAL = (
    1 << bit for bit in range(10)
)
_WORD_CHARACTERS = string.ascii_letters + string.digits + "_"
_CLASSES = class_table(
    {
        _LETTER: string.ascii_lowercase,
        _WORD: _WORD_CHARACTERS,
        _LABEL: _WORD_CHARACTERS + "-",
        _HOST: _WORD_CHARACTERS + "-.",
        _MAILBOX: _WORD_CHARACTERS + "-.+",
        _IN_LINK: _WORD_CHARACTERS + "".join(set(string.punctuation) - set('"<>')),
        _ENDS_LINK: _WORD_CHARACTERS + "/=#",
        _HEX: HEX_DIGITS,
        _BLANK: ASCII_BLANKS + chr(END) + chr(HANDED_OVER),
        _SIGNAL: "@/." + chr(END) + chr(HANDED_OVER),  # the bytes at which copying stops to look
    }
)


def _packed(text: str) -> int:
    """Return up to eight ASCII characters as one number, with the last of them lowest."""
    return int.from_bytes(text.encode())


_WWW = _packed("www.")
_HTTP, _HTTPS, _FTP = map(_packed, ("http://", "https://", "ftp://"))
_ENDINGS = np.array([_packed(f".{domain}") for domain in TOP_DOMAINS])
# Kernels write a stand-in from its lowest byte on.
_STAND_INS = np.array([_packed(f" {stand_in}"[::-1]) for stand_in in (URL, EMAIL, USER)])


class Rewritten(NamedTuple):
    """Texts with stand-ins for their addresses, and the hashes of those addresses' parts."""

    data: np.ndarray  # the bytes of all texts
    ends: np.ndarray  # where each text ends in `data`
    part_hashes: np.ndarray
    part_ends: np.ndarray  # where each text's hashes end in `part_hashes`
    has_handed_over: bool  # whether `data` holds a part between two `HANDED_OVER` marks


def rewrite_addresses(data: np.ndarray, texts: int, shared: KeyTable) -> Rewritten:
    """Return the texts with a stand-in, and its parts that are `shared`, in place of each address.

    `data` holds so many lower-case `texts`, each followed by `END`. What is already handed over
    stays as it is.
    """
    out = np.empty(_GROWTH * len(data), np.uint8)
    ends, part_ends = np.empty((2, texts), np.int64)
    # There are fewer parts than bytes, and pages that stay untouched cost nothing.
    hashes = np.empty(len(data), np.uint64)
    spans = np.empty(2 * len(data), np.int64)
    tables = _CLASSES, _STAND_INS, shared.slots
    size, parts, has_handed_over = _rewrite(data, tables, (out, spans, hashes), ends, part_ends)
    return Rewritten(read_only(out[:size]), ends, hashes[:parts], part_ends, has_handed_over)


def without_addresses(texts: Iterable[str]) -> Iterator[tuple[str, set[int]]]:
    """Yield each lower-case text with stand-ins, and the hashes of all parts of its addresses."""
    for batch in batches(texts):
        rewritten = rewrite_addresses(terminated_utf8(batch), len(batch), KeyTable())
        encoded_texts = rewritten.data.tobytes().split(bytes([END]))[:-1]
        all_hashes = rewritten.part_hashes.tolist()
        spans = pairwise([0, *rewritten.part_ends.tolist()])
        for encoded, (start, stop) in zip(encoded_texts, spans, strict=True):
            hashes = set(all_hashes[start:stop])
            if HANDED_OVER in encoded:
                yield _finished_in_python(encoded, hashes), hashes
            else:
                yield encoded.decode("utf-8", UTF8_ERRORS), hashes


def _finished_in_python(encoded: bytes, hashes: set[int]) -> str:
    """Return the text with stand-ins in its handed-over stretches too, and add to `hashes`."""
    pieces = [piece.decode("utf-8", UTF8_ERRORS) for piece in encoded.split(bytes([HANDED_OVER]))]
    pieces[1::2] = [with_stand_ins(piece, partial(_note_parts, hashes)) for piece in pieces[1::2]]
    return "".join(pieces)


def _note_parts(hashes: set[int], address: str) -> str:
    """Add the hashes of an address's parts, and return that no text follows its stand-in."""
    names, path_words = parts_of(address)
    hashes.update(map(word_hash, names + path_words))
    return ""


@kernel()
def _rewrite(text: np.ndarray, tables: Any, results: Any, ends: Any, part_ends: Any) -> Any:
    """Return the numbers of bytes and of hashes written, and whether anything is handed over."""
    data = pointers(text)
    classes, stand_ins, shared = pointers(tables)
    out, spans, hashes = pointers(results)
    mask = len(tables[2]) - 1
    at = size = parts = row = np.int64(0)
    has_handed_over = False
    while at < len(text):
        at, size = _copy_to_signal(data, at, classes, out, size)
        byte = data[at - 1]
        if byte == END:
            ends[row] = size
            part_ends[row] = parts
            row += 1
        elif byte == HANDED_OVER:
            stop = at
            while data[stop] != HANDED_OVER:
                stop += 1
            size = _copy(data, at, stop + 1, out, size)
            at = stop + 1
            has_handed_over = True
        elif byte != _DOT or (at >= 4 and _packed_at(data, at - 4, at) == _WWW):
            # The stretch may hold an address, so it is written anew from its start.
            start = stop = at
            while start and not classes[data[start - 1]] & _BLANK:
                start -= 1
            while not classes[data[stop]] & _BLANK:
                stop += 1
            first_byte = size - (at - start)
            kind, head, tail = _address_in(data, start, stop, classes)
            size = _copy(data, start, head, out, first_byte)
            count = np.int64(0)
            if kind < _NO_ADDRESS:
                size = _write_stand_in(stand_ins[kind], out, size)
                names, count = _find_parts(data, head, tail, classes, spans)
                size = _write_shared(
                    data, spans, names, count, (shared, mask), (hashes, parts), out, size
                )
            size = _copy(data, tail if kind < _NO_ADDRESS else head, stop, out, size)
            if kind == _UNUSUAL or _may_hold_number(out, first_byte, size, classes):
                size = _copy(data, start, stop, out, first_byte + 1) + 1
                out[first_byte] = out[size - 1] = HANDED_OVER
                has_handed_over = True
            else:
                parts += count
            at = stop
    return size, parts, has_handed_over


@kernel(inline=True)
def _copy_to_signal(data: Any, at: int, classes: Any, out: Any, size: int) -> Any:
    """Copy bytes up to and with the next `_SIGNAL`, or the seventh hexadecimal digit in a row.

    Return the place after that byte, and the new size of `out`.
    """
    digits = np.int64(0)
    while True:
        byte_class = classes[data[at]]
        out[size] = data[at]
        at += 1
        size += 1
        digits = digits << 1 | byte_class & _HEX
        if byte_class & _SIGNAL or digits & LONG_NUMBER == LONG_NUMBER:
            return at, size


@kernel(inline=True)
def _address_in(data: Any, start: int, stop: int, classes: Any) -> Any:
    """Return what the stretch holds, and where that address starts and ends."""
    signs, sign = 0, start
    for at in range(start, stop):
        if data[at] == _AT:
            signs, sign = signs + 1, at
    head, tail = _first_link(data, start, stop, classes)
    if head < tail:
        is_alone = not signs
        for at in range(tail, stop):
            is_alone &= not classes[data[at]] & _WORD
        return _URL if is_alone else _UNUSUAL, head, tail
    if signs != 1:
        return _UNUSUAL if signs else _NO_ADDRESS, stop, stop

    head = sign
    while head > start and classes[data[head - 1]] & _MAILBOX:
        head -= 1
    follows_word = head < sign and classes[data[sign - 1]] & _WORD > 0
    first_label_end = tail = _run_end(data, sign + 1, classes, _LABEL)
    while data[tail] == _DOT and classes[data[tail + 1]] & _LABEL:
        tail = _run_end(data, tail + 1, classes, _LABEL)
    if head < sign and sign + 1 < first_label_end < tail:
        # Of a shared "a+@b.org", the oracle would go on to take "@b" for a handle.
        return _EMAIL if follows_word else _UNUSUAL, head, tail

    tail, has_letter = sign + 1, False
    while classes[data[tail]] & _WORD:
        has_letter |= classes[data[tail]] & _LETTER > 0
        tail += 1
    return _USER if has_letter and not follows_word else _NO_ADDRESS, sign, tail


@kernel(inline=True)
def _first_link(data: Any, start: int, stop: int, classes: Any) -> Any:
    """Return where the first link of a stretch starts and ends; both are equal if it has none."""
    for head in range(start, stop):
        tail = _after_scheme(data, head, stop)
        if tail == head and (head == start or not classes[data[head - 1]] & _HOST):
            host_end = _run_end(data, head, classes, _HOST)
            if host_end > head + 4 and _packed_at(data, head, head + 4) == _WWW:
                tail += 4 if classes[data[head + 4]] & _WORD else 0
            if tail == head and data[host_end] == _SLASH:
                for length in range(3, min(5, host_end - head)):
                    ending = _packed_at(data, host_end - length, host_end)
                    for known in range(len(_ENDINGS)):
                        if ending == _ENDINGS[known]:
                            tail = host_end + 1
        if tail > head:
            at = tail
            while classes[data[at]] & _IN_LINK:
                at += 1
                if classes[data[at - 1]] & _ENDS_LINK:
                    tail = at
            return head, tail
    return stop, stop


@kernel(inline=True)
def _after_scheme(data: Any, start: int, stop: int) -> Any:
    """Return where a scheme such as "http://" ends, or `start` if none starts there."""
    if data[start] in (ord("h"), ord("f")):
        packed = np.int64(0)
        for at in range(start, min(start + 8, stop)):
            packed = packed << 8 | data[at]
            if packed in (_HTTP, _HTTPS, _FTP):
                return at + 1
    return start


@kernel(inline=True)
def _find_parts(data: Any, start: int, stop: int, classes: Any, spans: Any) -> Any:
    """Write into `spans` the start and the end of each part that `parts_of` gives for an address.

    The names come first, from the bare domain up to the whole address, and then the words of the
    path. Return the number of names, and that of all parts.
    """
    start = _after_scheme(data, start, stop)
    if start + 4 <= stop and _packed_at(data, start, start + 4) == _WWW:
        start += 4
    path_end = name_end = stop
    for at in range(stop - 1, start - 1, -1):
        if data[at] in (ord("?"), ord("#")):
            path_end = name_end = at
        elif data[at] == _SLASH:
            name_end = at

    count = labels = np.int64(0)
    for at in range(name_end, start - 1, -1):
        is_first_label = at == start or data[at - 1] == _AT
        if is_first_label or data[at - 1] == _DOT:
            labels += 1
            if labels > 1:
                spans[2 * count], spans[2 * count + 1] = at, name_end
                count += 1
            if is_first_label or labels == 4:
                break
    for end in (name_end, stop):
        spans[2 * count], spans[2 * count + 1] = start, end
        count += 1

    names = count
    word_start, is_letters = name_end + 1, True
    for at in range(name_end + 1, path_end + 1):
        if at < path_end and classes[data[at]] & _WORD:
            is_letters &= classes[data[at]] & _LETTER > 0
            continue
        if is_letters and at - word_start >= 3:
            spans[2 * count], spans[2 * count + 1] = word_start, at
            count += 1
        word_start, is_letters = at + 1, True
    return names, count


@kernel(inline=True)
def _write_shared(
    data: Any, spans: Any, names: int, count: int, table: Any, record: Any, out: Any, size: int
) -> Any:
    """Write what `shared_parts` keeps of an address, and return the new size of `out`.

    `table` is the slots and the mask of the shared hashes. `record` is an array and a place in it,
    from which on the hashes of all parts are noted.
    """
    slots, mask = table
    hashes, first_hash = record
    name_place, is_whole = size, False
    for part in range(count):
        key = EMPTY_HASH
        for at in range(spans[2 * part], spans[2 * part + 1]):
            key = (key ^ np.uint64(data[at])) * PRIME
        hashes[first_hash + part] = key
        if not is_whole and number_of(slots, mask, key) >= 0:
            # A fuller name takes the place of the one before.
            place = name_place if part < names else size
            size = _copy(data, spans[2 * part], spans[2 * part + 1], out, place) + 1
            out[size - 1] = SPACE
            is_whole = part == names - 1
    return size


@kernel(inline=True)
def _write_stand_in(packed: Any, out: Any, size: int) -> Any:
    """Write the packed bytes, the lowest first, and a space. Return the new size of `out`."""
    while packed:
        out[size] = packed
        size += 1
        packed >>= 8
    out[size] = SPACE
    return size + 1


@kernel(inline=True)
def _may_hold_number(data: Any, start: int, stop: int, classes: Any) -> bool:
    """Return whether these bytes hold a long run of hexadecimal digits."""
    digits = np.int64(0)
    for at in range(start, stop):
        digits = digits << 1 | classes[data[at]] & _HEX
        if digits & LONG_NUMBER == LONG_NUMBER:
            return True
    return False


@kernel(inline=True)
def _run_end(data: Any, at: int, classes: Any, wanted: int) -> Any:
    """Return the first place from `at` on whose byte is not of the `wanted` class."""
    while classes[data[at]] & wanted:
        at += 1
    return at


@kernel(inline=True)
def _packed_at(data: Any, start: int, stop: int) -> Any:
    """Return up to eight bytes as one number, with the last of them lowest."""
    packed = np.int64(0)
    for at in range(start, stop):
        packed = packed << 8 | data[at]
    return packed


@kernel(inline=True)
def _copy(data: Any, start: int, stop: int, out: Any, size: int) -> Any:
    """Write `data[start:stop]` at the place `size` of `out`, and return where it ends there."""
    for at in range(start, stop):
        out[size + at - start] = data[at]
    return size + stop - start
