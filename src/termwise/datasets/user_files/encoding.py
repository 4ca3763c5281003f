"""Find a file's character encoding, or refuse to guess."""

import codecs
import re
from collections.abc import Iterator
from typing import IO

from termwise.core.errors import InputError

_BLOCK = 2**20
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
# Windows reads the five bytes that its code page leaves undefined as control characters.
_AS_LATIN_1 = "termwise-latin-1"
codecs.register_error(_AS_LATIN_1, lambda e: (chr(e.object[e.start]), e.start + 1))  # type: ignore


def error_handler(encoding: str) -> str:
    return _AS_LATIN_1 if codecs.lookup(encoding).name == "cp1252" else "strict"


def marked_encoding(start: bytes) -> str | None:
    """What a byte-order mark says, or the zero bytes of UTF-16 without one."""
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > max(1, len(start) / 40) and min(even, odd) < max(even, odd) / 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def check_known(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding: unknown encoding {encoding!r}; examples: utf-8, cp1251, shift_jis"
        ) from None
    return encoding


def find_encoding(name: str, file: IO[bytes], given: str | None) -> str:
    """An encoding in which the whole file decodes."""
    file.seek(0)
    start = file.read(4096)
    stated = check_known(given) if given else marked_encoding(start)
    if not stated and len(_CONTROL.findall(start)) > 2 + len(start) / 50:
        raise InputError(f"{name}: not a text file; if it is one, give its --encoding")
    encoding = stated or "utf-8"
    line = _first_bad_line(file, encoding)
    if line is None:
        return encoding
    if not stated and _looks_western(file):
        return "windows-1252"
    raise InputError(
        f"{name}, line {line}: not valid {encoding}"
        f"{'' if stated else ', and the file does not look like Windows-1252 either'}. "
        "Give its --encoding (such as cp1251 or shift_jis), or, if it mixes encodings or is cut "
        "off, save it again as UTF-8."
    )


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    while block := file.read(_BLOCK):
        yield block


def _first_bad_line(file: IO[bytes], encoding: str) -> int | None:
    decoder = codecs.getincrementaldecoder(encoding)(error_handler(encoding))
    line = 1
    try:
        for block in _blocks(file):
            line += decoder.decode(block).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        return line + error.object[: error.start].count(b"\n")
    except UnicodeError:
        return line
    return None


def _looks_western(file: IO[bytes]) -> bool:
    """Accents stand alone among ASCII letters. Other scripts, and UTF-8, come in runs."""
    total = in_long_runs = in_utf_8 = 0
    for block in _blocks(file):
        for run in _HIGH_RUN.findall(block):
            total += len(run)
            in_long_runs += len(run) * (len(run) > 3)
            in_utf_8 += len(run) * (run.decode(errors="ignore").encode() == run)
    return in_long_runs <= 0.3 * total and in_utf_8 <= 0.1 * total
