"""Stream the texts to predict, in batches, so that memory does not grow with the file."""

import codecs
import io
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from termwise.core.errors import InputError
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.column_names import TEXT_NAMES, fold
from termwise.datasets.user_files.columns import find_text, named_column
from termwise.datasets.user_files.encoding import (
    check_known,
    error_handler,
    find_encoding,
    marked_encoding,
)
from termwise.datasets.user_files.folders import Folder
from termwise.datasets.user_files.jsonl import starts_json
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.source import GZIP, ZIP, Source, open_source
from termwise.datasets.user_files.table import TextColumn, open_table
from termwise.datasets.user_files.tally import Tally

Batches = Generator[list[str], None, None]

STANDARD_INPUT = "standard input"
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv", ".jsonl", ".ndjson", ".json")
_TOP_LINES = 5
_BATCH_ROWS = 2000
_BATCH_CHARACTERS = 2**20
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class TextReader:
    options: ReadOptions
    tell: Callable[[str], None]  # hears what was read and what was left out
    fitted_column: str | None = None
    keep_empty: bool = False

    def from_folder(self, folder: Folder) -> Batches:
        yield from _batches(folder.texts())
        self.tell(f"{folder.root}: {folder.description()}")

    def from_file(self, path: Path) -> Batches:
        with open_source(str(path)) as source:
            yield from _batches(self._texts(source))

    def from_stream(self, stream: io.BufferedReader) -> Batches:
        """Plain lines are answered as they arrive. Anything else is read to its end first."""
        start = stream.peek()
        is_plain = not start.startswith((GZIP, ZIP)) and marked_encoding(start) in (None, "utf-8")
        if is_plain and self._holds_lines(start.decode(errors="ignore")):
            yield from self._arriving_lines(stream)
        else:
            with open_source(STANDARD_INPUT, stream) as source:
                yield from _batches(self._texts(source))

    def _holds_lines(self, start: str) -> bool:
        options = self.options
        if options.format:
            return options.format == "lines"
        if options.text or options.separator or options.quotes or options.header is not None:
            return False
        start = start.removeprefix("\ufeff")
        lines = [line for line in _LINE_END.split(start) if line.strip()][:_TOP_LINES]
        return not starts_json(start) and not _starts_table(lines, self.fitted_column or "text")

    def _texts(self, source: Source) -> Iterator[str]:
        may_be_lines = self.options.format == "lines" or source.suffix not in _TABLE_SUFFIXES
        if may_be_lines and not source.start().startswith(ZIP):
            encoding = find_encoding(source.name, source.file, self.options.encoding)
            if self._holds_lines("".join(islice(source.lines(encoding), 2 * _TOP_LINES))):
                self.tell(f"{source.name}: one text a line, {encoding}")
                return (line.rstrip("\r\n") for line in source.lines(encoding))
        return self._column(source)

    def _column(self, source: Source) -> Iterator[str]:
        table = open_table(source, self.options, [self.fitted_column])
        if self.options.text:
            column = named_column(table, "--text", self.options.text)
        else:
            column = find_text(table, None, self.fitted_column)
        self.tell(table.describe(text=column))
        tally = Tally(table.grid.unit)
        texts = TextColumn(table, column, tally)
        # With one column, an empty row cannot be told from an empty text.
        one_column = len(table.names) == 1
        if one_column and not table.names[0] and self.options.header is None:
            self.tell("the first row counts as text; if it is a column name, give --header 1")
        gap_start = gap = 0
        for row in table.rows():
            if row.is_empty and not (one_column and row.cells == [""]):
                gap_start, gap = gap_start if gap else row.line, gap + 1
                continue
            for _ in range(gap):
                if self.keep_empty or one_column:
                    yield ""
                else:
                    tally.add("with nothing in any column, skipped; see --keep-empty", gap_start)
            gap = 0
            yield texts.take(row)
        for note in tally.notes():
            self.tell(note)

    def _arriving_lines(self, stream: io.BufferedReader) -> Iterator[list[str]]:
        encoding = check_known(self.options.encoding or "utf-8")
        self.tell(f"{STANDARD_INPUT}: one text a line, {encoding}")
        characters = codecs.getincrementaldecoder(encoding)(error_handler(encoding))
        decoder = io.IncrementalNewlineDecoder(characters, translate=True)
        done, rest, block = 0, "", b"start"
        while block:
            block = stream.read1(_BATCH_CHARACTERS)
            try:
                *lines, rest = (rest + decoder.decode(block, final=not block)).split("\n")
            except UnicodeError as error:
                before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
                line = done + before.count(b"\n") + 1
                raise InputError(
                    f"{STANDARD_INPUT}, line {line}: not valid {encoding}; give its --encoding"
                ) from error
            done += len(lines)
            limits.check_length(f"{STANDARD_INPUT}, line {done + 1}", len(rest))
            yield from _batches(line.removeprefix("\ufeff") for line in lines)
        if rest := rest.removeprefix("\ufeff"):
            yield [rest]


def _starts_table(lines: list[str], text_column: str) -> bool:
    """Whether a line near the top names a text column, or all lines have the same tabs."""
    if lines and fold(lines[0]).strip('"') in ("text", fold(text_column)):
        return True
    for line, below in pairwise(lines):
        for separator in "\t,;|":
            cells = [cell.strip(' "') for cell in line.split(separator, limits.COLUMNS)]
            is_row = 1 < len(cells) <= below.count(separator) + 1 or f'{separator}"' in below
            names = {fold(cell) for cell in cells if len(cell.split()) <= 3}
            if is_row and len(names) > len(cells) / 2 and names & {fold(text_column), *TEXT_NAMES}:
                return True
    tabs = {line.strip().count("\t") for line in lines}
    return len(lines) > 1 and len(tabs) == 1 and 0 not in tabs


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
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
