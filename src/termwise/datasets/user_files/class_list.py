"""A file that names a class a line, with an optional description after a tab."""

import csv
import re
from collections.abc import Iterator
from contextlib import closing

from termwise.core.errors import InputError
from termwise.datasets.labels import label_key, trimmed
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.column_names import LABEL_NAMES, fold
from termwise.datasets.user_files.source import open_source

_LAYOUT = "Write a class a line, with any description after a tab."
_HEADINGS = {"class", "classes", "label", "labels", "category", "categories", "intent", "name"}
_BETWEEN_WORDS = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
# What people write between a name and its description in place of a tab.
_FALSE_TAB = (",", ";", "|", "  ")


def read_class_list(path: str) -> dict[str, str]:
    """Return, for each class, the text that says what it is about: its name and description."""
    texts: dict[str, str] = {}
    line_of: dict[str, int] = {}
    for line, name, description in _entries(path):
        if not name:
            raise InputError(f"{path}, line {line}: a description without a class. {_LAYOUT}")
        first_line = line_of.setdefault(label_key(name), line)
        if first_line != line:
            raise InputError(f"{path}, line {line}: {name[:60]!r} is in line {first_line} too")
        texts[name] = class_text(name, description)
        if not texts[name]:
            raise InputError(
                f"{path}, line {line}: {name[:60]!r} does not say what the class is about; "
                "describe it after a tab"
            )
    if not 2 <= len(texts) <= limits.CLASSES:
        raise InputError(
            f"{path}: a classifier takes 2 to {limits.CLASSES:,} classes, and these are "
            f"{len(texts):,}. {_LAYOUT}"
        )
    return texts


def class_text(name: str, description: str = "") -> str:
    """Return the words of a class's name, then its description. A name without letters has none."""
    words = _BETWEEN_WORDS.sub(" ", name) if any(map(str.isalpha, name)) else ""
    return ": ".join(filter(None, [words, description]))


def _entries(path: str) -> Iterator[tuple[int, str, str]]:
    """Yield the number, the name and the description of each line that is no header or comment."""
    rows = {
        line: cells
        for line, cells in _rows(path)
        if trimmed("".join(cells)) and not cells[0].startswith("# ")
    }
    for sign in _FALSE_TAB:
        with_sign = [line for line, cells in rows.items() if sign in cells[0].strip()]
        if len(with_sign) > len(rows) / 2 and all(len(cells) == 1 for cells in rows.values()):
            raise InputError(
                f"{path}, line {with_sign[0]}: has {sign!r}, but no tab. {_LAYOUT} If the names "
                "are meant as they stand, end one with a tab."
            )
    for position, (line, (name, *further_cells)) in enumerate(rows.items()):
        if sum(bool(trimmed(cell)) for cell in further_cells) > 1:
            raise InputError(f"{path}, line {line}: has more than two columns. {_LAYOUT}")
        name = trimmed(name)
        description = trimmed(" ".join(further_cells))
        if fold(description) == "description" and fold(name) in _HEADINGS | LABEL_NAMES:
            if position > 0:
                raise InputError(f"{path}, line {line}: a header below other lines; remove those")
        elif position == 0 and not description and fold(name) in _HEADINGS:
            raise InputError(
                f"{path}, line {line}: {name!r} looks like a header; remove it or, if it is a "
                "class, describe it after a tab"
            )
        else:
            yield line, name, description


def _rows(path: str) -> list[tuple[int, list[str]]]:
    """Return the line number and the tab-separated cells of each row. JSON is refused."""
    with open_source(path) as source:
        if not source.is_text or source.start().lstrip().startswith((b"{", b'["', b"[\n", b"[{")):
            raise InputError(f"{path}: is no plain text. {_LAYOUT}")
        with closing(source.lines(source.encoding(None))) as lines:
            # A spreadsheet quotes a cell that holds a comma or a line break.
            reader = csv.reader(lines, delimiter="\t", strict=True)
            try:
                return [(reader.line_num, cells) for cells in reader]
            except csv.Error as error:
                raise InputError(f"{path}, line {reader.line_num}: {error}") from None
