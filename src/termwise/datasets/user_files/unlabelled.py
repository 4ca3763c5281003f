"""Stream the texts to predict, in batches, so that memory does not grow with the file."""

import io
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from termwise.core.errors import InputError
from termwise.datasets.user_files.arriving import STANDARD_INPUT, Arriving
from termwise.datasets.user_files.column_names import fold, is_text_name, known_names
from termwise.datasets.user_files.folders import Folder
from termwise.datasets.user_files.grid import Grid, Row, is_filled, is_number
from termwise.datasets.user_files.json_files import JSON_SUFFIXES, line_fields, line_record
from termwise.datasets.user_files.options import ReadOptions, listed
from termwise.datasets.user_files.plain_lines import (
    TOP_LINES,
    may_start_table,
    starts_late_table,
    starts_table,
)
from termwise.datasets.user_files.source import GZIP, NOT_TEXT, Source, open_source
from termwise.datasets.user_files.tally import Tally

if TYPE_CHECKING:
    from termwise.datasets.user_files.table import Table

Batches = Generator[list[str], None, None]
KeptColumn = tuple[int, deque[str]]  # its index, and the queue that its cells are appended to

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv", *JSON_SUFFIXES)
_BATCH_ROWS = 2000
_BATCH_CHARACTERS = 2**20


@dataclass(frozen=True)
class TextReader:
    """A reader that yields unlabelled texts in batches, from plain lines or from a table."""

    options: ReadOptions
    tell: Callable[[str], None]  # hears what was read and what was left out
    fitted_column: str | list[str] | None = None  # that the model learned its texts from
    keep_empty: bool = False  # a table's empty row gives an empty text, and is not skipped
    # By each column to keep, as the user names it: its cells, in step with the texts.
    kept: Mapping[str, deque[str]] = field(default_factory=dict)
    skipping: str = "with nothing in any column, skipped; see --keep-empty"

    def from_folder(self, folder: Folder) -> Batches:
        """Yield the texts of the folder's files, one text a file."""
        if self.kept:
            raise InputError(f"{folder.root}: a folder has no columns to --keep")
        yield from _batches(folder.texts())
        self.tell(f"{folder.root}: {folder.description()}")

    def from_file(self, path: Path) -> Batches:
        """Yield the file's texts, one a line or one a row."""
        with open_source(str(path)) as source:
            yield from _batches(self._texts(source))

    def from_stream(self, stream: io.BufferedReader) -> Batches:
        """Yield a stream's texts: lines and JSON Lines as they arrive, the rest at its end."""
        pipe = Arriving(stream, self.options.encoding, self.tell)
        if not stream.seekable() and (batches := self._as_they_arrive(pipe)):
            yield from batches
        else:
            with open_source(STANDARD_INPUT, stream, bytes(pipe.head)) as source:
                yield from _batches(self._texts(source))

    @property
    def _fitted(self) -> list[str]:
        return listed(self.fitted_column)

    @property
    def _known(self) -> frozenset[str]:
        """Return the folded names that mark a row as a header."""
        return known_names([*self.options.texts, *self._fitted, *self.kept])

    def _holds_lines(self, top: list[str]) -> bool:
        """Return whether the options, or else the first lines, say that each line is one text."""
        if self.kept and self.options.format == "lines":
            raise InputError("--keep needs a table, but --format lines has no columns")
        if self.options.format or self.options.describes_table or self.kept:
            return self.options.format == "lines"
        return not starts_table(top, self._known, self._fitted)

    def _texts(self, source: Source) -> Iterator[str]:
        """Yield the file's lines if each is a text, and else the text of each of its rows."""
        may_be_lines = self.options.format == "lines" or source.suffix not in _TABLE_SUFFIXES
        if may_be_lines and source.is_text:
            encoding = source.encoding(self.options.encoding)
            with closing(source.lines(encoding, cut=True)) as lines:
                top = list(islice(filter(is_filled, lines), TOP_LINES))
            if self._holds_lines(top):
                self.tell(f"{source.name}: one text a line, {encoding}")
                return (line.rstrip("\r\n") for line in source.lines(encoding))
        return self._table_texts(source)

    def _columns(self, table: "Table") -> tuple[list[int], list[KeptColumn]]:
        """Return the columns of the text, and the columns to keep."""
        # Imported here and below, so that a line of plain text does not wait for them.
        from termwise.datasets.user_files.columns import find_texts, named_column

        columns = find_texts(table, self.options.texts, fitted=self._fitted)
        kept = [(named_column(table, "--keep", name), cells) for name, cells in self.kept.items()]
        return columns, kept

    def _table_texts(self, source: Source) -> Iterator[str]:
        """Yield each row's text, after appending its kept cells. Final empty rows give none."""
        from termwise.datasets.user_files.table import TextColumns, open_table

        table = open_table(source, self.options, [*self._fitted, *self.kept])
        columns, kept = self._columns(table)
        self.tell(table.describe(text=columns))
        tally = Tally(table.grid.unit)
        text_columns = TextColumns(table, columns, tally)
        is_records = table.grid.names is not None
        # With one column, an empty row cannot be told from an empty text.
        one_column = len(table.names) == 1 and not is_records
        if one_column and not table.names[0] and self.options.header is None:
            self.tell(table.header_advice())

        def has_empty_text(row: Row) -> bool:
            """Return whether an empty row was written on purpose, unlike a blank line."""
            return bool(row.cells) if is_records else one_column and row.cells == [""]

        # A gap of empty rows counts only once a further row follows it.
        gap_start = gap = 0
        for row in table.rows():
            if row.is_empty and not has_empty_text(row):
                if not gap:
                    gap_start = row.line
                gap += 1
                continue
            for _ in range(gap):
                if self.keep_empty or one_column:
                    for _, cells in kept:
                        cells.append("")
                    yield ""
                else:
                    tally.add(self.skipping, gap_start)
            gap = 0
            for column, cells in kept:
                cells.append(row.cell(column))
            yield text_columns.take(row)
        for note in tally.notes():
            self.tell(note)

    def _as_they_arrive(self, pipe: Arriving) -> Iterator[list[str]] | None:
        """Return the pipe's texts as they arrive, or None if its format takes reading it whole.

        The first line decides or, if that might start a table, the first few.
        """
        top = pipe.top(1)
        first = top[0] if top else ""
        is_not_utf_8 = not self.options.encoding and ("\0" in first or "\ufffd" in first)
        if is_not_utf_8 or pipe.head.startswith((GZIP, *NOT_TEXT)):
            return None
        is_json = self.options.format == "jsonl" or (not self.options.format and "{" in first[:20])
        if is_json and (record := line_record(first, self._known)) is not None:
            keys = self._text_keys(record)
            has_kept = self.kept.keys() <= record.keys()
            return self._arriving_records(pipe, keys) if keys and has_kept else None
        is_told = self.options.format or self.options.describes_table
        if not is_told and may_start_table(first, self._known, self._fitted):
            top = pipe.top(TOP_LINES)
        return self._arriving_lines(pipe) if self._holds_lines(top) else None

    def _text_keys(self, record: dict[str, str]) -> list[str]:
        """Return the keys that hold the text, or none if this first record leaves a doubt."""
        from termwise.datasets.user_files.columns import find_texts
        from termwise.datasets.user_files.table import Table

        names = list(record)
        grid = Grid(STANDARD_INPUT, "", lambda: iter(()), names)
        table = Table(grid, names, None, 0, [Row(1, list(record.values()))])
        try:
            keys = [names[at] for at in find_texts(table, self.options.texts, (), self._fitted)]
        except InputError:
            return []
        rest_is_numbers = all(is_number(value) for key, value in record.items() if key not in keys)
        is_asked = self.options.texts or fold(keys[0]) in map(fold, self._fitted)
        return keys if is_asked or is_text_name(keys[0]) or rest_is_numbers else []

    def _arriving_records(self, pipe: Arriving, keys: list[str]) -> Iterator[list[str]]:
        """Yield the texts under these keys of the pipe's JSON Lines, as they arrive."""
        from termwise.datasets.user_files.table import joined

        names = " + ".join(map(repr, keys))
        self.tell(f"{STANDARD_INPUT}: JSON Lines, {pipe.encoding}; text: {names}")
        tally = Tally()
        number = 0
        for lines in pipe.lines():
            texts = []
            for line in lines:
                number += 1
                record = line_fields(f"{STANDARD_INPUT}, line {number}", line)
                if record is None and not self.keep_empty:
                    tally.add(self.skipping, number)
                else:
                    texts.append(joined([_value(record or {}, key) for key in keys]))
                    for key, cells in self.kept.items():
                        cells.append(_value(record or {}, key))
            yield from _batches(texts)
        for note in tally.notes():
            self.tell(note)

    def _arriving_lines(self, pipe: Arriving) -> Iterator[list[str]]:
        """Yield the lines as they arrive, and refuse a table that starts just below the top."""
        self.tell(f"{STANDARD_INPUT}: one text a line, {pipe.encoding}")
        lines_done = 0
        for lines in pipe.lines():
            near_top = lines[: max(0, 2 * TOP_LINES - lines_done)]
            for number, line in enumerate(near_top, lines_done + 1):
                if not self.options.format and starts_late_table(number, line, self._known):
                    raise InputError(
                        f"{STANDARD_INPUT}, line {number}: a table starts below lines that were "
                        "taken for texts; remove those, or give --format table or --format lines"
                    )
            lines_done += len(lines)
            yield from _batches(lines)


def _value(record: dict[str, str], key: str) -> str:
    """Return the value under this key, or under another spelling of it, or else nothing."""
    if key in record:
        return record[key]
    return next((value for name, value in record.items() if fold(name) == fold(key)), "")


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Yield the texts in lists that are limited both in rows and in characters."""
    batch: list[str] = []
    characters = 0
    for text in texts:
        batch.append(text)
        characters += len(text)
        if len(batch) == _BATCH_ROWS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
