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
    """Return the row of column names, or None if there is none. A doubt is an error.

    `sample` holds the first rows that are not empty, and `known` the folded usual names.
    """
    columns = _Columns(sample)
    top = sample[:_TOP_ROWS]
    if _is_numbering(top[0]):
        return top[0]
    if header := _by_known_names(top, columns, known):
        return header

    # Without a usual name, the header must be among the rows above the first that looks like data.
    data_rows = (at for at, row in enumerate(top) if columns.recurs(row) or columns.has_number(row))
    data_start = next(data_rows, 1)
    above = top[:data_start]
    # A name may also be a label, as in `text,spam`, so that its row looks like data.
    has_only_titles = not any(map(columns.is_wide, above))
    if data_start < len(top) and has_only_titles and columns.names_text(top[data_start]):
        return top[data_start]
    if not above or len(sample) == 1:
        return None
    if columns.usual_fill == 1:
        first_cell = top[0].cell(0)
        if " " not in first_cell and is_bookkeeping(first_cell):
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
    """What the columns of a sample usually hold, by which a header differs from data."""

    def __init__(self, sample: list[Row]) -> None:
        # The commonest number of filled cells in a row. In a tie, the lower rows decide.
        self.usual_fill = Counter(map(_fill, reversed(sample))).most_common(1)[0][0]
        # Identical rows count once, as joined files repeat their header.
        self._values: dict[int, Counter[str]] = defaultdict(Counter)
        for cells in {tuple(row.cells) for row in sample}:
            for column, cell in enumerate(cells):
                if is_filled(cell):
                    self._values[column][cell.strip()] += 1
        self._numeric = set()
        for column, values in self._values.items():
            numbers = sum(count for value, count in values.items() if is_number(value))
            if numbers >= values.total() / 2:
                self._numeric.add(column)

    def recurs(self, row: Row) -> bool:
        """Return whether any of the row's cells occurs again in its column, as labels do."""
        return any(self._values[at][cell.strip()] > 1 for at, cell in enumerate(row.cells))

    def names_text(self, row: Row) -> bool:
        """Return whether the row has no number, and a name for text that does not recur below."""
        return not self.has_number(row) and any(
            is_text_name(cell) and " " not in cell.strip() and self._values[at][cell.strip()] == 1
            for at, cell in enumerate(row.cells)
            if len(self._values[at]) > 2 and self.usual_fill > 1
        )

    def has_number(self, row: Row) -> bool:
        """Return whether the row has a number in any column that mostly holds numbers."""
        return any(is_number(row.cell(column)) for column in self._numeric)

    def heads(self, row: Row) -> bool:
        """Return whether there are columns of numbers, and the row has words above each."""
        cells = [row.cell(column) for column in self._numeric]
        return bool(cells) and all(is_filled(cell) and not is_number(cell) for cell in cells)

    def is_wide(self, row: Row) -> bool:
        """Return whether the row fills about as many cells as the data does, unlike a title."""
        return _fill(row) >= max(2, self.usual_fill - 1)


def _by_known_names(top: list[Row], columns: _Columns, known: Collection[str]) -> Row | None:
    """Return the row above the data that holds the most `known` names, if any does."""
    best_row, most_names = None, 0
    for at, row in enumerate(top):
        names = len({fold(cell) for cell in row.cells} & set(known))
        is_all_names = names >= 2 and names >= _fill(row)
        if columns.recurs(row) and columns.is_wide(row) and not is_all_names:
            break  # The data has begun.
        # One usual name could also be a short text, or a word in the title.
        is_widest_yet = all(_fill(title) < _fill(row) for title in top[:at])
        is_wide_enough = _fill(row) >= min(2, columns.usual_fill) or (
            at == 0 and len(row.cells) > 1
        )
        is_convincing = names > 1 or (is_widest_yet and is_wide_enough)
        if names > most_names and is_convincing and not columns.has_number(row):
            best_row, most_names = row, names
    return best_row


def _is_numbering(row: Row) -> bool:
    """Return whether the row is 0, 1, ..., as pandas names columns by default."""
    cells = row.cells[1:] if row.cells[0] == "" else row.cells
    return len(cells) > 1 and cells == [str(number) for number in range(len(cells))]


def _is_name_like(row: Row) -> bool:
    """Return whether each cell is as short as a name, and does not end as a sentence does."""
    return all(
        len(cell) <= _LONGEST_NAME and len(cell.split()) <= 3 and not re.search("[.!。]$", cell)
        for cell in row.cells
    )


def _fill(row: Row) -> int:
    """Return how many of the row's cells are filled."""
    return sum(map(is_filled, row.cells))


def _stands_out(sample: list[Row]) -> bool:
    """Return whether the first row of a single column is a word or two, above rows of prose."""
    lengths = [len(words(" ".join(row.cells)[:200])) for row in sample[:_TOP_ROWS]]
    return lengths[0] <= 2 and median(lengths[1:]) > 3
