"""JSON Lines: an object a line. Nested keys become columns such as `user.name`."""

import json
import re
from collections.abc import Iterator
from typing import Any

from termwise.core.errors import InputError
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.column_names import fold
from termwise.datasets.user_files.grid import Grid, Row, is_filled
from termwise.datasets.user_files.source import Source

_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
# Numbers keep their spelling, and NaN is how Python writes a missing value.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)


def starts_json(start: str) -> bool:
    return bool(_JSON_START.match(start))


def jsonl_grid(source: Source, encoding: str) -> Grid:
    names: list[str] = []
    by_folded: dict[str, int] = {}
    column_of: dict[str, int] = {}
    for line, record in _records(source, encoding):
        for key in [key for key in record if key not in column_of]:
            column = by_folded.setdefault(fold(key), len(names))
            # Keys that differ in case are one column, unless a record has both.
            if column == len(names) or names[column] in record:
                column = len(names)
                names.append(key)
            column_of[key] = column
        limits.check_columns(f"{source.name}, line {line}", len(names))

    def rows() -> Iterator[Row]:
        for line, record in _records(source, encoding):
            cells = [""] * len(names) if record else []
            for key, value in record.items():
                cells[column_of[key]] = value
            yield Row(line, cells)

    return Grid(source.name, f"JSON Lines, {encoding}", rows, names)


def _records(source: Source, encoding: str) -> Iterator[tuple[int, dict[str, str]]]:
    for number, line in enumerate(source.lines(encoding), 1):
        try:
            value = _DECODER.decode(line) if is_filled(line) else {}
            if isinstance(value, str):
                value = {"text": value}
            if not isinstance(value, dict):
                raise ValueError("not an object")
            record = dict(_flattened(value))
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{source.name}, line {number}: JSON Lines needs one whole object on each line "
                f"({getattr(error, 'msg', error)}). If this is not JSON, give --format."
            ) from error
        yield number, record


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, _as_text(value)


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_as_text, value))
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)
