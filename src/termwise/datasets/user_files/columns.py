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
_LIST_NAMES = frozenset({"intents", "tags", "categories", "classes", "topics", "targets"})
# Label Studio's, as `fold` spells them. They may have as few values as labels do.
_NO_LABELS = frozenset({"createdat", "updatedat", "leadtime", "agreement"})
_WRAPPER = re.compile(r"^(data|fields|inputs|responses)\.|\.responses$")


def named_column(table: Table, flag: str, wanted: str) -> int:
    """The column with this name or, failing that, this number from 1."""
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
    table: Table, given: Sequence[str], taken: Sequence[int] = (), fitted: Sequence[str] = ()
) -> list[int]:
    """`fitted` names the columns which the model learned from."""
    if given:
        return list(dict.fromkeys(named_column(table, "--text", name) for name in given))
    if columns := fitted_columns(table, fitted):
        return columns
    if len(fitted) > 1 and any(fitted_columns(table, [name]) for name in fitted):
        raise InputError(
            f"{table.grid.name}: the model learned from {' and '.join(map(repr, fitted))}, but "
            f"the columns are {_listed(table, range(len(table.names)))}; choose with --text"
        )
    return [_find_text(table, taken)]


def fitted_columns(table: Table, names: Sequence[str]) -> list[int]:
    """Return the columns that a model learned from, or none if the table lacks any of them."""
    everything = range(len(table.names))
    matches = [
        [at for at in everything if table.names[at] == name]
        or _with_names(table, everything, {fold(name)})
        for name in names
    ]
    return [columns[0] for columns in matches] if all(len(c) == 1 for c in matches) else []


def _find_text(table: Table, taken: Sequence[int]) -> int:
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
    most = max(wordiness.values(), default=0)
    rivals = [at for at in columns if wordiness[at] >= most / 2]
    if len(named := _with_names(table, rivals, TEXT_NAMES)) == 1:
        return named[0]
    if len(rivals) == 1 and (most >= _LEAST_WORDS or (most > 0.5 and len(table.names) == 2)):
        return rivals[0]
    if most >= _LEAST_WORDS:
        cause = f"the text could be in {_listed(table, rivals, ' or ')}"
    else:
        cause = f"no column looks like text among {_listed(table, range(len(table.names)))}"
    raise InputError(f"{table.grid.name}: {cause}; choose one with --text NAME or --text NUMBER")


def find_label(
    table: Table, rows: Sequence[Row], texts: Sequence[int], several: bool = False
) -> int:
    """Judged on all rows, as a file may be sorted by class."""
    columns = [at for at in range(len(table.names)) if at not in texts]
    # Where Prodigy asked about a single label, its answers are the classes.
    answers, labels = (_with_names(table, columns, {name}) for name in ("answer", "label"))
    if answers and labels and len({row.cell(labels[0]) for row in rows} - {""}) == 1:
        return answers[0]
    for names in ({"label"}, LABEL_NAMES):
        if len(named := _with_names(table, columns, names)) == 1:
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
    if likely:
        advice = "" if several else "; if each is one of several labels, give --multi-label"
        either = (f"{table.column_name(at)} ({len(set(values[at]))} values)" for at in likely)
        cause = f"the label could be in {' or '.join(either)}"
    else:
        advice, cause = (
            "",
            f"no column looks like labels among {_listed(table, range(len(table.names)))}",
        )
    raise InputError(
        f"{table.grid.name}: {cause}; choose one with --label NAME or --label NUMBER{advice}"
    )


def _looks_like_labels(cells: Sequence[str], is_named_list: bool) -> bool:
    """Return whether few values recur in the cells, or in their items if they are lists."""
    lists = [items_of(cell) for cell in cells]
    if any(items and is_object(items[0]) for items in lists):
        return False
    items = [item for cell, inside in zip(cells, lists, strict=True) for item in inside or [cell]]
    return is_named_list or 2 <= len(set(items)) <= len(items) / 2


def _with_names(table: Table, columns: Iterable[int], names: Iterable[str]) -> list[int]:
    """Those so named or, if there are none, the keys that tools wrap, such as `data.text`."""
    own = {at: fold(table.names[at]) for at in columns if table.names[at]}
    whole = [at for at, name in own.items() if name in names]
    return whole or [at for at, name in own.items() if _WRAPPER.sub("", name) in names]


def _listed(table: Table, columns: Sequence[int], joint: str = ", ") -> str:
    return joint.join(map(table.column_name, columns[:20])) + " ..." * (len(columns) > 20)


def _wordiness(rows: Sequence[Row], column: int) -> float:
    """Words per row. Repeated values count once, and an address or a code as one word."""
    total = 0
    for cell in {row.cell(column).strip()[:1000] for row in rows}:
        count = sum(word[0].isalpha() for word in words(cell))
        total += min(count, 1) if cell.isascii() and " " not in cell else count
    return total / max(len(rows), 1)
