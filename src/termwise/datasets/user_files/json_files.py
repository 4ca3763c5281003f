"""JSON Lines, and JSON documents that hold a table."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import closing
from typing import Any

from termwise.core.errors import InputError
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.column_names import fold
from termwise.datasets.user_files.grid import Grid, is_filled
from termwise.datasets.user_files.records import DECODER, Fields, Records, fields_of, records_grid
from termwise.datasets.user_files.source import Source

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_JSON_START = re.compile(
    r'\ufeff?\s*(?:(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*(?:\[\s*)?"(?:[^"\\\n]|\\.)*"\s*[,\]])'
)
_FURTHER_CELL = re.compile(r"[ \t,;|]+[^\s,;|\[{]")
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff\0\x1a]*")
_WRAPPERS = ("data", "records", "rows", "items", "examples", "results", "documents")


def starts_json(start: str) -> bool:
    """Return whether a file that starts so is JSON, and not a table with JSON in its first cell."""
    if not _JSON_START.match(start):
        return False
    text = start.lstrip("\ufeff \t\r\n")
    try:
        rest = text[DECODER.raw_decode(text)[1] :]
    except (ValueError, RecursionError):
        return True  # the value is longer than the start
    return not _FURTHER_CELL.match(rest)


def json_grid(source: Source, encoding: str, known: Collection[str]) -> Grid:
    """`known` holds the folded usual names of columns."""
    with closing(source.lines(encoding, cut=True)) as lines:
        first = next(filter(is_filled, lines), "")
    if not first or line_record(first, known) is not None:

        def by_line() -> Records:
            for number, line in enumerate(source.lines(encoding), 1):
                yield number, line_fields(f"{source.name}, line {number}", line)

        return records_grid(source.name, f"JSON Lines, {encoding}", by_line, "line")

    values = list(_values(source, encoding))
    records = [record for value in values for record in _unwrapped(value, known, len(values) == 1)]

    def by_record() -> Records:
        for number, record in enumerate(records, 1):
            try:
                yield number, {} if record is None else fields_of(record)
            except (ValueError, RecursionError) as error:
                raise InputError(f"{source.name}, record {number}: {error}") from error

    return records_grid(source.name, f"JSON, {encoding}", by_record, "record")


def line_record(line: str, known: Collection[str]) -> Fields | None:
    """The one record on this line. None if it holds less, or a whole table."""
    try:
        value = DECODER.decode(line)
        is_one = not isinstance(value, list) and _unwrapped(value, known, True) == [value]
        return fields_of(value) if is_one else None
    except (ValueError, RecursionError):
        return None


def line_fields(place: str, line: str) -> Fields | None:
    try:
        return fields_of(DECODER.decode(line)) if is_filled(line) else None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{place}: JSON Lines needs one whole object on each line "
            f"({getattr(error, 'msg', error)}). If this is not JSON, give --format."
        ) from error


def _values(source: Source, encoding: str) -> Iterator[Any]:
    """One document, or several in a row as `jq` prints them."""
    limits.check_whole(source.name, source.size())
    text, at = source.start(-1).decode(encoding), 0
    while (gap := _BETWEEN_VALUES.match(text, at)) and gap.end() < len(text):
        try:
            value, at = DECODER.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise InputError(
                f"{source.name}, line {error.lineno}, column {error.colno}: not valid JSON "
                f"({error.msg}). If this is not JSON, give --format."
            ) from error
        except RecursionError as error:
            raise InputError(f"{source.name}: the JSON is nested too deeply") from error
        yield value


def _unwrapped(value: Any, known: Collection[str], alone: bool) -> list[Any]:
    """The records in a value: a list, an object around one, or a table as pandas writes it."""
    if isinstance(value, list) and (alone or _holds(value, dict)):
        # spaCy 2 groups its texts.
        nested: list[Any] = [isinstance(v, dict) and v.get("paragraphs") for v in value]
        return [
            record
            for outer, inner in zip(value, nested, strict=True)
            for record in (inner if _holds(inner, dict) and "raw" in inner[0] else [outer])
        ]
    if not (alone and isinstance(value, dict)) or isinstance(value.get("text"), str):
        return [value]
    if _holds(value.get("columns"), str) and _holds(value.get("data"), list):
        return [dict(zip(value["columns"], row, strict=False)) for row in value["data"]]
    lists = [key for key, inner in value.items() if _holds(inner, dict)]
    is_record = any(fold(key) in known and isinstance(v, str) for key, v in value.items())
    if named := [key for key in lists if key in _WRAPPERS] or ([] if is_record else lists):
        return value[named[0]] if len(named) == 1 else [value]
    parts = list(value.values())
    if _holds(parts, dict) and all(part.keys() == parts[0].keys() for part in parts):
        if not any(fold(key) in known for key in value) and (len(parts) > 1 or "0" in value):
            return parts
        if any(key.isdecimal() for key in parts[0]) or len(parts) > 1:
            return [{name: part[row] for name, part in value.items()} for row in parts[0]]
    if _holds(parts, list) and len(parts) > 1 and len(set(map(len, parts))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    return [value]


def _holds(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)
