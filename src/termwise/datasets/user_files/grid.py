"""Rows of text cells: what every file format is read into."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

# Besides spaces, the padding and end-of-file marks of old exports.
_NOTHING = " \t\r\n\xa0\0\x1a"
_NUMBER_OR_DATE = re.compile(r"[+-]?\d[\d.,:/ TZ+-]*")


class Listed(str):
    """A cell that was a list in its file. As text, it has commas between its `items`."""

    items: list[str]

    def __new__(cls, items: list[str]) -> "Listed":
        cell = super().__new__(cls, ", ".join(items))
        cell.items = items
        return cell

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (self.items,)


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def is_empty(self) -> bool:
        return not any(map(is_filled, self.cells))


@dataclass(frozen=True)
class Grid:
    name: str
    description: str
    rows: Callable[[], Iterator[Row]]  # each call starts from the top
    names: list[str] | None = None  # where the format itself names the columns
    separator: str | None = None
    unit: str = "line"

    def place(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line}"


def is_filled(cell: str) -> bool:
    return bool(cell.strip(_NOTHING))


def is_number(cell: str) -> bool:
    return bool(_NUMBER_OR_DATE.fullmatch(cell.strip()))
