"""Find a file's character encoding, or refuse to guess."""

import codecs
import re
import warnings
from collections.abc import Iterator
from typing import IO

from termwise.core.errors import InputError

_BLOCK = 2**20
_SAMPLE = 2**16
# Short Western texts exceed the library's 0.2. Other scripts, read as Western, exceed 0.7.
_MOST_MESS = 0.35
# Western text looks no better than this in the Cyrillic or Greek code page.
_MARGIN = 0.1
# Mac and Central European letters that Windows-1252 would show as signs or capitals in a word.
_NOT_WESTERN = re.compile(rb"[a-z][\x81\x87-\x8a\x8d-\x90\x9f\xb1\xb3\xb6\xb9\xbf\xd5][a-z]")
# Windows reads the five bytes that its code page leaves undefined as control characters.
_UNDEFINED = b"\x81\x8d\x8f\x90\x9d"
_AS_LATIN_1 = "termwise-latin-1"
codecs.register_error(_AS_LATIN_1, lambda e: (chr(e.object[e.start]), e.start + 1))  # type: ignore


def error_handler(encoding: str) -> str:
    return _AS_LATIN_1 if codecs.lookup(encoding).name == "cp1252" else "strict"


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
    encoding = check_known(given) if given else _detected(file)
    advice = "Give its --encoding (such as cp1250, cp1251, mac_roman or shift_jis)"
    if not encoding:
        raise InputError(f"{name}: not a text file in Unicode or Windows-1252. {advice}.")
    decoder = codecs.getincrementaldecoder(encoding)(error_handler(encoding))
    line = 1
    try:
        for block in _blocks(file):
            line += decoder.decode(block).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        line += getattr(error, "object", b"")[: getattr(error, "start", 0)].count(b"\n")
        raise InputError(
            f"{name}, line {line}: not valid {encoding}. {advice} or, if it mixes encodings or is "
            "cut off, save it again as UTF-8."
        ) from error
    return encoding


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    while block := file.read(_BLOCK):
        yield block


def _detected(file: IO[bytes]) -> str | None:
    sample = next(_blocks(file), b"")[:_SAMPLE]
    if sample[:2] in (b"\xff\xfe", b"\xfe\xff") or sample.rstrip(b"\0").count(0) > len(sample) / 40:
        while len(sample) > _SAMPLE / 2 and re.search(rb"[\xd8-\xdb]", sample[-2:]):
            sample = sample[:-4]  # not to end inside a pair of surrogates
        found = _mess(sample, ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"])
        return next((name.replace("_", "-") for name in found), None)
    sample, valid, invalid = b"", 0, 0
    for block in (block for block in _blocks(file) if not block.isascii()):
        text = block.decode(errors="ignore")
        valid += len(text.encode()) - len(text)
        invalid += len(block) - len(text.encode())
        if invalid and len(sample) < _SAMPLE:  # the accents, however late they come
            sample += b"".join(line for line in block.splitlines(True) if not line.isascii())
    if invalid <= 10 * valid:  # UTF-8, perhaps with a damaged line to report
        return "utf-8"
    if len(_NOT_WESTERN.findall(sample)) > len(re.findall(rb"[\x80-\xff]", sample)) / 20:
        return None
    mess = _mess(sample.translate(None, _UNDEFINED), ["cp1252", "cp1251", "cp1253"])
    if mess.get("cp1252", 1) > min(mess.values(), default=0) + _MARGIN:
        return None
    # No statistic tells Czech or Hungarian from Western text, but its reader sees it at once.
    word = max(
        re.findall(rb"\b[a-z]{2,20}[\xc0-\xff][a-z\xc0-\xff]{,20}", sample[:2000]) or [b""], key=len
    )
    if word:
        advice = "if that is misspelt, give the --encoding, such as cp1250"
        warnings.warn(f"read {word.decode('cp1252')!r} as Windows-1252; {advice}", stacklevel=1)
    return "windows-1252"


def _mess(sample: bytes, encodings: list[str]) -> dict[str, float]:
    """How odd the sample looks in each encoding that can read it, the likeliest first."""
    from charset_normalizer import from_bytes  # UTF-8 files do without its import time

    found = from_bytes(
        sample, cp_isolation=encodings, threshold=_MOST_MESS, preemptive_behaviour=False
    )
    return {name: match.chaos for match in found for name in match.could_be_from_charset}
