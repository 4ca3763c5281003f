"""Several labels a text, as a column of 0 and 1 for each."""

from collections import Counter
from collections.abc import Sequence

from termwise.core.errors import InputError
from termwise.datasets.user_files.column_names import LABEL_NAMES, fold, is_bookkeeping
from termwise.datasets.user_files.grid import Row
from termwise.datasets.user_files.label_lists import LabelSet
from termwise.datasets.user_files.table import Table

_YES = frozenset({"1", "1.0", "1,0", "true", "yes", "y", "x"})
_NO = frozenset({"0", "0.0", "0,0", "false", "no", "n"})


def flag_columns(table: Table, rows: Sequence[Row], taken: Sequence[int]) -> list[int]:
    """Return the named columns of 0 and 1 that are not `taken`, if they seem to be the labels.

    They do if there are several, and no other column has a name such as `label`. A column with a
    stray value is among them, so that `from_flags` reports the value.
    """

    def holds_flags(column: int) -> bool:
        values = Counter(filter(None, (row.cell(column).strip().lower() for row in rows)))
        return 0 < values.total() <= 2 * sum(values[flag] for flag in _YES | _NO)

    free = [at for at, name in enumerate(table.names) if at not in taken and name]
    flags = [at for at in free if not is_bookkeeping(table.names[at]) and holds_flags(at)]
    has_label_column = any(fold(table.names[at]) in LABEL_NAMES for at in free if at not in flags)
    return flags if len(flags) > 1 and not has_label_column else []


def from_flags(table: Table, rows: Sequence[Row], columns: Sequence[int]) -> list[LabelSet]:
    """Return, for each row, the names of the columns in which it has a 1.

    A row with only empty cells is unlabelled, and gets None, unless the file never writes a 0.
    """
    names = [table.names[at] or str(at + 1) for at in columns]
    flags_by_row = [[row.cell(at).strip().lower() for at in columns] for row in rows]
    for row, flags in zip(rows, flags_by_row, strict=True):
        for name, flag in zip(names, flags, strict=True):
            if flag and flag not in _YES and flag not in _NO:
                raise InputError(
                    f"{table.grid.place(row.line)}: the label column {name!r} holds {flag[:60]!r}, "
                    "but takes 0 or 1. If it is no label, name each that is one with --label."
                )
    has_zeros = any(not _NO.isdisjoint(flags) for flags in flags_by_row)
    return [
        [name for name, flag in zip(names, flags, strict=True) if flag in _YES]
        if any(flags) or not has_zeros
        else None
        for flags in flags_by_row
    ]
