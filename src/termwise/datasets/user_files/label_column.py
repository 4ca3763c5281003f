"""The labels in one column: one a text, or several as a list or with a sign between them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from termwise.core.errors import InputError
from termwise.datasets.labels import label_key
from termwise.datasets.user_files.exports import ANNOTATION_ID
from termwise.datasets.user_files.grid import Listed, Row, is_filled
from termwise.datasets.user_files.label_lists import LabelSet, is_object, items_of
from termwise.datasets.user_files.table import Table

_SIGNS = "|;,\n"  # that may stand between the labels in a cell
# doccano's CSV files join labels with it, but it also stands inside single ones.
_HASH = "#"
_NAMED_SIGNS = {"space": " ", "tab": "\t"}
_ON, _OFF = {"1", "1.0", "true"}, {"0", "0.0", "false"}


class LabelColumn:
    """One column's cells, to be read as `single` labels or as sets of `several`.

    A cell is a list, such as `["bug", "ui"]`, or else plain. `classes` are those of the model or
    the training file, if the rows are to test one.
    """

    def __init__(
        self, table: Table, rows: Sequence[Row], column: int, classes: Sequence[str]
    ) -> None:
        self._table = table
        self._rows = rows
        self._classes = classes
        self._cells = [row.cell(column) for row in rows]
        self._lists = list(map(items_of, self._cells))  # None for a plain cell
        for row, items in zip(rows, self._lists, strict=True):
            if items and is_object(items[0]):
                raise InputError(
                    f"{table.grid.place(row.line)}: {table.column_name(column)} holds "
                    f"{items[0][:60]!r}, which is no label. Is another --label meant?"
                )
        lists = [items for items in self._lists if items is not None]
        lengths = set(map(len, lists))
        values = {item for items in lists for item in items}
        # Lists such as [0, 1, 1], all of one length, mark labels by their positions.
        self._is_by_position = len(lengths) == 1 and max(lengths) > 1 and values <= _ON | _OFF
        if self._is_by_position:
            self._lists = [
                items and [str(at) for at, flag in enumerate(items) if flag in _ON]
                for items in self._lists
            ]
        self._keys_in_lists = _keys(values)
        # Label Studio writes a single choice as it is, and never joins several.
        self._from_label_studio = ANNOTATION_ID in table.names
        # Each distinct plain cell that is filled, with the first line that has it.
        self._plain: dict[str, int] = {}
        for row, cell, items in zip(rows, self._cells, self._lists, strict=True):
            if items is None and is_filled(cell):
                self._plain.setdefault(cell, row.line)

    def several(self, separator: str | None) -> list[LabelSet]:
        """Return the labels of each row, or None for a row that nobody has labelled.

        Plain cells are split at the `separator` or, without one, at the sign that they seem to use.
        """
        if separator:
            sign = _NAMED_SIGNS.get(separator, separator)
            parts_of = {cell: cell.split(sign) for cell in self._plain}
        else:
            parts_of = self._split_at_likely_sign()
        label_sets: list[LabelSet] = []
        for row, cell, items in zip(self._rows, self._cells, self._lists, strict=True):
            if items is not None:
                label_sets.append(items)
            elif is_filled(cell):
                label_sets.append(parts_of.get(cell, [cell]))
            else:
                # In Label Studio, an annotation that chose nothing leaves the cell empty.
                label_sets.append([] if self._is_annotated(row) else None)
        return label_sets

    def _is_annotated(self, row: Row) -> bool:
        """Return whether the row is a task that someone has done in Label Studio."""
        if not self._from_label_studio:
            return False
        return is_filled(row.cell(self._table.names.index(ANNOTATION_ID)))

    def single(self, allow_combinations: bool) -> list[str]:
        """Return the label of each row.

        A row with several is refused, unless combinations are allowed or are among the known
        classes. Each combination is then one class, in whichever order a row lists it.
        """
        # Reversed, so that the first of two classes with the same labels wins.
        class_of = {_keys(items_of(name) or name.split(", ")): name for name in self._classes[::-1]}
        row_keys = [_keys(items) if items else None for items in self._lists]
        # Each combination of labels in a list, with the spelling that sorts first.
        combinations: dict[frozenset[str], str] = {}
        for cell, keys in zip(self._cells, row_keys, strict=True):
            if keys and len(keys) > 1:
                combinations[keys] = min(str(cell), combinations.get(keys, str(cell)))
        joined = self._joined_cells()
        are_classes = class_of.keys() & combinations.keys() or _keys(joined) & _keys(self._classes)
        if not (allow_combinations or are_classes):
            for row, cell, keys in zip(self._rows, self._cells, row_keys, strict=True):
                if keys in combinations or (keys is None and cell in joined):
                    raise InputError(
                        f"{self._table.grid.place(row.line)}: {cell[:60]!r} lists several labels. "
                        "Fit with --multi-label or, if each cell is to name one class, give "
                        "--no-multi-label."
                    )
        if self._is_by_position:
            return list(map(str, self._cells))
        names = combinations | class_of
        return [
            names[keys] if keys in names else _only_label(cell, items)
            for cell, items, keys in zip(self._cells, self._lists, row_keys, strict=True)
        ]

    def _joined_cells(self) -> set[str]:
        """Return the plain cells that show themselves to be several labels, unlike "No, never".

        A cell does if one of its parts also occurs as a whole label, or if all occur in other
        cells too. Between the parts of `a#b`, all must occur as whole labels.
        """
        if self._from_label_studio:
            return set()
        whole_labels = _keys([*self._plain, *self._classes]) | self._keys_in_lists
        cells = [cell for cell in self._plain if not label_key(cell).isdecimal()]  # not 1,0
        joined = set()
        for sign in _SIGNS + _HASH:
            parts_of = {label_key(cell): _keys(cell.split(sign)) for cell in cells}
            uses = Counter(part for parts in parts_of.values() for part in parts)
            for cell in cells:
                parts = parts_of[label_key(cell)]
                if sign == _HASH:
                    are_labels = parts <= whole_labels
                else:
                    are_labels = bool(parts & whole_labels) or all(uses[part] > 1 for part in parts)
                if len(parts) > 1 and are_labels:
                    joined.add(cell)
        return joined

    def _split_at_likely_sign(self) -> dict[str, list[str]]:
        """Return the parts of each plain cell that may be more than one label.

        They are split at the one sign that occurs in them. Two different signs are an error.
        """
        whole_labels = _keys(self._classes) | self._keys_in_lists

        def is_one_label(cell: str) -> bool:
            if self._from_label_studio:
                return True
            # Beside real lists, a comma is more likely part of a name.
            if self._keys_in_lists and "," in cell and not _keys(cell.split(",")) <= whole_labels:
                return True
            return label_key(cell) in whole_labels and not label_key(cell).isdecimal()  # not 1,0

        # From the last, so that each sign ends up with the first line that has it.
        cells = [cell for cell in reversed(self._plain) if not is_one_label(cell)]
        line_of = {
            sign: self._plain[cell] for cell in cells for sign in _SIGNS if sign in cell.strip()
        }
        if len(line_of) > 1:
            unit = self._table.grid.unit
            candidates = " or ".join(f"{sign!r} ({unit} {line})" for sign, line in line_of.items())
            raise InputError(
                f"{self._table.grid.name}: the labels could be separated by {candidates}; "
                "choose one with --label-separator"
            )
        if line_of:
            (sign,) = line_of
        elif any(_HASH in cell for cell in self._joined_cells()):
            sign = _HASH
        else:
            return {}
        return {cell: cell.split(sign) for cell in cells}


def _keys(labels: Iterable[str]) -> frozenset[str]:
    """Return the labels' keys, which are equal for two spellings of one label. Blanks have none."""
    return frozenset(map(label_key, labels)) - {""}


def _only_label(cell: str, items: LabelSet) -> str:
    """Return a plain cell as it is, and of a list of one its item.

    Without quotes, a name such as "[deleted]" only looks like a list, and stays as it is too.
    """
    is_bracketed_name = items and not isinstance(cell, Listed) and not set(cell) & set("'\"")
    if items is None or is_bracketed_name:
        return str(cell)
    return next(filter(is_filled, items), "")
