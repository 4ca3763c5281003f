"""What a user can say about a file. Whatever is None is worked out from its content."""

from dataclasses import dataclass

FORMATS = ("table", "jsonl", "lines")
QUOTES = ("double", "single", "pipe", "backslash", "none")


@dataclass(frozen=True)
class ReadOptions:
    text: str | list[str] | None = None  # a column's name, or its number from 1; or several
    label: str | list[str] | None = None  # several are columns of 0 and 1
    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    quotes: str | None = None
    header: int | None = None  # the line of the column names; 0 if there is none
    sheet: str | None = None
    multi_label: bool | None = None  # if False, even a list of labels names one class
    label_separator: str | None = None
    weight: str | None = None

    @property
    def texts(self) -> list[str]:
        return listed(self.text)

    @property
    def labels(self) -> list[str]:
        return listed(self.label)

    @property
    def describes_table(self) -> bool:
        given = self.texts, self.label, self.separator, self.quotes
        return self.format == "table" or any(given) or self.header is not None


def listed(columns: str | list[str] | None) -> list[str]:
    several = columns if isinstance(columns, list) else [columns]
    return [str(column) for column in several if column not in (None, "")]
