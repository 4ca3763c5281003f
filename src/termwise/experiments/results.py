"""What one job found: rows for the study's summary tables."""

import gzip
import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from termwise.core.files import PathLike, atomic_write, check_format, reading

Row = dict[str, Any]

CACHE = "results/cache"

_FORMAT = ("results", 1)


class Results:
    """Rows by table name. Each name becomes one summary file, such as `scores.csv`."""

    def __init__(self, tables: Mapping[str, list[Row]] | None = None) -> None:
        self.tables: dict[str, list[Row]] = defaultdict(list, tables or {})

    def __add__(self, other: "Results") -> "Results":
        names = [*self.tables, *other.tables]
        return Results({n: self.tables.get(n, []) + other.tables.get(n, []) for n in names})

    def add(self, table: str, **row: Any) -> None:
        self.tables[table].append(row)

    def save(self, path: PathLike) -> None:
        kind, version = _FORMAT
        content = {"format": kind, "version": version, "tables": self.tables}
        text = json.dumps(content, default=lambda number: number.item())
        with atomic_write(path) as file:
            file.write(gzip.compress(text.encode(), compresslevel=3, mtime=0))


def load_results(path: PathLike) -> dict[str, list[Row]]:
    with reading(path, "results"):
        # A second line holds what the job cost.
        content = json.loads(gzip.decompress(Path(path).read_bytes()).partition(b"\n")[0])
        check_format(path, content, *_FORMAT)
        return content["tables"]
