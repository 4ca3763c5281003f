"""Write batches of rows as CSV, TSV, JSON, JSON Lines, xlsx or Parquet."""

import io
import json
import re
from collections.abc import Mapping, Sequence
from typing import IO

from termwise.core.errors import InputError
from termwise.core.printable import printable
from termwise.core.spreadsheet import csv_line

Cell = str | int | float | None
Row = Sequence[Cell]
Record = Mapping[str, object]
# Each has a name, and the type of its cells.
Columns = Sequence[tuple[str, type]]

DECIMALS = 4
_FLOAT_FORMAT = f".{DECIMALS}f"
# JSON allows these as they are, but they drive a terminal or end a line.
_UNESCAPED_CONTROL = re.compile("[\x7f-\x9f\u2028\u2029]")
# The limits of xlsx.
_SHEET_ROWS = 2**20
_SHEET_COLUMNS = 2**14
_CELL_CHARACTERS = 2**15 - 1
_SQL_TYPES = {str: "VARCHAR", int: "BIGINT", float: "DOUBLE"}


def flush(out: IO[bytes], text: str) -> None:
    """Write the text as UTF-8 and flush it, as a reader on a pipe may be waiting."""
    out.write(text.encode(errors="backslashreplace"))
    out.flush()


class RecordWriter:
    """This writes a JSON record a line, alone or inside one array."""

    def __init__(self, out: IO[bytes], as_array: bool) -> None:
        self._out = out
        self._as_array = as_array
        self._is_started = False

    def write(self, records: Sequence[Record]) -> None:
        """Write a batch of records."""
        lines = [json.dumps(record, ensure_ascii=False) for record in records]
        if not lines:
            return
        if self._as_array:
            text = (",\n" if self._is_started else "[\n") + ",\n".join(lines)
        else:
            text = "\n".join(lines) + "\n"
        flush(self._out, _UNESCAPED_CONTROL.sub(lambda sign: f"\\u{ord(sign[0]):04x}", text))
        self._is_started = True

    def finish(self) -> None:
        """Close the array, if there is one."""
        if self._as_array:
            flush(self._out, "\n]\n" if self._is_started else "[\n]\n")


class DelimitedWriter:
    """This writes CSV or TSV.

    The header waits for the first batch, so that a refused input gives no output at all.
    """

    def __init__(self, out: IO[bytes], columns: Columns, separator: str) -> None:
        self._out = out
        self._separator = separator
        self._is_terminal = out.isatty()
        self._header = self._line([name for name, _ in columns])

    def write(self, rows: Sequence[Row]) -> None:
        """Write a batch of rows."""
        flush(self._out, self._header + "".join(map(self._line, rows)))
        self._header = ""

    def finish(self) -> None:
        """Write the header, if no batch has come."""
        self.write([])

    def _line(self, row: Row) -> str:
        texts = [cell if isinstance(cell, str) else _as_text(cell) for cell in row]
        if self._is_terminal:
            texts = list(map(printable, texts))
        return csv_line(texts, self._separator)


def _as_text(number: float | None) -> str:
    if isinstance(number, float):
        return format(number, _FLOAT_FORMAT)
    return "" if number is None else str(number)


class PackedWriter:
    """This gathers the rows of an xlsx or Parquet file, and writes it once they are all there."""

    def __init__(self, out: IO[bytes], columns: Columns, format: str, name: str) -> None:
        self._out = out
        self._columns = columns
        self._format = format
        self._name = name
        self._rows: list[Row] = []

    def write(self, rows: Sequence[Row]) -> None:
        """Keep a batch of rows."""
        self._rows += [list(map(_as_stored, row)) for row in rows]

    def finish(self) -> None:
        """Write the file."""
        header = [str(_as_stored(name)) for name, _ in self._columns]
        if self._format == "xlsx":
            self._out.write(_as_workbook(self._name, [header, *self._rows]))
        else:
            columns = zip(header, (kind for _, kind in self._columns), strict=True)
            _write_parquet(self._out, self._name, list(columns), self._rows)


def _as_stored(cell: Cell) -> Cell:
    """Return a text as valid Unicode, and a float rounded."""
    if isinstance(cell, str):
        # JSON input can hold half of a surrogate pair, which UTF-8 cannot.
        return cell.encode(errors="backslashreplace").decode()
    return round(cell, DECIMALS) if isinstance(cell, float) else cell


def _as_workbook(name: str, rows: Sequence[Row]) -> bytes:
    # Unlike openpyxl, it needs no temporary file, which a kill would leave behind.
    from xlsxwriter import Workbook

    if len(rows) > _SHEET_ROWS or len(rows[0]) > _SHEET_COLUMNS:
        raise InputError(
            f"{name}: a sheet holds {_SHEET_ROWS:,} rows of {_SHEET_COLUMNS:,} columns, and these "
            f"are {len(rows):,} of {len(rows[0]):,}; write .csv or .parquet"
        )
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write(number, column, cell)
                elif len(cell) > _CELL_CHARACTERS:
                    raise InputError(
                        f"{name}, row {number + 1}: {rows[0][column]!r} has more than the "
                        f"{_CELL_CHARACTERS:,} characters that a cell holds; write .csv or .parquet"
                    )
                elif cell:
                    sheet.write_string(number, column, cell)
    return content.getvalue()


def _write_parquet(out: IO[bytes], name: str, columns: Columns, rows: Sequence[Row]) -> None:
    import duckdb  # slow to import
    import pandas as pd

    frame = pd.DataFrame(rows, columns=[f"c{i}" for i in range(len(columns))], dtype=object)
    typed = [
        duckdb.ColumnExpression(f"c{i}").cast(duckdb.sqltype(_SQL_TYPES[kind])).alias(column)
        for i, (column, kind) in enumerate(columns)
    ]
    try:
        with duckdb.connect(config={"threads": 1, "temp_directory": ""}) as database:
            # DuckDB writes only to a path. That of `out` leads to its partial file.
            database.from_df(frame).select(*typed).write_parquet(out.name, use_tmp_file=False)
    except duckdb.Error as error:
        raise InputError(f"{name}: cannot write: {error}") from error
