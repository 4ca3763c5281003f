"""Rows as the CSV files that `frames` reads, for jobs too short to be worth importing pandas."""

import csv
import gzip
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from termwise.core.files import atomic_write, reading
from termwise.core.spreadsheet import guard, quoted
from termwise.experiments.results import Row


def write_rows(path: Path, rows: Sequence[Row]) -> None:
    write_cells(path, [{guard(name): _cell(value) for name, value in r.items()} for r in rows])


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.7g}".replace("nan", "")
    return guard(value) if isinstance(value, str) else value


def write_cells(path: Path, rows: Sequence[Row], first: Sequence[str] = ()) -> None:
    """The columns come in the order in which they appear, after the `first`."""
    columns = dict.fromkeys([*first, *chain.from_iterable(rows)])
    lines = [columns, *(map(row.get, columns) for row in rows)]
    cells = (("" if cell is None else quoted(str(cell)) for cell in line) for line in lines)
    content = "".join(",".join(line) + "\n" for line in cells).encode()
    with atomic_write(path) as file:
        file.write(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)


def read_cells(path: Path) -> list[Row]:
    """Of a gzipped file, as they stand in it."""
    # One cell may hold a mark for every test document.
    csv.field_size_limit(2**31 - 1)
    with reading(path, "CSV"), gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        header, *lines = csv.reader(file)
        return [dict(zip(header, line, strict=True)) for line in lines]
