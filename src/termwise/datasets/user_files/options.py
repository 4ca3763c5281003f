"""What a user can say about a file. Whatever is None is worked out from its content."""

from dataclasses import dataclass

FORMATS = ("table", "jsonl", "lines")
QUOTES = ("double", "single", "pipe", "backslash", "none")


@dataclass(frozen=True)
class ReadOptions:
    """The flags that say how to read a file, under the same names."""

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
        """Return the columns of `text` as a list, which is empty if none is named."""
        return listed(self.text)

    @property
    def labels(self) -> list[str]:
        """Return the columns of `label` as a list, which is empty if none is named."""
        return listed(self.label)

    @property
    def describes_table(self) -> bool:
        """Return whether any option is set that only a table can have, unlike plain lines."""
        table_options = self.texts, self.label, self.separator, self.quotes
        return self.format == "table" or any(table_options) or self.header is not None


def listed(columns: str | list[str] | None) -> list[str]:
    """Return one column's name, several or none as a list, without empty names."""
    names = columns if isinstance(columns, list) else [columns]
    return [str(name) for name in names if name not in (None, "")]
