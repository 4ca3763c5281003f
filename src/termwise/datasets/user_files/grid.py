"""Rows of text cells: what every file format is read into."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

# Besides spaces, the padding and end-of-file marks of old exports.
_NOTHING = " \t\r\n\xa0\0\x1a"
_NUMBER_OR_DATE = re.compile(r"[+-]?\d[\d.,:/ TZ+-]*")


class Listed(str):
    """A cell that was a list in its file. As text, it has commas between its `items`."""

    items: list[str]

    def __new__(cls, items: list[str]) -> "Listed":
        """Return the items joined by commas, as a string that still knows them."""
        cell = super().__new__(cls, ", ".join(items))
        cell.items = items
        return cell

    def __getnewargs__(self) -> tuple[list[str]]:  # type: ignore[override]
        return (self.items,)


class Row(NamedTuple):
    """A row's cells, and the number of the line, row or record at which it starts in its file."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        """Return the cell in this column, or "" if the row ends before it."""
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def is_empty(self) -> bool:
        """Return whether no cell holds more than spaces and padding."""
        return not any(map(is_filled, self.cells))


@dataclass(frozen=True)
class Grid:
    """A file's rows, with any title and header still among them."""

    name: str  # of the file
    description: str  # of its format and encoding, for the user
    rows: Callable[[], Iterator[Row]]  # each call starts from the top
    names: list[str] | None = None  # where the format itself names the columns
    separator: str | None = None  # between the fields of CSV and its relatives
    unit: str = "line"  # what `Row.line` counts

    def place(self, line: int) -> str:
        """Return the start of a message about a row, such as "data.csv, line 7"."""
        return f"{self.name}, {self.unit} {line}"


def is_filled(cell: str) -> bool:
    """Return whether the cell holds more than spaces and padding."""
    return bool(cell.strip(_NOTHING))


def is_number(cell: str) -> bool:
    """Return whether the cell holds a number, or a date or time in digits."""
    return bool(_NUMBER_OR_DATE.fullmatch(cell.strip()))
