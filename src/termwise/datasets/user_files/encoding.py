"""A file's character encoding: the one that the user gives, or else chardet's answer."""

from functools import partial
from itertools import chain, islice, pairwise
from typing import IO

from termwise.core.errors import InputError

# What spreadsheets, editors and databases save. Rarer code pages win by chance on Western text.
_CANDIDATES = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *(f"cp{number}" for number in (850, 874, 932, 949, *range(1250, 1258))),
    *("latin-1", "iso8859-2", "koi8-r", "mac-roman", "euc-jp", "gb18030", "big5"),
)
_BLOCK_BYTES, _SAMPLE_BLOCKS = 512, 400


def checked_encoding(encoding: str) -> str:
    """Return the value of --encoding, if Python knows it."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding: unknown encoding {encoding!r}; examples: utf-8, cp1251, shift_jis"
        ) from None
    return encoding


def detected_encoding(name: str, file: IO[bytes]) -> str:
    """Return the encoding of the file `name`, which is open at its start."""
    # chardet reads only the start of its input, so the stretches of plain ASCII are left out.
    first, others = file.read(_BLOCK_BYTES), iter(partial(file.read, _BLOCK_BYTES), b"")
    pairs = pairwise(chain([first], others))
    accented = (block for before, block in pairs if not (before[-1:] + block).isascii())
    sample = first + b"".join(islice(accented, _SAMPLE_BLOCKS))
    if sample.isascii() and b"\0" not in sample:
        return "utf-8"  # without the 50 ms that the import takes
    import chardet

    guess = chardet.detect(sample, include_encodings=_CANDIDATES, prefer_superset=True)
    if not (encoding := guess["encoding"]):
        raise InputError(f"{name}: not a text file. If it is one, give its --encoding.")
    return encoding.lower()
