"""One sheet of an xlsx workbook, with cells as the spreadsheet shows them."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from statistics import median_low
from typing import TYPE_CHECKING

from termwise.core.errors import InputError, unknown_choice
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.column_names import TEXT_NAMES, fold
from termwise.datasets.user_files.grid import Grid, Row, is_filled
from termwise.datasets.user_files.source import Source

if TYPE_CHECKING:
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet._read_only import ReadOnlyWorksheet

_LAST_ROW = 2**20
_ROWS_OF_NOTES = 10
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)["']""")


def workbook_grid(source: Source, sheet_name: str | None) -> Grid:
    """Return the rows of the named sheet or, without a name, of the only one that holds data."""
    import openpyxl  # slow to import

    with _damage_as_input_error(source.name):
        members = zipfile.ZipFile(source.file).infolist()
        unpacked = sum(member.file_size for member in members)
        limits.check_unpacked(source.name, unpacked, source.size())
        if not any(member.filename.startswith("xl/") for member in members):
            raise InputError(
                f"{source.name}: a zip archive, but no xlsx workbook. "
                "Unpack it, or save it as xlsx or CSV."
            )
        book = openpyxl.load_workbook(source.file, read_only=True, data_only=True)
    sheet = _choose_sheet(source.name, book.worksheets, sheet_name)
    description = f"xlsx, sheet {sheet.title!r}"
    if unread := [repr(sibling.title) for sibling in book.worksheets if sibling is not sheet]:
        description += f" (not {', '.join(unread)})"
    with _damage_as_input_error(source.name):
        merged = _merged_down(sheet)

    def rows() -> Iterator[Row]:
        return _unmerged(_rows(source.name, sheet), merged)

    return Grid(source.name, description, rows, unit="row")


@contextmanager
def _damage_as_input_error(name: str) -> Iterator[None]:
    # openpyxl warns of styles that it drops, and passes on whatever its parsers raise.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{name}: a damaged xlsx file ({error})") from error


def _choose_sheet(
    name: str, sheets: list["ReadOnlyWorksheet"], wanted: str | None
) -> "ReadOnlyWorksheet":
    """Return the `wanted` sheet of the file `name`, or else the only visible one with data."""
    if wanted is not None:
        # The exact title comes first, as another may differ from it only in spaces.
        for sheet in sorted(sheets, key=lambda sheet: sheet.title != wanted):
            if fold(sheet.title) == fold(wanted):
                return sheet
        choices = [sheet.title for sheet in sheets]
        raise InputError(f"{name}: {unknown_choice('sheet', wanted, choices)}")
    tops = [(sheet, _top(name, sheet)) for sheet in sheets if sheet.sheet_state == "visible"]
    longest = max((top for _, top in tops), key=len, default=[])
    filled = [sheet for sheet, top in tops if top and not _is_notes(top, longest)]
    if not filled:
        raise InputError(f"{name}: no visible sheet holds anything")
    if len(filled) > 1:
        titles = ", ".join(repr(sheet.title) for sheet in filled)
        raise InputError(f"{name}: several sheets hold data ({titles}); choose one with --sheet")
    return filled[0]


def _top(name: str, sheet: "ReadOnlyWorksheet") -> list[list[str]]:
    """Return the filled cells of the sheet's first filled rows."""
    rows = (list(filter(is_filled, row.cells)) for row in _rows(name, sheet))
    return list(islice(filter(None, rows), 4 * _ROWS_OF_NOTES))


def _is_notes(top: list[list[str]], longest: list[list[str]]) -> bool:
    """Return whether a sheet is a few rows that cannot be more of the longest sheet's table."""
    is_short = len(top) <= len(longest) // 4
    is_narrower = max(map(len, top)) < median_low(map(len, longest))
    return is_short and is_narrower and not any(fold(cell) in TEXT_NAMES for cell in top[0])


def _rows(name: str, sheet: "ReadOnlyWorksheet") -> Iterator[Row]:
    with _damage_as_input_error(name):
        sheet.reset_dimensions()  # some programs state too small a range
        for number, cells in enumerate(islice(sheet.iter_rows(), _LAST_ROW), 1):
            texts = [_as_text(cell) for cell in cells]
            limits.check_length(f"{name}, row {number}", max(map(len, texts), default=0))
            yield Row(number, texts)


def _merged_down(sheet: "ReadOnlyWorksheet") -> dict[int, dict[int, int]]:
    """Return the last row of each merged range, by its first row and then its first column."""
    from openpyxl.utils import column_index_from_string

    merged: dict[int, dict[int, int]] = {}
    # openpyxl lists the ranges only if it holds the whole sheet in memory.
    with sheet._get_source() as xml:
        block = b""
        while more := xml.read(2**20):
            block = block[-100:] + more  # A tag may straddle two reads.
            for letters, first, last in _MERGED.findall(block):
                column = column_index_from_string(letters.decode()) - 1
                merged.setdefault(int(first), {})[column] = int(last)
    return merged


def _unmerged(rows: Iterator[Row], merged: dict[int, dict[int, int]]) -> Iterator[Row]:
    """Yield the rows, with a merged cell's text in each of its rows that holds anything else.

    `merged` gives the last row of each range, by its first row and column.
    """
    # The last row and the text of each range that reaches this row, by its column.
    open_ranges: dict[int, tuple[int, str]] = {}
    for row in rows:
        open_ranges = {
            column: (last, text) for column, (last, text) in open_ranges.items() if last >= row.line
        }
        if open_ranges and not row.is_empty:
            row.cells.extend([""] * (max(open_ranges) + 1 - len(row.cells)))
            for column, (_, text) in open_ranges.items():
                row.cells[column] = text
        for column, last in merged.get(row.line, {}).items():
            open_ranges[column] = last, row.cell(column)
        yield row


def _as_text(cell: "ReadOnlyCell") -> str:
    """Return the cell as text: an error such as #N/A as nothing, and a date without midnight."""
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and value % 1 == 0:
        # A format such as 00000 shows leading zeros.
        is_padded = set(cell.number_format) == {"0"}
        return str(int(value)).zfill(len(cell.number_format) if is_padded else 0)
    if not isinstance(value, str):
        return str(value).removesuffix(" 00:00:00")
    if "_x" in value:
        from openpyxl.utils.escape import unescape

        # An emoji is escaped as its two halves.
        return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return value
