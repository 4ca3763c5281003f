"""A file of any format as named columns and the rows below them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from termwise.core.errors import InputError
from termwise.datasets.user_files.column_names import known_names
from termwise.datasets.user_files.delimited import delimited_grid
from termwise.datasets.user_files.encoding import find_encoding
from termwise.datasets.user_files.grid import Grid, Row, is_filled
from termwise.datasets.user_files.header import find_header
from termwise.datasets.user_files.jsonl import jsonl_grid, starts_json
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.source import ZIP, Source
from termwise.datasets.user_files.tally import Tally, counted
from termwise.datasets.user_files.workbook import workbook_grid

_SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class Table:
    grid: Grid
    names: list[str]  # "" for a column without a name
    header: Row | None
    titles: int  # rows above the header
    sample: list[Row]  # the first rows of data

    def rows(self) -> Iterator[Row]:
        """All rows below the header, the empty ones too."""
        start = self.header.line if self.header else 0
        return (row for row in self.grid.rows() if row.line > start)

    def column_name(self, column: int) -> str:
        return repr(self.names[column]) if self.names[column] else f"column {column + 1}"

    def describe(self, **columns: int) -> str:
        parts = [self.grid.description]
        if self.header and self.titles:
            skipped = counted(self.titles, "row")
            parts.append(f"header in {self.grid.unit} {self.header.line}, {skipped} above skipped")
        elif not any(self.names):
            parts.append("no header")
        parts += [f"{role}: {self.column_name(column)}" for role, column in columns.items()]
        return f"{self.grid.name}: {'; '.join(parts)}"


class TextColumn:
    """Takes each row's text, and refuses a row whose fields have slipped out of their columns."""

    def __init__(self, table: Table, column: int, tally: Tally, label: int = -1) -> None:
        self._grid, self._column, self._tally = table.grid, column, tally
        self._named = max((at + 1 for at, name in enumerate(table.names) if name), default=0)
        names = table.header.cells if table.header and self._named > 1 else table.names
        self._width = len(names)
        # Unnamed columns to the right of the text hold the rest of it, unless they are in use.
        unnamed = range(self._named, self._width if table.grid.separator else len(table.names))
        self._spills = label < column == self._named - 1 and not any(
            sum(is_filled(row.cell(at)) for row in table.sample) > len(table.sample) / 2
            for at in unnamed
        )

    def take(self, row: Row) -> str:
        cells, column, separator = row.cells, self._column, self._grid.separator
        if self._spills and any(map(is_filled, cells[column + 1 :])):
            self._tally.add("with text that runs on into unnamed columns, joined up", row.line)
            return (separator or " ").join(filter(is_filled, cells[column:]))
        if separator and (len(cells) <= column or any(map(is_filled, cells[self._width :]))):
            raise InputError(
                f"{self._grid.place(row.line)}: {counted(len(cells), 'field')} instead of "
                f"{self._width}. Put quotes around text that holds {separator!r} or a line "
                "break, or correct --separator, --quotes or --header."
            )
        if separator and len(cells) < self._named:
            self._tally.add("with fewer fields than the header", row.line)
        return row.cell(column)


def open_table(source: Source, options: ReadOptions, names: Sequence[str | None] = ()) -> Table:
    """`names` are further column names that mark a row as the header."""
    known = known_names([options.text, options.label, *names])
    grid = _open_grid(source, options, known)
    sample = list(islice((row for row in grid.rows() if not row.is_empty), _SAMPLE_ROWS))
    if not sample:
        raise InputError(f"{source.name}: the file is empty")
    if grid.names is not None:
        return Table(grid, grid.names, None, 0, sample)

    if options.header is None:
        header = find_header(grid, sample, known)
    else:
        header = next((row for row in sample if row.line == options.header), None)
        if options.header and not header:
            raise InputError(f"{grid.place(options.header)}: --header names no filled row")
    titles = sample.index(header) if header else 0
    body = sample[titles + 1 :] if header else sample
    given = [cell.strip() for cell in header.cells] if header else []
    widths = sorted(len(row.cells) for row in body) or [0]
    width = widths[len(widths) // 2] if grid.separator else widths[-1]
    return Table(grid, given + [""] * (width - len(given)), header, titles, body)


def _open_grid(source: Source, options: ReadOptions, known: frozenset[str]) -> Grid:
    if source.start().startswith(ZIP):
        return workbook_grid(source, options.sheet)
    encoding = find_encoding(source.name, source.file, options.encoding)
    start = source.start(4096).decode(encoding, "ignore").removeprefix("\ufeff")
    is_json = source.suffix in (".jsonl", ".ndjson", ".json") or starts_json(start)
    if options.format == "jsonl" or (options.format is None and is_json):
        return jsonl_grid(source, encoding)
    return delimited_grid(source, encoding, options, known)
