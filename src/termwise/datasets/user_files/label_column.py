"""The labels in one column: one a text, or several as a list or with a sign between them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from termwise.core.errors import InputError
from termwise.datasets.labels import label_key
from termwise.datasets.user_files.exports import ANNOTATION_ID
from termwise.datasets.user_files.grid import Listed, Row, is_filled
from termwise.datasets.user_files.label_lists import LabelSet, is_object, items_of
from termwise.datasets.user_files.table import Table

_SIGNS = "|;,\n"
# doccano's CSV files join labels with it, but it also stands inside single ones.
_HASH = "#"
_NAMED_SIGNS = {"space": " ", "tab": "\t"}
_ON, _OFF = {"1", "1.0", "true"}, {"0", "0.0", "false"}


class LabelColumn:
    """`classes` are those of the model or the training file, if the rows are to test one."""

    def __init__(
        self, table: Table, rows: Sequence[Row], column: int, classes: Sequence[str]
    ) -> None:
        self._table, self._rows, self._classes = table, rows, classes
        self._cells = [row.cell(column) for row in rows]
        self._lists = list(map(items_of, self._cells))
        for row, items in zip(rows, self._lists, strict=True):
            if items and is_object(items[0]):
                raise InputError(
                    f"{table.grid.place(row.line)}: {table.column_name(column)} holds "
                    f"{items[0][:60]!r}, which is no label. Is another --label meant?"
                )
        lists = [items for items in self._lists if items is not None]
        lengths, values = set(map(len, lists)), {item for items in lists for item in items}
        self._is_by_position = len(lengths) == 1 and max(lengths) > 1 and values <= _ON | _OFF
        if self._is_by_position:
            self._lists = [
                items and [str(at) for at, flag in enumerate(items) if flag in _ON]
                for items in self._lists
            ]
        self._listed = _keys(values)
        # Label Studio writes a single choice as it is, and never joins several.
        self._from_label_studio = ANNOTATION_ID in table.names
        # The first line of each cell that is no list.
        self._plain: dict[str, int] = {}
        for row, cell, items in zip(rows, self._cells, self._lists, strict=True):
            if items is None and is_filled(cell):
                self._plain.setdefault(cell, row.line)

    def several(self, separator: str | None) -> list[LabelSet]:
        """Return the labels of each row."""
        if separator:
            sign = _NAMED_SIGNS.get(separator, separator)
            parts = {cell: cell.split(sign) for cell in self._plain}
        else:
            parts = self._split_at_likely_sign()
        # There, an annotation that chose nothing leaves the cell empty.
        done = self._table.names.index(ANNOTATION_ID) if self._from_label_studio else None
        sets: list[LabelSet] = []
        for row, cell, items in zip(self._rows, self._cells, self._lists, strict=True):
            if items is None and is_filled(cell):
                sets.append(parts.get(cell, [cell]))
            elif items is None and done is not None and is_filled(row.cell(done)):
                sets.append([])
            else:
                sets.append(items)
        return sets

    def single(self, allow_combinations: bool) -> list[str]:
        """Return the label of each row. A row with several is refused, or else a class."""
        known = {_keys(items_of(name) or name.split(", ")): name for name in self._classes[::-1]}
        combinations: dict[frozenset[str], str] = {}
        sets = [_keys(items) if items else None for items in self._lists]
        for cell, keys in zip(self._cells, sets, strict=True):
            if keys and len(keys) > 1:
                combinations[keys] = min(str(cell), combinations.get(keys, str(cell)))
        joined = self._joined_cells()
        knows_combinations = not (
            known.keys().isdisjoint(combinations) and _keys(joined).isdisjoint(_keys(self._classes))
        )
        if not (allow_combinations or knows_combinations):
            for row, cell, keys in zip(self._rows, self._cells, sets, strict=True):
                if keys in combinations or (keys is None and cell in joined):
                    raise InputError(
                        f"{self._table.grid.place(row.line)}: {cell[:60]!r} lists several labels. "
                        "Fit with --multi-label or, if each cell is to name one class, give "
                        "--no-multi-label."
                    )
        if self._is_by_position:
            return list(map(str, self._cells))
        names = combinations | known
        return [
            names[keys] if keys in names else _only_label(cell, items)
            for cell, items, keys in zip(self._cells, self._lists, sets, strict=True)
        ]

    def _joined_cells(self) -> set[str]:
        """Return the plain cells that show themselves to be several labels, unlike "No, never"."""
        if self._from_label_studio:
            return set()
        alone = _keys([*self._plain, *self._classes]) | self._listed
        cells = [cell for cell in self._plain if not label_key(cell).isdecimal()]  # not 1,0
        joined = set()
        for sign in _SIGNS + _HASH:
            parts = {label_key(cell): _keys(cell.split(sign)) for cell in cells}
            uses = Counter(key for keys in parts.values() for key in keys)
            for cell in cells:
                keys = parts[label_key(cell)]
                is_shown = not keys.isdisjoint(alone) or all(uses[key] > 1 for key in keys)
                if len(keys) > 1 and (keys <= alone if sign == _HASH else is_shown):
                    joined.add(cell)
        return joined

    def _split_at_likely_sign(self) -> dict[str, list[str]]:
        """Return the parts of each plain cell that is more than one label."""
        whole = _keys(self._classes) | self._listed

        def is_one_label(cell: str) -> bool:
            # Beside real lists, a comma is more likely part of a name.
            is_name = self._listed and "," in cell and not _keys(cell.split(",")) <= whole
            is_known = label_key(cell) in whole and not label_key(cell).isdecimal()  # not 1,0
            return bool(self._from_label_studio or is_name or is_known)

        cells = [cell for cell in reversed(self._plain) if not is_one_label(cell)]
        lines = {sign: self._plain[c] for c in cells for sign in _SIGNS if sign in c.strip()}
        if len(lines) > 1:
            unit = self._table.grid.unit
            either = " or ".join(f"{sign!r} ({unit} {line})" for sign, line in lines.items())
            raise InputError(
                f"{self._table.grid.name}: the labels could be separated by {either}; "
                "choose one with --label-separator"
            )
        if not lines and any(_HASH in cell for cell in self._joined_cells()):
            return {cell: cell.split(_HASH) for cell in cells}
        return {cell: cell.split(sign) for sign in lines for cell in cells}


def _keys(labels: Iterable[str]) -> frozenset[str]:
    return frozenset(map(label_key, labels)) - {""}


def _only_label(cell: str, items: LabelSet) -> str:
    """Return the item of a list of one, but a name such as "[deleted]" as it is."""
    if items is None or (items and not isinstance(cell, Listed) and not set(cell) & set("'\"")):
        return str(cell)
    return next(filter(is_filled, items), "")
