"""Which format an output's name asks for, and whether a file of that name may be replaced."""

import csv
import glob
import gzip
import io
import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from termwise.core.errors import InputError
from termwise.core.files import would_be_lost

TABLES = ("csv", "tsv", "json", "jsonl", "xlsx", "parquet")
_WRITTEN = (*TABLES, "trec", "html")
_SPELLINGS = {"ndjson": "jsonl", "tab": "tsv", "pq": "parquet", "htm": "html"}
# Suffixes that promise a format which no command writes. Any other, such as .txt, promises none.
_NEVER_WRITTEN = re.compile(
    r"xls[bm]?|ods|docx?|pdf|md|xml|ya?ml|feather|arrow|avro|orc|h5|db|sqlite3?|np[yz]|pkl|pickle"
    r"|zip|gz|tar|tgz|bz2|xz|zst|7z"
)
_LONGEST_FIRST_ROW = 1 << 26


@dataclass(frozen=True)
class Content:
    """This describes what a command writes, and so which existing files it may replace.

    An earlier such file has the `columns`, or starts with a match of the `pattern`.
    """

    name: str
    formats: tuple[str, ...]  # the first is the default
    columns: Collection[str] = ()
    pattern: str | None = None
    further: str | None = None  # matches the other names that may follow the first of `columns`


def is_gzipped(out: str) -> bool:
    """Return whether the name asks for gzip."""
    return out.lower().endswith(".gz")


def _promised(out: str) -> str | None:
    """Return the format that this name promises, once it is unpacked."""
    suffix = Path(out.lower().removesuffix(".gz")).suffix[1:]
    suffix = _SPELLINGS.get(suffix, suffix)
    return suffix if suffix in _WRITTEN or _NEVER_WRITTEN.fullmatch(suffix) else None


def format_for(flag: str, out: str, content: Content, stated: str | None) -> str:
    """Return the format to write. `stated` is one that a flag such as `--jsonl` has asked for."""
    promised = _promised(out)
    # JSON Lines are often named .json.
    if stated and promised not in (None, stated) and (stated, promised) != ("jsonl", "json"):
        raise InputError(f"{flag}: {out} is named as {promised}, but --{stated} writes {stated}")
    if promised not in (None, *content.formats):
        endings = ", ".join(f".{name}" for name in content.formats)
        raise InputError(
            f"{flag}: {out}: a {content.name} is not written as {promised}; "
            f"end the name in one of {endings}"
        )
    return stated or promised or content.formats[0]


def check_zip_name(out: str, kind: str) -> None:
    """Refuse to write a model or an index under the name of a table or a page."""
    if is_gzipped(out) or _promised(out) in _WRITTEN:
        raise InputError(f"--out: {out}: a {kind} is a zip file; end the name in .zip")


def check_earlier(out: str, content: Content) -> None:
    """Refuse an `out` that holds anything but an earlier file of this `content`."""
    path = Path(out)
    if not path.is_file() or not path.stat().st_size:
        return
    try:
        names = _columns_in(path, content)
    except Exception:  # Each format's reader has errors of its own.
        names = []
    if names is None:
        return
    if not content.columns or not set(content.columns) <= set(names):
        raise would_be_lost(out, f"earlier {content.name}")
    # Columns before the first of the content's were copied from an input, as by --keep.
    first = min(map(names.index, content.columns))
    for name in names[first:]:
        is_further = content.further and re.fullmatch(content.further, name)
        if name not in content.columns and not is_further:
            raise InputError(
                f"{out}: the column {name!r} was added to it, so it stays. "
                "Choose another name, or delete it."
            )


def _columns_in(path: Path, content: Content) -> list[str] | None:
    """Return the file's columns, or None if it matches the content's pattern or has no rows.

    This judges by the bytes, as release 0.1.0 wrote CSV under any name.
    """
    with path.open("rb") as file:
        opener = gzip.open if file.read(2) == b"\x1f\x8b" else open
    with opener(path, "rb") as file:
        start = file.read(4096)
        file.seek(0)
        if content.pattern and re.match(content.pattern, start.decode(errors="replace"), re.DOTALL):
            return None
        if start.startswith(b"PK"):
            return _sheet_columns(io.BytesIO(file.read()))
        if start.startswith(b"PAR1"):
            return _parquet_columns(path)
        first_line = file.readline(_LONGEST_FIRST_ROW).decode("utf-8-sig")
        second_line = file.readline(_LONGEST_FIRST_ROW).decode("utf-8-sig")
        has_no_rows = start.split() in ([], [b"[", b"]"])
        return None if has_no_rows else _text_columns(first_line, second_line)


def _text_columns(first_line: str, second_line: str) -> list[str]:
    """Return the keys of the first JSON record, or the header of CSV or TSV."""
    record = second_line.rstrip(",\n") if first_line == "[\n" else first_line
    if record.startswith("{"):
        return list(json.loads(record))
    headers = [next(csv.reader([first_line], delimiter=sign)) for sign in ",\t"]
    return max(headers, key=len)


def _sheet_columns(workbook: io.BytesIO) -> list[str]:
    """Return the names in the first row. A second sheet is the user's, and so an error."""
    import openpyxl  # slow to import

    (sheet,) = openpyxl.load_workbook(workbook, read_only=True).worksheets
    return list(map(str, next(sheet.values)))


def _parquet_columns(path: Path) -> list[str]:
    import duckdb  # slow to import

    # DuckDB reads a name as a pattern.
    with duckdb.connect() as database:
        return database.read_parquet(glob.escape(str(path.absolute()))).columns
