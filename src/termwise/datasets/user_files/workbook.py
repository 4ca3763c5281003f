"""One sheet of an xlsx workbook, with cells as the spreadsheet shows them."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from termwise.core.errors import InputError, unknown_choice
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.column_names import fold
from termwise.datasets.user_files.grid import Grid, Row
from termwise.datasets.user_files.source import Source

_LAST_ROW = 2**20
_ROWS_OF_NOTES = 10
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)["']""")


def workbook_grid(source: Source, sheet_name: str | None) -> Grid:
    import openpyxl  # slow to import

    with _damage_as_input_error(source.name):
        members = zipfile.ZipFile(source.file).infolist()
        limits.check_unpacked(source.name, sum(m.file_size for m in members), source.size())
        if not any(member.filename.startswith("xl/") for member in members):
            raise InputError(
                f"{source.name}: a zip archive, but no xlsx workbook. "
                "Unpack it, or save it as xlsx or CSV."
            )
        book = openpyxl.load_workbook(source.file, read_only=True, data_only=True)
    sheet = _choose_sheet(source.name, book.worksheets, sheet_name)
    description = f"xlsx, sheet {sheet.title!r} of {len(book.worksheets)}"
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


def _choose_sheet(name: str, sheets: list[Any], wanted: str | None) -> Any:
    if wanted is not None:
        for sheet in sorted(sheets, key=lambda sheet: sheet.title != wanted):
            if fold(sheet.title) == fold(wanted):
                return sheet
        raise InputError(f"{name}: {unknown_choice('sheet', wanted, (s.title for s in sheets))}")
    sizes = [(sheet, _size(name, sheet)) for sheet in sheets if sheet.sheet_state == "visible"]
    # A few rows beside a much longer sheet are notes.
    notes = min(_ROWS_OF_NOTES, max((size for _, size in sizes), default=0) // 4)
    filled = [sheet for sheet, size in sizes if size > notes]
    if not filled:
        raise InputError(f"{name}: no visible sheet holds anything")
    if len(filled) > 1:
        titles = ", ".join(repr(sheet.title) for sheet in filled)
        raise InputError(f"{name}: several sheets hold data ({titles}); choose one with --sheet")
    return filled[0]


def _size(name: str, sheet: Any) -> int:
    filled = (row for row in _rows(name, sheet) if not row.is_empty)
    return len(list(islice(filled, 4 * _ROWS_OF_NOTES)))


def _rows(name: str, sheet: Any) -> Iterator[Row]:
    with _damage_as_input_error(name):
        sheet.reset_dimensions()  # some programs state too small a range
        for number, cells in enumerate(islice(sheet.iter_rows(), _LAST_ROW), 1):
            texts = [_as_text(cell) for cell in cells]
            limits.check_length(f"{name}, row {number}", max(map(len, texts), default=0))
            yield Row(number, texts)


def _merged_down(sheet: Any) -> dict[int, dict[int, int]]:
    """The last row of each merged range, by its first row and column."""
    from openpyxl.utils import column_index_from_string

    merged: dict[int, dict[int, int]] = {}
    # openpyxl lists the ranges only if it holds the whole sheet in memory.
    with sheet._get_source() as xml:
        block = b""
        while more := xml.read(2**20):
            block = block[-100:] + more
            for letters, first, last in _MERGED.findall(block):
                column = column_index_from_string(letters.decode()) - 1
                merged.setdefault(int(first), {})[column] = int(last)
    return merged


def _unmerged(rows: Iterator[Row], merged: dict[int, dict[int, int]]) -> Iterator[Row]:
    """A merged cell counts in each of its rows that holds anything else."""
    shown: dict[int, tuple[int, str]] = {}
    for row in rows:
        shown = {column: cell for column, cell in shown.items() if cell[0] >= row.line}
        if shown and not row.is_empty:
            row.cells.extend([""] * (max(shown) + 1 - len(row.cells)))
            for column, (_, text) in shown.items():
                row.cells[column] = text
        shown |= {at: (last, row.cell(at)) for at, last in merged.get(row.line, {}).items()}
        yield row


def _as_text(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and value % 1 == 0:
        padding = cell.number_format
        return str(int(value)).zfill(len(padding) if set(padding) == {"0"} else 0)
    if not isinstance(value, str):
        return str(value).removesuffix(" 00:00:00")
    if "_x" in value:
        from openpyxl.utils.escape import unescape

        # An emoji is escaped as its two halves.
        return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return value
