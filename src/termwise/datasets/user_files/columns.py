"""Choose the text and label columns: as told, by a usual name, or by what they hold."""

import re
from collections.abc import Iterable, Sequence

from termwise.core.errors import InputError, unknown_choice
from termwise.datasets.user_files.column_names import LABEL_NAMES, TEXT_NAMES, fold, is_bookkeeping
from termwise.datasets.user_files.grid import Row, is_filled, is_number
from termwise.datasets.user_files.label_lists import is_object, items_of
from termwise.datasets.user_files.table import Table
from termwise.text.words import words

_ROWS_TO_JUDGE_TEXT = 200
_LEAST_WORDS = 2.5
_MOST_LISTED = 20
_LIST_NAMES = frozenset({"intents", "tags", "categories", "classes", "topics", "targets"})
# Label Studio's, as `fold` spells them. They may have as few values as labels do.
_NO_LABELS = frozenset({"createdat", "updatedat", "leadtime", "agreement"})
_WRAPPER = re.compile(r"^(data|fields|inputs|responses)\.|\.responses$")


def named_column(table: Table, flag: str, wanted: str) -> int:
    """Return the index of the column that `flag` asks for, by name or else by number from 1."""
    exact = [at for at, name in enumerate(table.names) if name == wanted]
    matches = exact or _with_names(table, range(len(table.names)), {fold(wanted)})
    if len(matches) > 1:
        numbers = " and ".join(str(at + 1) for at in matches)
        raise InputError(
            f"{table.grid.name}: columns {numbers} are all named {wanted!r}; give {flag} a number"
        )
    if matches:
        return matches[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(table.names):
        return int(wanted) - 1
    choices = [name or at + 1 for at, name in enumerate(table.names)]
    raise InputError(f"{table.grid.name}: {flag}: {unknown_choice('column', wanted, choices)}")


def find_texts(
    table: Table, wanted: Sequence[str], taken: Sequence[int] = (), fitted: Sequence[str] = ()
) -> list[int]:
    """Return the indices of the columns that hold the text.

    They are the `wanted` ones of --text, or else the `fitted` ones that a model learned from, or
    else the likeliest column that is not `taken`.
    """
    if wanted:
        return list(dict.fromkeys(named_column(table, "--text", name) for name in wanted))
    if columns := fitted_columns(table, fitted):
        return columns
    if len(fitted) > 1 and any(fitted_columns(table, [name]) for name in fitted):
        raise InputError(
            f"{table.grid.name}: the model learned from {' and '.join(map(repr, fitted))}, but "
            f"the columns are {_listed(table, range(len(table.names)))}; choose with --text"
        )
    return [_find_text(table, taken)]


def fitted_columns(table: Table, names: Sequence[str]) -> list[int]:
    """Return the column of each of these names, or none unless the table has each exactly once."""
    all_columns = range(len(table.names))
    columns = []
    for name in names:
        exact = [at for at in all_columns if table.names[at] == name]
        matches = exact or _with_names(table, all_columns, {fold(name)})
        if len(matches) != 1:
            return []
        columns.append(matches[0])
    return columns


def _find_text(table: Table, taken: Sequence[int]) -> int:
    """Return the column named `text`, or else the only one with many words. A doubt is an error."""
    columns = [at for at in range(len(table.names)) if at not in taken]
    if len(named := _with_names(table, columns, {"text"})) == 1:
        return named[0]
    columns = [
        at
        for at in columns
        if fold(table.names[at]) not in LABEL_NAMES and not is_bookkeeping(table.names[at])
    ]
    if len(table.names) == 1 and columns:
        cells = [row.cell(0) for row in table.sample]
        if not cells or fold(table.names[0]) in TEXT_NAMES or not all(map(is_number, cells)):
            return 0
    wordiness = {at: _wordiness(table.sample[:_ROWS_TO_JUDGE_TEXT], at) for at in columns}
    most_words = max(wordiness.values(), default=0)
    rivals = [at for at in columns if wordiness[at] >= most_words / 2]
    if len(named := _with_names(table, rivals, TEXT_NAMES)) == 1:
        return named[0]
    is_wordy = most_words >= _LEAST_WORDS
    # Beside a single other column, texts of one word will do.
    if len(rivals) == 1 and (is_wordy or (most_words > 0.5 and len(table.names) == 2)):
        return rivals[0]
    if is_wordy:
        cause = f"the text could be in {_listed(table, rivals, ' or ')}"
    else:
        cause = f"no column looks like text among {_listed(table, range(len(table.names)))}"
    raise InputError(f"{table.grid.name}: {cause}; choose one with --text NAME or --text NUMBER")


def find_label(
    table: Table, rows: Sequence[Row], taken: Sequence[int], several: bool = False
) -> int:
    """Return the label's column among those not `taken`: by a usual name, or else by its values.

    It takes all `rows`, as a file may be sorted by class. `several` allows several labels a row.
    """
    columns = [at for at in range(len(table.names)) if at not in taken]
    # Where Prodigy asked about a single label, its answers are the classes.
    answers = _with_names(table, columns, {"answer"})
    labels = _with_names(table, columns, {"label"})
    if answers and labels and len({row.cell(labels[0]) for row in rows} - {""}) == 1:
        return answers[0]
    if len(labels) == 1:
        return labels[0]
    named = _with_names(table, columns, LABEL_NAMES)
    if len(named) == 1:
        return named[0]
    if several and not named and len(lists := _with_names(table, columns, _LIST_NAMES)) == 1:
        return lists[0]
    values = {at: [row.cell(at) for row in rows if is_filled(row.cell(at))] for at in columns}
    filled = [at for at in columns if values[at]]
    if len(filled) == 1:
        return filled[0]
    likely = named or [
        at
        for at in filled
        if not (is_bookkeeping(table.names[at]) or fold(table.names[at]) in _NO_LABELS)
        and (table.names[at] or len(values[at]) > len(rows) / 2)
        and _looks_like_labels(values[at], fold(table.names[at]) in _LIST_NAMES)
    ]
    if len(likely) == 1:
        return likely[0]
    advice = "choose one with --label NAME or --label NUMBER"
    if likely:
        candidates = (f"{table.column_name(at)} ({len(set(values[at]))} values)" for at in likely)
        cause = f"the label could be in {' or '.join(candidates)}"
        if not several:
            advice += "; if each is one of several labels, give --multi-label"
    else:
        cause = f"no column looks like labels among {_listed(table, range(len(table.names)))}"
    raise InputError(f"{table.grid.name}: {cause}; {advice}")


def _looks_like_labels(cells: Sequence[str], is_named_list: bool) -> bool:
    """Return whether few values recur in the cells, or in their items if they are lists."""
    lists = [items_of(cell) for cell in cells]
    if any(items and is_object(items[0]) for items in lists):
        return False
    values = [item for cell, items in zip(cells, lists, strict=True) for item in items or [cell]]
    return is_named_list or 2 <= len(set(values)) <= len(values) / 2


def _with_names(table: Table, columns: Iterable[int], names: Iterable[str]) -> list[int]:
    """Return the columns that have one of these folded names.

    If none does, return those that have one inside a tool's wrapping, such as `data.text`.
    """
    folded = {at: fold(table.names[at]) for at in columns if table.names[at]}
    matches = [at for at, name in folded.items() if name in names]
    return matches or [at for at, name in folded.items() if _WRAPPER.sub("", name) in names]


def _listed(table: Table, columns: Sequence[int], joint: str = ", ") -> str:
    """Return the names of the first of these columns, for a message."""
    names = joint.join(map(table.column_name, columns[:_MOST_LISTED]))
    return f"{names} ..." if len(columns) > _MOST_LISTED else names


def _wordiness(rows: Sequence[Row], column: int) -> float:
    """Return the words per row. A repeated value counts once, and an address as one word."""
    total = 0
    for cell in {row.cell(column).strip()[:1000] for row in rows}:
        count = sum(word[0].isalpha() for word in words(cell))
        total += min(count, 1) if cell.isascii() and " " not in cell else count
    return total / max(len(rows), 1)
