"""CSV and its relatives: find the separator and the quoting, then read rows."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from termwise.core.errors import InputError
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.column_names import TEXT_NAMES, fold
from termwise.datasets.user_files.grid import Grid, Row
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.source import Source

_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
_NAME_OF = {character: name for name, character in _SEPARATORS.items()}
_ALIASES = {**_SEPARATORS, "\\t": "\t", "space": " "}
# A Unicode noncharacter, which no text holds.
_NO_SEPARATOR = "\uffff"
EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n?', re.IGNORECASE)
_QUOTING: dict[str, dict[str, Any]] = {
    "double": {},
    "single": {"quotechar": "'"},
    "pipe": {"quotechar": "|"},
    "backslash": {"escapechar": "\\"},
    "none": {"quoting": csv.QUOTE_NONE},
}
_TOP_ROWS = 30
_REGULAR_SHARE = 0.8


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quotes: str = "double"
    spaced: bool = False  # a space stands between the separator and an opening quote

    def reader(self, lines: Iterable[str], strict: bool = True) -> Any:
        # The csv module has one limit for the whole process.
        csv.field_size_limit(limits.FIELD_CHARACTERS)
        style = {"strict": strict, "skipinitialspace": self.spaced, **_QUOTING[self.quotes]}
        return csv.reader(lines, delimiter=self.separator, **style)


class _QuotingError(InputError):
    pass


def delimited_grid(
    source: Source, encoding: str, options: ReadOptions, known: Collection[str]
) -> Grid:
    sample = source.first_lines(encoding)
    hint = EXCEL_HINT.fullmatch(sample[0]) if sample else None
    if given := options.separator or (hint and hint[1]):
        separator = given_separator(given)
    else:
        separator = _find_separator(source.name, sample, known)
        if separator == _NO_SEPARATOR and is_spaced_table(sample, options, known):
            separator = " "
    dialect = _Dialect(separator, options.quotes or _likely_quotes(sample, separator))
    if separator not in "\t ":
        cells = (cell for row in _sample_rows(sample, dialect) for cell in row[1:])
        dialect = replace(dialect, spaced=any(re.match(' +"', cell) for cell in cells))

    def rows(dialect: _Dialect) -> Iterator[Row]:
        return islice(_rows(source, encoding, dialect), 1 if hint else 0, None)

    if not options.quotes and "quotechar" not in _QUOTING[dialect.quotes]:
        dialect = _find_quotes(source.name, dialect, rows)
    if separator == _NO_SEPARATOR:
        return Grid(source.name, f"one column, {encoding}", lambda: rows(dialect))
    quotes = "" if dialect.quotes == "double" else f", quotes: {dialect.quotes}"
    description = f"{_NAME_OF.get(separator, repr(separator))}-separated{quotes}, {encoding}"
    return Grid(source.name, description, lambda: rows(dialect), separator=separator)


def is_spaced_table(sample: list[str], options: ReadOptions, known: Collection[str]) -> bool:
    """Do spaces part fields, as the csv module writes them, and not only words?"""
    quotes = options.quotes or _likely_quotes(sample, " ")
    rows = _sample_rows(sample, _Dialect(" ", quotes))
    widths = Counter(map(len, rows))
    if not rows or min(widths) < 2 or len(widths) > 1:
        return False
    is_quoted = any(" " in cell for cells in rows for cell in cells)
    is_named = sum(fold(cell) in known for cell in rows[0]) > 1
    return is_quoted or is_named or bool(options.separator and options.text)


def given_separator(given: str) -> str:
    separator = _ALIASES.get(given.lower(), given)
    if len(separator) != 1 or separator in '"\\\r\n':
        raise InputError(f"--separator: give one character or {', '.join(_SEPARATORS)}")
    return separator


def _rows(source: Source, encoding: str, dialect: _Dialect) -> Iterator[Row]:
    reader = dialect.reader(source.lines(encoding))
    line = 1
    try:
        for cells in reader:
            if len(cells) > limits.COLUMNS:
                limits.check_columns(f"{source.name}, line {line}", len(cells))
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        cause = "a quoted field is not closed, or holds a quote that is not doubled"
        if "field limit" in str(error):
            cause = f"a quoted field runs past the limit of {limits.FIELD_CHARACTERS:,} characters"
        raise _QuotingError(
            f"{source.name}, line {line}: {cause}. "
            "Mend it or, if quotes are ordinary text in this file, give --quotes none."
        ) from error


def _sample_rows(sample: list[str], dialect: _Dialect, strict: bool = False) -> list[list[str]]:
    rows = []
    try:
        for cells in dialect.reader(sample, strict):
            if "".join(cells).strip():
                rows.append(cells[: limits.COLUMNS])
    except csv.Error as error:
        # A sample may end inside a field.
        if not (len(sample) > _TOP_ROWS and "end of data" in str(error) and len(rows) > _TOP_ROWS):
            return []
    return rows


def _regularity(rows: list[list[str]]) -> float:
    """The share of rows with the usual number of fields, other than one."""
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max(widths.values(), default=0) / max(len(rows), 1)


def _likely_quotes(sample: list[str], separator: str) -> str:
    """Double quotes, unless another style shows in the sample and reads it at least as well."""
    text, edge = "".join(sample), re.escape(separator)
    usual = None
    for quotes, mark in (("backslash", "\\"), ("single", "'"), ("pipe", "|")):
        if mark == separator or mark not in text:
            continue
        if quotes == "backslash":
            escaped = set(re.findall(r"(?s)\\(.)", text))
            shows = bool(escaped & {separator, '"', "\r", "\n"})
            # Between double quotes, only a quote needs an escape.
            is_needed = '"' in escaped or '"' not in text
            is_plain = is_needed and escaped <= {separator, '"', "\r", "\n", "\\"}
        else:
            field = re.compile(
                rf"(?:^|{edge})[{mark}][^{mark}]*(?:[{mark}]{{2}}[^{mark}]*)*[{mark}]"
            )
            quoted = [found[0] for line in sample if (found := field.search(line))]
            shows = bool(quoted) or f"{separator}{mark}" in text or f"\n{mark}" in text
            is_plain = len(quoted) > _REGULAR_SHARE * len(sample) or any(
                mark * 2 in found[2:-1] for found in quoted
            )
        if shows and (rows := _sample_rows(sample, _Dialect(separator, quotes), strict=True)):
            if usual is None:
                # Strictly too, as only that leaves out a row that the sample's end cuts short.
                double = _Dialect(separator, spaced=True)
                usual = max(_regularity(_sample_rows(sample, double, how)) for how in (True, False))
            share = _regularity(rows)
            if (share > usual and share >= _REGULAR_SHARE) or (share == usual and is_plain):
                return quotes
    return "double"


def _find_separator(name: str, sample: list[str], known: Collection[str]) -> str:
    top = next((line.strip() for line in sample if line.strip()), "")
    # Any other sign counts where it stands between usual names.
    others = {
        sign
        for sign in set(re.findall(r"[^\w\"'\\ ]", top[:1000]))
        if sum(fold(cell).strip("\"'") in known for cell in top.split(sign)) > 1
    }
    separators = dict.fromkeys([*_NAME_OF, *sorted(others)])
    merits = {separator: _merit(sample, separator, known) for separator in separators}
    best = max(merits.values())
    names, share = best
    first = fold(top).strip('"')
    if names < 2 and (first in TEXT_NAMES or (not names and share < _REGULAR_SHARE)):
        return _NO_SEPARATOR
    winners = [separator for separator, merit in merits.items() if merit == best]
    # Prose is full of the other three, but rarely holds a tab.
    if len(winners) > 1 and "\t" not in winners:
        either = " or ".join(_NAME_OF.get(separator, separator) for separator in winners)
        raise InputError(f"{name}: the separator could be {either}; give --separator")
    return winners[0]


def _merit(sample: list[str], separator: str, known: Collection[str]) -> tuple[int, float]:
    """The known names in a header, and the share of rows with the usual number of fields."""
    merits = [(0, 0.0)]
    likely = _likely_quotes(sample, separator)
    for quotes in (likely, "none") if separator == "\t" else (likely,):
        rows = _sample_rows(sample, _Dialect(separator, quotes, spaced=True))
        split = [cells for cells in rows if len(cells) > 1]
        if split:
            width, usual = Counter(map(len, split)).most_common(1)[0]
            # Further down, a name is more likely a word of some text, between two commas.
            headers = [split[0], *(cells for cells in split[:_TOP_ROWS] if len(cells) == width)]
            counts = [sum(fold(cell) in known for cell in cells) for cells in headers]
            names = max(counts) if max(counts) > 1 else counts[0] * (usual > len(rows) / 2)
            merits.append((names, usual / len(rows)))
    return max(merits)


def _find_quotes(
    name: str, dialect: _Dialect, rows: Callable[[_Dialect], Iterator[Row]]
) -> _Dialect:
    """Try the whole file: a single stray quote anywhere would swallow the rows after it."""
    bare = replace(dialect, quotes="none")
    other = replace(dialect, quotes="double" if dialect.quotes == "backslash" else "backslash")
    try:
        spanning = min((row.line for row in rows(dialect) if _spans_lines(row)), default=None)
    except _QuotingError as error:
        if _parses(rows(other)):
            return other
        if _is_unquoted(rows(bare)):
            return bare
        raise error from None
    if not spanning or dialect.separator == _NO_SEPARATOR:
        return dialect
    # A line break may be escaped instead of quoted.
    is_opened = any(row.line == spanning and '"' in "".join(row.cells) for row in rows(bare))
    if is_opened and _is_unquoted(rows(bare)):
        raise InputError(
            f"{name}, line {spanning}: a quote opens a field that takes in the next lines, "
            "yet each of those is a whole row. Give --quotes none if quotes are ordinary text "
            "here, else --quotes double."
        )
    return dialect


def _spans_lines(row: Row) -> bool:
    joined = "".join(row.cells)
    return "\n" in joined or "\r" in joined


def _parses(rows: Iterator[Row]) -> bool:
    try:
        for _ in rows:
            pass
    except _QuotingError:
        return False
    return True


def _is_unquoted(rows: Iterator[Row]) -> bool:
    """With quotes as plain text, are the rows below any title alike, and few of them quoted?"""
    width = total = quoted = 0
    seen_quote = False
    for row in rows:
        if row.is_empty:
            continue
        opened = [cell for cell in row.cells if cell.startswith('"')]
        seen_quote = seen_quote or bool(opened)
        if total and len(row.cells) != width and (seen_quote or total > _TOP_ROWS):
            return False
        width, total = len(row.cells), total + 1
        quoted += any(len(cell) > 1 and cell.endswith('"') for cell in opened)
    return quoted < total / 4
