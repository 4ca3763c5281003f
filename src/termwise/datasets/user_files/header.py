"""Find the row of column names, below any title, or find that there is none."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from statistics import median

from termwise.core.errors import InputError
from termwise.datasets.user_files.column_names import fold, is_bookkeeping, is_text_name
from termwise.datasets.user_files.grid import Grid, Row, is_filled, is_number
from termwise.text.words import words

_TOP_ROWS = 30
_LONGEST_NAME = 40


def find_header(grid: Grid, sample: list[Row], known: Collection[str]) -> Row | None:
    """`sample` holds the first rows that are not empty, and `known` the folded usual names."""
    columns = _Columns(sample)
    top = sample[:_TOP_ROWS]
    if _is_numbering(top[0]):
        return top[0]
    if named := _by_known_names(top, columns, known):
        return named

    data = (at for at, row in enumerate(top) if columns.recurs(row) or columns.has_number(row))
    above = top[: next(data, 1)]
    # A name may also be a label, as in `text,spam`, so that its row looks like data.
    first = top[len(above) : len(above) + 1]
    if first and not any(map(columns.is_wide, above)) and columns.names_text(first[0]):
        return first[0]
    if not above or len(sample) == 1:
        return None
    if columns.usual_fill == 1:
        if " " not in (name := top[0].cell(0)) and is_bookkeeping(name):
            return top[0]
        suspects = [row for row in top[:5] if fold("".join(row.cells)) in known]
        if not suspects and not _stands_out(sample):
            return None
    else:
        # A title is narrower than the table, or an empty line sets it off.
        gaps = [at for at in range(1, len(above)) if above[at].line > above[at - 1].line + 1]
        suspects = [row for row in above[max(gaps, default=0) :] if columns.is_wide(row)]
        if len(suspects) == 1 and (_is_name_like(suspects[0]) or columns.heads(suspects[0])):
            return suspects[0]
    line = (suspects or above)[-1].line
    raise InputError(
        f"{grid.place(line)}: cannot tell whether this is a header or data. Give --header with "
        f"the {grid.unit} of the column names, such as --header {line}, or --header 0 for none."
    )


class _Columns:
    """What the columns usually hold."""

    def __init__(self, sample: list[Row]) -> None:
        self.usual_fill = Counter(map(_fill, reversed(sample))).most_common(1)[0][0]
        # Identical rows count once, as joined files repeat their header.
        self._values: dict[int, Counter[str]] = defaultdict(Counter)
        for cells in {tuple(row.cells) for row in sample}:
            for column, cell in enumerate(cells):
                if is_filled(cell):
                    self._values[column][cell.strip()] += 1
        self._numeric = {
            column
            for column, values in self._values.items()
            if sum(n for value, n in values.items() if is_number(value)) >= values.total() / 2
        }

    def recurs(self, row: Row) -> bool:
        return any(self._values[at][cell.strip()] > 1 for at, cell in enumerate(row.cells))

    def names_text(self, row: Row) -> bool:
        return not self.has_number(row) and any(
            is_text_name(cell) and " " not in cell.strip() and self._values[at][cell.strip()] == 1
            for at, cell in enumerate(row.cells)
            if len(self._values[at]) > 2 and self.usual_fill > 1
        )

    def has_number(self, row: Row) -> bool:
        return any(is_number(row.cell(column)) for column in self._numeric)

    def heads(self, row: Row) -> bool:
        """Has the row something other than a number above each column of numbers?"""
        above = [row.cell(column) for column in self._numeric]
        return bool(above) and all(is_filled(cell) and not is_number(cell) for cell in above)

    def is_wide(self, row: Row) -> bool:
        return _fill(row) >= max(2, self.usual_fill - 1)


def _by_known_names(top: list[Row], columns: _Columns, known: Collection[str]) -> Row | None:
    best, most = None, 0
    for at, row in enumerate(top):
        names = len({fold(cell) for cell in row.cells} & set(known))
        if columns.recurs(row) and columns.is_wide(row) and (names < 2 or names < _fill(row)):
            break
        # One usual name could also be a short text, or a word in the title.
        alone = at == 0 or all(_fill(title) < _fill(row) for title in top[:at])
        fits = _fill(row) >= min(2, columns.usual_fill) or (at == 0 and len(row.cells) > 1)
        if names > most and (names > 1 or (alone and fits)) and not columns.has_number(row):
            best, most = row, names
    return best


def _is_numbering(row: Row) -> bool:
    """pandas names columns 0, 1, ... by default."""
    cells = row.cells[1:] if row.cells[0] == "" else row.cells
    return len(cells) > 1 and cells == [str(number) for number in range(len(cells))]


def _is_name_like(row: Row) -> bool:
    return all(
        len(cell) <= _LONGEST_NAME and len(cell.split()) <= 3 and not re.search("[.!。]$", cell)
        for cell in row.cells
    )


def _fill(row: Row) -> int:
    return sum(map(is_filled, row.cells))


def _stands_out(sample: list[Row]) -> bool:
    """In a single column: is the first row a word or two, above rows of prose?"""
    first, *others = (len(words(" ".join(row.cells)[:200])) for row in sample[:_TOP_ROWS])
    return first <= 2 and median(others) > 3
