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
# The keys under which an object usually has its list of records.
_WRAPPERS = ("data", "records", "rows", "items", "examples", "results", "documents")


def starts_json(start: str) -> bool:
    """Return whether a file that starts so is JSON, and not a table with JSON in its first cell."""
    if not _JSON_START.match(start):
        return False
    text = start.lstrip("\ufeff \t\r\n")
    try:
        _, end = DECODER.raw_decode(text)
    except (ValueError, RecursionError):
        return True  # the value is longer than the start
    return not _FURTHER_CELL.match(text[end:])


def json_grid(source: Source, encoding: str, known: Collection[str]) -> Grid:
    """Return a row for each record. JSON Lines is read line by line, and other JSON whole.

    `known` holds the folded usual names of columns.
    """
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
    """Return the fields of the one record on this line, or None if it holds less or a table."""
    try:
        value = DECODER.decode(line)
        is_record = not isinstance(value, list) and _unwrapped(value, known, True) == [value]
        return fields_of(value) if is_record else None
    except (ValueError, RecursionError):
        return None


def line_fields(place: str, line: str) -> Fields | None:
    """Return the fields on a line of JSON Lines, or None if it is blank. An error names `place`."""
    try:
        return fields_of(DECODER.decode(line)) if is_filled(line) else None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{place}: JSON Lines needs one whole object on each line "
            f"({getattr(error, 'msg', error)}). If this is not JSON, give --format."
        ) from error


def _values(source: Source, encoding: str) -> Iterator[object]:
    """Yield the file's JSON value, or each of several in a row, as `jq` prints them."""
    limits.check_whole(source.name, source.size())
    text = source.start(-1).decode(encoding)
    at = 0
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


def _unwrapped(value: object, known: Collection[str], is_whole_file: bool) -> list[object]:
    """Return the records in a JSON value, which is itself the only one unless it holds a table."""
    if isinstance(value, list) and (is_whole_file or _is_list_of(value, dict)):
        return [record for item in value for record in _ungrouped(item)]
    if is_whole_file and isinstance(value, dict) and not isinstance(value.get("text"), str):
        return _records_in_object(value, known)
    return [value]


def _ungrouped(item: object) -> list[object]:
    """Return the texts of one of spaCy 2's groups of `paragraphs`, or else the item alone."""
    paragraphs = item.get("paragraphs", []) if isinstance(item, dict) else []
    return paragraphs if _is_list_of(paragraphs, dict) and "raw" in paragraphs[0] else [item]


def _records_in_object(table: dict[str, Any], known: Collection[str]) -> list[object]:
    """Return the records that an object wraps or holds as pandas does, or else the object."""
    # {"columns": ["text", ...], "data": [["a text", ...], ...]}
    if _is_list_of(table.get("columns"), str) and _is_list_of(table.get("data"), list):
        return [dict(zip(table["columns"], row, strict=False)) for row in table["data"]]

    # {"rows": [{"text": ...}, ...]}
    lists = [key for key, value in table.items() if _is_list_of(value, dict)]
    is_record = any(fold(key) in known and isinstance(value, str) for key, value in table.items())
    if wrappers := [key for key in lists if key in _WRAPPERS] or ([] if is_record else lists):
        return table[wrappers[0]] if len(wrappers) == 1 else [table]

    parts = list(table.values())
    if _is_list_of(parts, dict) and all(part.keys() == parts[0].keys() for part in parts):
        # {"0": {"text": ...}, "1": {"text": ...}}
        if not any(fold(key) in known for key in table) and (len(parts) > 1 or "0" in table):
            return parts
        # {"text": {"0": ..., "1": ...}, "label": {"0": ..., "1": ...}}
        if any(key.isdecimal() for key in parts[0]) or len(parts) > 1:
            return [{name: column[row] for name, column in table.items()} for row in parts[0]]

    # {"text": [...], "label": [...]}
    if _is_list_of(parts, list) and len(parts) > 1 and len(set(map(len, parts))) == 1:
        return [dict(zip(table, row, strict=True)) for row in zip(*parts, strict=True)]
    return [table]


def _is_list_of(value: object, kind: type) -> bool:
    """Return whether the value is a list with items, all of this kind."""
    return isinstance(value, list) and bool(value) and all(isinstance(item, kind) for item in value)
