"""A file of any format as named columns and the rows below them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from termwise.core.errors import InputError
from termwise.datasets.user_files.column_names import known_names
from termwise.datasets.user_files.delimited import delimited_grid
from termwise.datasets.user_files.docbin import docbin_grid
from termwise.datasets.user_files.grid import Grid, Row, is_filled
from termwise.datasets.user_files.header import find_header
from termwise.datasets.user_files.json_files import JSON_SUFFIXES, json_grid, starts_json
from termwise.datasets.user_files.labelled_lines import fasttext_grid, spaced_grid
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.parquet import parquet_grid
from termwise.datasets.user_files.plain_lines import refuse_cut_prose
from termwise.datasets.user_files.records import records_grid
from termwise.datasets.user_files.source import PARQUET, ZIP, ZLIB, Source
from termwise.datasets.user_files.tally import Tally, counted
from termwise.datasets.user_files.trec import starts_trec, trec_records, unread_format
from termwise.datasets.user_files.workbook import workbook_grid

_SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class Table:
    """A grid whose header has been found, so that its columns have names."""

    grid: Grid
    names: list[str]  # "" for a column without a name
    header: Row | None
    titles: int  # rows above the header
    sample: list[Row]  # the first rows of data

    def rows(self) -> Iterator[Row]:
        """Yield all rows below the header, the empty ones too."""
        start = self.header.line if self.header else 0
        return (row for row in self.grid.rows() if row.line > start)

    def column_name(self, column: int) -> str:
        """Return the column's name in quotes, or else words such as "column 2", for a message."""
        return repr(self.names[column]) if self.names[column] else f"column {column + 1}"

    def header_advice(self) -> str:
        """Return the note that the first row was read as data, with how to make it the header."""
        line = self.sample[0].line
        return f"the first row counts as data; if it names the columns, give --header {line}"

    def describe(self, **roles: Sequence[int]) -> str:
        """Return a line on how the file was read, with the columns of each role, such as `text`."""
        parts = [self.grid.description]
        if self.header and self.titles:
            skipped = counted(self.titles, "row")
            parts.append(f"header in {self.grid.unit} {self.header.line}, {skipped} above skipped")
        elif not any(self.names):
            parts.append("no header")
        for role, columns in roles.items():
            parts.append(f"{role}: {' + '.join(map(self.column_name, columns))}")
        return f"{self.grid.name}: {'; '.join(parts)}"


class TextColumns:
    """The columns from which each row's text is taken. `tally` counts the rows that need mending.

    `last_other` is the rightmost column that is read for anything else, such as the label.
    """

    def __init__(
        self, table: Table, columns: list[int], tally: Tally, last_other: int = -1
    ) -> None:
        self._grid = table.grid
        self._columns = columns
        self._tally = tally
        self._last = max(columns)
        # The number of columns up to the last one that has a name.
        self._named_width = max((at + 1 for at, name in enumerate(table.names) if name), default=0)
        names = table.header.cells if table.header and self._named_width > 1 else table.names
        self._width = len(names)
        # Unnamed columns to the right of the text hold the rest of it, unless they are in use.
        unnamed = range(
            self._named_width, self._width if table.grid.separator else len(table.names)
        )
        is_text_last = last_other < self._last == self._named_width - 1
        self._may_spill = is_text_last and not any(
            sum(is_filled(row.cell(at)) for row in table.sample) > len(table.sample) / 2
            for at in unnamed
        )

    def take(self, row: Row) -> str:
        """Return the row's text. Refuse a row whose fields have slipped out of their columns."""
        cells = row.cells
        last = self._last
        separator = self._grid.separator
        if self._may_spill and any(map(is_filled, cells[last + 1 :])):
            self._tally.add("with text that runs on into unnamed columns, joined up", row.line)
            cells = [*cells[:last], (separator or " ").join(filter(is_filled, cells[last:]))]
        elif separator and (len(cells) <= last or any(map(is_filled, cells[self._width :]))):
            raise InputError(
                f"{self._grid.place(row.line)}: {counted(len(cells), 'field')} instead of "
                f"{self._width}. Put quotes around text that holds {separator!r} or a line "
                "break, or correct --separator, --quotes or --header."
            )
        elif separator and len(cells) < self._named_width:
            self._tally.add("with fewer fields than the header", row.line)
        return joined([cells[at] for at in self._columns if at < len(cells)])


def joined(texts: list[str]) -> str:
    """Return the cells of a row's text columns as one text, each filled one on a line."""
    return texts[0] if len(texts) == 1 else "\n".join(filter(is_filled, texts))


def open_table(
    source: Source, options: ReadOptions, names: Sequence[str] = (), *, labelled: bool = False
) -> Table:
    """Return the file as a table, with its format and its header as told or as detected.

    `names` are further column names that mark a row as the header. A file that must be `labelled`
    has several columns, so it is never taken for plain sentences.
    """
    known = known_names([*options.texts, *options.labels, options.weight, *names])
    grid = _open_grid(source, options, known, labelled)
    sample = list(islice((row for row in grid.rows() if not row.is_empty), _SAMPLE_ROWS))
    if not sample and not grid.names:
        raise InputError(f"{source.name}: the file is empty")
    if grid.names is not None:
        return Table(grid, grid.names, None, 0, sample)

    if not (labelled or options.describes_table):
        refuse_cut_prose(grid, sample, known)
    if options.header is None:
        header = find_header(grid, sample, known)
    else:
        header = next((row for row in sample if row.line == options.header), None)
        if options.header and not header:
            raise InputError(f"{grid.place(options.header)}: --header names no filled row")
    titles = sample.index(header) if header else 0
    body = sample[titles + 1 :] if header else sample
    column_names = [cell.strip() for cell in header.cells] if header else []
    widths = sorted(len(row.cells) for row in body) or [0]
    # A stray separator widens a row of CSV, so there the median counts.
    width = widths[len(widths) // 2] if grid.separator else widths[-1]
    column_names += [""] * (width - len(column_names))
    return Table(grid, column_names, header, titles, body)


def _open_grid(source: Source, options: ReadOptions, known: frozenset[str], labelled: bool) -> Grid:
    """Return the file's rows, in the format that its start, its suffix or the options show."""
    start = source.start(4096)
    if start.startswith(ZIP):
        return workbook_grid(source, options.sheet)
    if start.startswith(PARQUET):
        return parquet_grid(source)
    if start.startswith(ZLIB):
        return docbin_grid(source)
    encoding = source.encoding(options.encoding)
    top = start.decode(encoding, "ignore")
    if options.format is None and starts_trec(top):
        return records_grid(
            source.name,
            f"TREC's format, {encoding}",
            lambda: trec_records(source.name, source.lines(encoding)),
            "line",
        )
    if options.format is None and (unread := unread_format(top)):
        raise InputError(f"{source.name}: is in {unread}; save it as CSV, JSON Lines or xlsx")
    is_json = source.suffix in JSON_SUFFIXES or starts_json(top)
    if options.format == "jsonl" or (options.format is None and is_json):
        return json_grid(source, encoding, known)
    return (
        fasttext_grid(source, encoding, options, known)
        or spaced_grid(source, encoding, options, known, labelled)
        or delimited_grid(source, encoding, options, known)
    )
