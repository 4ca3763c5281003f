"""CSV in which text stays text: no cell runs as a formula, or breaks out of its row."""

import re
from collections.abc import Sequence

_CONTROL = r"\x00-\x1f\x7f-\x9f\u2028\u2029"
# A spreadsheet may drop what cannot be seen before it looks for a formula's sign.
_FORMULA = re.compile(rf"'*(?:[\t\r]|[\s{_CONTROL}\u200b-\u200f\u2060\ufeff]*[=+\-@])")
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
# Before Python 3.13, `csv` leaves a carriage return unquoted, and readers end the row there.
_NEEDS_QUOTES = re.compile(rf'[",;{_CONTROL}]')
_NEEDS_CARE = re.compile(rf'[",;{_CONTROL}=+\-@]')


def guard(text: str) -> str:
    """Return the text, after an apostrophe if it could start a formula and is no plain number."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguard(cell: str) -> str:
    """Return the text that `guard` turned into `cell`."""
    return cell[1:] if cell.startswith("'") and guard(cell[1:]) == cell else cell


def csv_line(texts: Sequence[str], separator: str = ",") -> str:
    """Return one row of guarded cells, with its line end. `separator` is a comma or a tab."""
    if not _NEEDS_CARE.search("".join(texts)):  # as in most rows, at a fraction of the time
        return separator.join(texts) + "\n"
    return separator.join(quoted(guard(text)) for text in texts) + "\n"


def quoted(cell: str) -> str:
    """Return the cell as CSV holds it: in quotes, if it could end a field or a row."""
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
