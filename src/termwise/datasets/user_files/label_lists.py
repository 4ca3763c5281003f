"""A cell that is written as a list: in JSON, or as Python, NumPy or PostgreSQL print one."""

import ast
import json
import re
from contextlib import suppress
from functools import lru_cache

from termwise.datasets.user_files.exports import chosen_labels
from termwise.datasets.user_files.grid import Listed

# None for a row that nobody has labelled, and empty for one to which no label applies.
LabelSet = list[str] | None

_LIST = re.compile(r"\s*(?:\[(.*)\]|\{(.*)\}|\((\s*['\"].*)\))\s*", re.DOTALL)
_ITEM = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([^,\s][^,]*)""")
_OBJECT = re.compile(r"""\s*(?:\[\s*)?\{\s*(?:"[^"]*"|'[^']*')\s*:""")


def items_of(cell: str) -> list[str] | None:
    """Return the cell's items, or None if it is no list."""
    return cell.items if isinstance(cell, Listed) else _parsed(cell)


def is_object(item: str) -> bool:
    """Return whether the item is a record with keys, such as a span, and so no label."""
    return bool(_OBJECT.match(item))


@lru_cache(maxsize=4096)
def _parsed(cell: str) -> list[str] | None:
    """Return the items of a list written as text, or None. A record without labels is one item."""
    if not (match := _LIST.fullmatch(cell)):
        return None
    if is_object(cell):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                if (labels := chosen_labels(parse(cell.strip()))) is not None:
                    return labels
        return [cell]
    with suppress(ValueError, RecursionError):
        items = json.loads(cell, parse_int=str, parse_float=str)
        if isinstance(items, list):
            items = [item for item in items if item is not None]
            return [item if isinstance(item, str) else json.dumps(item) for item in items]
    inside = "".join(filter(None, match.groups()))
    if re.fullmatch(r"[\d\s.]*", inside):  # [0 1 1], as NumPy prints
        return inside.split()
    if re.fullmatch(r"[^'\"]*\]\s*\[[^'\"]*", inside):  # [Bug] [UI]
        return re.split(r"\]\s*\[", inside)
    # An item is in single quotes, in double ones or in none, so one of its three groups is filled.
    return [re.sub(r"\\(.)", r"\1", "".join(groups)) for groups in _ITEM.findall(inside)]
