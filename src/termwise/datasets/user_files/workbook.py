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
_ESCAPED_CONTROL = re.compile(r"_x00[01][0-9A-F]_")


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
    return Grid(source.name, description, lambda: _rows(source.name, sheet), unit="row")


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
        for sheet in sheets:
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


def _as_text(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and value % 1 == 0:
        padding = cell.number_format
        return str(int(value)).zfill(len(padding) if set(padding) == {"0"} else 0)
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda match: chr(int(match[0][2:6], 16)), value)
    return str(value).removesuffix(" 00:00:00")
