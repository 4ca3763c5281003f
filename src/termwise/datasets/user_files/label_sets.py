"""Several labels a text: as a list, as one string with separators, or as columns of 0 and 1."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from termwise.core.errors import InputError
from termwise.datasets.user_files.column_names import LABEL_NAMES, fold, is_bookkeeping
from termwise.datasets.user_files.grid import Listed, Row, is_filled
from termwise.datasets.user_files.table import Table

# None for a row that nobody has labelled, and empty for one to which no label applies.
LabelSet = list[str] | None

_SEPARATORS = "|;,\n"
_NAMED = {"space": " ", "tab": "\t"}
_LIST = re.compile(r"\s*(?:\[(.*)\]|\{(.*)\}|\((\s*['\"].*)\))\s*", re.DOTALL)
# As Python, NumPy and PostgreSQL print one.
_ITEM = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([^,\s][^,]*)""")
_YES = frozenset({"1", "1.0", "1,0", "true", "yes", "y", "x"})
_NO = frozenset({"0", "0.0", "0,0", "false", "no", "n"})


def items_of(cell: str) -> list[str] | None:
    """None unless it is written as a list."""
    if isinstance(cell, Listed):
        return cell.items
    if not (match := _LIST.fullmatch(cell)):
        return None
    with suppress(ValueError, RecursionError):
        if isinstance(items := json.loads(cell, parse_int=str, parse_float=str), list):
            return [
                own if isinstance(own, str) else json.dumps(own) for own in items if own is not None
            ]
    inside = "".join(filter(None, match.groups()))
    if re.fullmatch(r"[\d\s.]*", inside):
        return inside.split()
    if re.fullmatch(r"[^'\"]*\]\s*\[[^'\"]*", inside):  # [Bug] [UI]
        return re.split(r"\]\s*\[", inside)
    return [re.sub(r"\\(.)", r"\1", "".join(item)) for item in _ITEM.findall(inside)]


def _is_flags(items: Sequence[str]) -> bool:
    """Such a list speaks by position."""
    return len(items) > 1 and set(items) <= {"0", "1", "0.0", "1.0", "true", "false"}


def same_lists(cells: Iterable[str], classes: Sequence[str]) -> dict[str, str]:
    """For each cell that lists several labels, the first spelling of that set. `classes` lead."""
    first: dict[frozenset[str], str] = {}
    for name in classes:
        first.setdefault(frozenset(items_of(name) or name.split(", ")), name)
    return {
        cell: cell if cell in classes else first.setdefault(frozenset(items), str(cell))
        for cell in dict.fromkeys(cells)
        if 1 < len(set(items := items_of(cell) or [])) == len(items) and not _is_flags(items)
    }


def flag_columns(table: Table, rows: Sequence[Row], taken: Sequence[int]) -> list[int]:
    """The named columns of 0 and 1, if there are several and no other is named as labels are."""
    others = [at for at, name in enumerate(table.names) if at not in taken and name]
    flags = [
        at
        for at in others
        if not is_bookkeeping(table.names[at])
        and (values := {row.cell(at).strip().lower() for row in rows} - {""})
        and values <= _YES | _NO
    ]
    is_named = any(fold(table.names[at]) in LABEL_NAMES for at in others if at not in flags)
    return flags if len(flags) > 1 and not is_named else []


def from_flags(table: Table, rows: Sequence[Row], columns: Sequence[int]) -> list[LabelSet]:
    """Where no 0 is ever written, an empty cell stands for it."""
    names = [table.names[at] or str(at + 1) for at in columns]
    cells = [[row.cell(at).strip().lower() for at in columns] for row in rows]
    for row, own in zip(rows, cells, strict=True):
        for name, cell in zip(names, own, strict=True):
            if cell and cell not in _YES and cell not in _NO:
                raise InputError(
                    f"{table.grid.place(row.line)}: the label column {name!r} holds {cell[:60]!r}, "
                    "but several such columns take 0 or 1"
                )
    has_zeros = any(not _NO.isdisjoint(own) for own in cells)
    return [
        [name for name, cell in zip(names, own, strict=True) if cell in _YES]
        if any(own) or not has_zeros
        else None
        for own in cells
    ]


def from_column(
    table: Table, rows: Sequence[Row], column: int, separator: str | None
) -> list[LabelSet]:
    found = [items_of(row.cell(column)) for row in rows]
    lists = [items for items in found if items is not None]
    if len(set(map(len, lists))) == 1 and all(map(_is_flags, lists)):
        return [own and [str(at) for at, flag in enumerate(own) if flag in _YES] for own in found]
    plain = [row for row, items in zip(rows, found, strict=True) if items is None]
    separator = _NAMED.get(separator or "", separator) or _separator(table, plain, column)
    return [
        row.cell(column).split(separator)
        if items is None and is_filled(row.cell(column))
        else items
        for row, items in zip(rows, found, strict=True)
    ]


def _separator(table: Table, rows: Sequence[Row], column: int) -> str:
    lines = {
        s: row.line for row in reversed(rows) for s in _SEPARATORS if s in row.cell(column).strip()
    }
    if len(lines) > 1:
        either = " or ".join(f"{sign!r} ({table.grid.unit} {line})" for sign, line in lines.items())
        raise InputError(
            f"{table.grid.name}: the labels could be separated by {either}; "
            "choose one with --label-separator"
        )
    return next(iter(lines), _SEPARATORS[0])
