"""Users' text as a terminal may show it."""

import re

_CONTROL = r"\x00-\x09\x0b-\x1f\x7f-\x9f"
# Unicode's embeddings, overrides and isolates, which reorder all that follows them on a line. The
# joiners and the single marks of direction stay, as Arabic, Persian and Indic text need them.
_REORDERING = r"\u202a-\u202e\u2066-\u2069"
_UNPRINTABLE = re.compile(f"[{_CONTROL}{_REORDERING}]")


def printable(text: str) -> str:
    """Return the text with the characters spelt out that could drive a terminal or reorder a line.

    Line feeds stay. An escape becomes `\\x1b`, and a right-to-left override `\\u202e`.
    """
    return _UNPRINTABLE.sub(_spelt_out, text)


def _spelt_out(match: re.Match[str]) -> str:
    code = ord(match[0])
    return f"\\x{code:02x}" if code <= 0xFF else f"\\u{code:04x}"
