"""Where a command writes its results, and in which format."""

import gzip
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self, cast

from termwise.cli.arguments import check_output, check_standard_output
from termwise.cli.formats import Content, check_earlier, check_zip_name, format_for, is_gzipped
from termwise.cli.tables import Columns, DelimitedWriter, PackedWriter, RecordWriter, Row
from termwise.core.errors import InputError
from termwise.core.files import atomic_write, check_replaceable

STANDARD_INPUT = 0


@dataclass(frozen=True)
class Output:
    """An output is a file or, without a `path`, standard output.

    A file is made no more readable than the `sources` that its content comes from.
    """

    path: str | None
    format: str
    sources: Sequence[str | None]

    @classmethod
    def checked(
        cls,
        out: str | None,
        content: Content,
        inputs: Sequence[str | int | None],
        stated: str | None = None,
        flag: str = "--out",
    ) -> Self:
        """Return the output, or refuse it before any work is done.

        `inputs` are paths, or `STANDARD_INPUT`. `stated` is a format that a flag has asked for.
        """
        check_standard_output(*inputs)
        if out is None or out in ("-", "/dev/stdout"):
            return cls(None, stated or content.formats[0], ())
        if not _is_stream(out):
            check_output(out, *inputs, flag=flag)
        format = format_for(flag, out, content, stated)
        if format == "parquet" and (is_gzipped(out) or _is_stream(out)):
            raise InputError(f"{flag}: {out}: Parquet is packed already, and needs a plain file")
        check_earlier(out, content)
        return cls(out, format, paths_of(inputs))

    @property
    def takes_records(self) -> bool:
        """Return whether `table` takes JSON records, and not flat rows."""
        return self.format in ("json", "jsonl")

    @property
    def is_terminal(self) -> bool:
        """Return whether the output goes to a terminal."""
        return self.path is None and sys.stdout.isatty()

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        """Yield the open output. A regular file appears only once it is complete."""
        if self.path is None:
            yield sys.stdout.buffer
            return
        path = Path(self.path)
        opening: AbstractContextManager[IO[bytes]]
        if _is_stream(self.path):
            opening = path.open("wb")
        else:
            opening = atomic_write(path, "wb", self.sources)
        with opening as file:
            if is_gzipped(self.path):
                with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
                    yield cast(IO[bytes], packed)
            else:
                yield file

    @contextmanager
    def table(self, columns: Columns) -> Iterator[Callable[[Sequence[Any]], None]]:
        """Yield a function that writes a batch of records, or of rows with these `columns`."""
        writer: RecordWriter | DelimitedWriter | PackedWriter
        with self.opened() as out:
            if self.takes_records:
                writer = RecordWriter(out, as_array=self.format == "json")
            elif self.format in ("csv", "tsv"):
                writer = DelimitedWriter(out, columns, "," if self.format == "csv" else "\t")
            else:
                writer = PackedWriter(out, columns, self.format, str(self.path))
            yield writer.write
            writer.finish()

    def write_rows(self, columns: Columns, rows: Sequence[Row]) -> None:
        """Write a whole table of flat rows, as records if the format is JSON."""
        names = [name for name, _ in columns]
        with self.table(columns) as write:
            if self.takes_records:
                write([dict(zip(names, row, strict=True)) for row in rows])
            else:
                write(rows)


def check_zip_output(out: str, kind: str, inputs: Sequence[str | int | None]) -> None:
    """Refuse, before any work is done, an `out` that cannot take a model or an index."""
    check_output(out, *inputs)
    check_replaceable(out, kind)
    check_zip_name(out, kind)


def paths_of(inputs: Sequence[str | int | None]) -> list[str | None]:
    """Return the inputs' paths. Standard input may be a private file too, as after `< file`."""
    return ["/dev/stdin" if isinstance(source, int) else source for source in inputs]


def _is_stream(out: str) -> bool:
    """Return whether `out` is a pipe or a device, which must be written and not replaced."""
    return Path(out).is_fifo() or Path(out).is_char_device()
