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
    import chardet  # slow to import, and a pipe of UTF-8 lines does without it

    # chardet reads only the start of its input, so it gets the stretches with an accent, and a
    # start with the zero bytes of UTF-16. Of plain ASCII it gets nothing, which it calls UTF-8.
    blocks = pairwise(chain([b""], iter(partial(file.read, _BLOCK_BYTES), b"")))
    telling_blocks = (
        block
        for before, block in blocks
        if not (before[-1:] + block).isascii() or (not before and b"\0" in block.rstrip(b"\0"))
    )
    sample = b"".join(islice(telling_blocks, _SAMPLE_BLOCKS))
    guess = chardet.detect(sample, include_encodings=_CANDIDATES, prefer_superset=True)
    if not (encoding := guess["encoding"]):
        raise InputError(f"{name}: not a text file. If it is one, give its --encoding.")
    return encoding.lower()
