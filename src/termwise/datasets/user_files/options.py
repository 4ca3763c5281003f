"""What a user can say about a file. Whatever is None is worked out from its content."""

from dataclasses import dataclass

FORMATS = ("table", "jsonl", "lines")
QUOTES = ("double", "backslash", "none")


@dataclass(frozen=True)
class ReadOptions:
    text: str | None = None  # a column's name, or its number from 1
    label: str | None = None
    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    quotes: str | None = None
    header: int | None = None  # the line of the column names; 0 if there is none
    sheet: str | None = None
