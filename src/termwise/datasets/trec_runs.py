"""Rankings as trec_eval reads them."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from termwise.core.errors import InputError
from termwise.core.files import PathLike

_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]")


def run_id(id: str) -> str:
    """Return the id with spaces, which part a run's fields, and control codes as in a URL."""
    return _SPACE.sub(lambda space: quote(space[0]), id) or "-"


def check_distinct(path: PathLike, ids: Sequence[str]) -> None:
    """Refuse a file whose rows would merge in a run."""
    for id, count in Counter(map(run_id, ids)).most_common(1):
        if count > 1:
            raise InputError(f"{path}: {count:,} rows have the id {id!r:.40}; give each its own")


def run_lines(queries: Sequence[str], documents: Any, scores: Any, indices: Any, name: str) -> str:
    """`queries` and `documents` hold ids. Each query has a row of `scores` and of `indices`."""
    lines, name = [], run_id(name)
    for query, values, rows in zip(map(run_id, queries), scores, indices, strict=True):
        ids = [run_id(documents[row]) for row in rows[rows >= 0].tolist()]
        if len(set(ids)) < len(ids):
            raise InputError(f"query {query}: two hits have one id, which no TREC run can hold")
        hits = zip(ids, values[rows >= 0].tolist(), strict=True)
        lines += [
            f"{query} Q0 {id} {rank} {score:.9g} {name}\n"
            for rank, (id, score) in enumerate(hits, 1)
        ]
    return "".join(lines)
