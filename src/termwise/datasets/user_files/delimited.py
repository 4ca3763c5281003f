"""CSV and its relatives: find the separator and the quoting, then read rows."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from termwise.core.errors import InputError
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.column_names import TEXT_NAMES, fold
from termwise.datasets.user_files.grid import Grid, Row
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.source import Source

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
_NAME_OF = {character: name for name, character in _SEPARATORS.items()}
_ALIASES = {**_SEPARATORS, "\\t": "\t", "space": " "}
# A Unicode noncharacter, which no text holds.
_NO_SEPARATOR = "\uffff"
# A first line such as `sep=;`, which tells Excel the separator.
EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n?', re.IGNORECASE)
# The keywords of `csv.reader` for each value of --quotes.
_QUOTING: dict[str, dict[str, Any]] = {
    "double": {},
    "single": {"quotechar": "'"},
    "pipe": {"quotechar": "|"},
    "backslash": {"escapechar": "\\"},
    "none": {"quoting": csv.QUOTE_NONE},
}
_TOP_ROWS = 30
_REGULAR_SHARE = 0.8  # of rows, which a table has with the same number of fields


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quotes: str = "double"
    spaced: bool = False  # a space stands between the separator and an opening quote

    def reader(self, lines: Iterable[str], strict: bool = True) -> "Reader":
        """Return the csv module's reader of these lines. If `strict`, bad quoting is an error."""
        # The csv module has one limit for the whole process.
        csv.field_size_limit(limits.FIELD_CHARACTERS)
        style = {"strict": strict, "skipinitialspace": self.spaced, **_QUOTING[self.quotes]}
        return csv.reader(lines, delimiter=self.separator, **style)


class _QuotingError(InputError):
    """The file cannot be read with one style of quoting, though perhaps with another."""


def delimited_grid(
    source: Source, encoding: str, options: ReadOptions, known: Collection[str]
) -> Grid:
    """Return the rows of a delimited file, with the separator and quoting as told or as detected.

    `known` holds the folded usual names of columns. A file with no separator is one column.
    """
    sample = source.first_lines(encoding)
    hint = EXCEL_HINT.fullmatch(sample[0]) if sample else None
    if stated := options.separator or (hint and hint[1]):
        separator = separator_named(stated)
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
    """Return whether the sample's spaces part fields, as the csv module writes, and not just words.

    All rows must have the same number of fields, and quotes, a header or the options must agree.
    """
    quotes = options.quotes or _likely_quotes(sample, " ")
    rows = _sample_rows(sample, _Dialect(" ", quotes))
    widths = Counter(map(len, rows))
    if not rows or min(widths) < 2 or len(widths) > 1:
        return False
    is_quoted = any(" " in cell for cells in rows for cell in cells)
    is_named = sum(fold(cell) in known for cell in rows[0]) > 1
    return is_quoted or is_named or bool(options.separator and options.text)


def separator_named(name: str) -> str:
    """Return the character that a value of --separator, such as `tab` or `;`, stands for."""
    separator = _ALIASES.get(name.lower(), name)
    if len(separator) != 1 or separator in '"\\\r\n':
        raise InputError(f"--separator: give one character or {', '.join(_SEPARATORS)}")
    return separator


def _rows(source: Source, encoding: str, dialect: _Dialect) -> Iterator[Row]:
    """Yield all rows of the file, or raise `_QuotingError` where this dialect cannot read it."""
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
    """Return the cells of the sample's filled rows, or none if this dialect cannot read it."""
    rows = []
    try:
        for cells in dialect.reader(sample, strict):
            if "".join(cells).strip():
                rows.append(cells[: limits.COLUMNS])
    except csv.Error as error:
        # A sample may end inside a field.
        is_cut = len(sample) > _TOP_ROWS and "end of data" in str(error) and len(rows) > _TOP_ROWS
        if not is_cut:
            return []
    return rows


def _regularity(rows: list[list[str]]) -> float:
    """Return the share of rows that have the commonest number of fields above one."""
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max(widths.values(), default=0) / max(len(rows), 1)


def _likely_quotes(sample: list[str], separator: str) -> str:
    """Return "double", unless another style shows in the sample and reads it at least as well."""
    text = "".join(sample)
    double_share = None
    for quotes, mark in (("backslash", "\\"), ("single", "'"), ("pipe", "|")):
        if mark == separator or mark not in text:
            continue
        if quotes == "backslash":
            shows, is_evident = _signs_of_escapes(text, separator)
        else:
            shows, is_evident = _signs_of_quoting(sample, separator, mark)
        rows = _sample_rows(sample, _Dialect(separator, quotes), strict=True) if shows else []
        if not rows:
            continue
        if double_share is None:
            # Strictly too, as only that leaves out a row that the sample's end cuts short.
            double = _Dialect(separator, spaced=True)
            double_share = max(
                _regularity(_sample_rows(sample, double, strict)) for strict in (True, False)
            )
        share = _regularity(rows)
        is_better = share > double_share and share >= _REGULAR_SHARE
        if is_better or (share == double_share and is_evident):
            return quotes
    return "double"


def _signs_of_escapes(text: str, separator: str) -> tuple[bool, bool]:
    """Return whether a backslash stands before a special character, and whether all do so."""
    escaped = set(re.findall(r"(?s)\\(.)", text))
    special = {separator, '"', "\r", "\n"}
    # Between double quotes, only a quote needs an escape.
    is_needed = '"' in escaped or '"' not in text
    return bool(escaped & special), is_needed and escaped <= special | {"\\"}


def _signs_of_quoting(sample: list[str], separator: str, mark: str) -> tuple[bool, bool]:
    """Return whether any field starts with `mark`, and whether that is evidently a quote.

    It is if it encloses a field on most lines, or is doubled inside a field.
    """
    start = rf"(?:^|{re.escape(separator)})"
    field = re.compile(rf"{start}[{mark}][^{mark}]*(?:[{mark}]{{2}}[^{mark}]*)*[{mark}]")
    quoted = [match[0] for line in sample if (match := field.search(line))]
    text = "".join(sample)
    shows = bool(quoted) or f"{separator}{mark}" in text or f"\n{mark}" in text
    is_on_most_lines = len(quoted) > _REGULAR_SHARE * len(sample)
    return shows, is_on_most_lines or any(mark * 2 in cell[2:-1] for cell in quoted)


def _find_separator(name: str, sample: list[str], known: Collection[str]) -> str:
    """Return the sign that makes the best table of the file `name`'s sample, or `_NO_SEPARATOR`."""
    top = next((line.strip() for line in sample if line.strip()), "")
    # Any other sign counts where it stands between usual names.
    unusual = {
        sign
        for sign in set(re.findall(r"[^\w\"'\\ ]", top[:1000]))
        if sum(fold(cell).strip("\"'") in known for cell in top.split(sign)) > 1
    }
    separators = dict.fromkeys([*_NAME_OF, *sorted(unusual)])
    merits = {separator: _merit(sample, separator, known) for separator in separators}
    best = max(merits.values())
    names, share = best
    heads_one_column = fold(top).strip('"') in TEXT_NAMES
    if names < 2 and (heads_one_column or (not names and share < _REGULAR_SHARE)):
        return _NO_SEPARATOR
    winners = [separator for separator, merit in merits.items() if merit == best]
    # Prose is full of the other three, but rarely holds a tab.
    if len(winners) > 1 and "\t" not in winners:
        candidates = " or ".join(_NAME_OF.get(separator, separator) for separator in winners)
        raise InputError(f"{name}: the separator could be {candidates}; give --separator")
    return winners[0]


def _merit(sample: list[str], separator: str, known: Collection[str]) -> tuple[int, float]:
    """Return how good a table this separator makes of the sample, as two figures to maximize.

    They are the `known` names in its header, and the share of rows with its usual width.
    """
    merits = [(0, 0.0)]
    styles = [_likely_quotes(sample, separator)]
    if separator == "\t":
        styles.append("none")
    for quotes in styles:
        rows = _sample_rows(sample, _Dialect(separator, quotes, spaced=True))
        split = [cells for cells in rows if len(cells) > 1]
        if not split:
            continue
        width, regular_rows = Counter(map(len, split)).most_common(1)[0]
        # Further down, a name is more likely a word of some text, between two commas.
        headers = [split[0], *(cells for cells in split[:_TOP_ROWS] if len(cells) == width)]
        name_counts = [sum(fold(cell) in known for cell in cells) for cells in headers]
        names = max(name_counts)
        if names == 1:
            # A single name counts only in the first row, and only above a regular table.
            names = name_counts[0] if regular_rows > len(rows) / 2 else 0
        merits.append((names, regular_rows / len(rows)))
    return max(merits)


def _find_quotes(
    name: str, dialect: _Dialect, rows: Callable[[_Dialect], Iterator[Row]]
) -> _Dialect:
    """Return the dialect, with other quoting if only that reads the whole file `name`.

    A sample will not do: a single stray quote anywhere would swallow the rows after it.
    """
    bare = replace(dialect, quotes="none")
    rival = replace(dialect, quotes="double" if dialect.quotes == "backslash" else "backslash")
    try:
        # The first row that takes several lines. With `min`, all of the file gets parsed.
        spanning = min((row.line for row in rows(dialect) if _spans_lines(row)), default=None)
    except _QuotingError as error:
        if _parses(rows(rival)):
            return rival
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
    """Return whether the rows can be read to their end without an error of quoting."""
    try:
        for _ in rows:
            pass
    except _QuotingError:
        return False
    return True


def _is_unquoted(rows: Iterator[Row]) -> bool:
    """Return whether rows that were read with quotes as plain text bear that reading out.

    Those below any title must have the same width, and few may have a cell in quotes.
    """
    width = filled_rows = quoted_rows = 0
    has_seen_quote = False
    for row in rows:
        if row.is_empty:
            continue
        opened = [cell for cell in row.cells if cell.startswith('"')]
        has_seen_quote = has_seen_quote or bool(opened)
        is_below_titles = has_seen_quote or filled_rows > _TOP_ROWS
        if filled_rows and len(row.cells) != width and is_below_titles:
            return False
        width = len(row.cells)
        filled_rows += 1
        quoted_rows += any(len(cell) > 1 and cell.endswith('"') for cell in opened)
    return quoted_rows < filled_rows / 4
