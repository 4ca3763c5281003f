"""Rankings as trec_eval reads them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING
from urllib.parse import quote

import numpy as np

from termwise.core.errors import InputError
from termwise.core.files import PathLike

if TYPE_CHECKING:
    from _typeshed import SupportsGetItem

_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]")


def run_id(id: str) -> str:
    """Return the id as one field of a run, with spaces and control codes escaped as in a URL."""
    return _SPACE.sub(lambda space: quote(space[0]), id) or "-"


def check_distinct(path: PathLike, ids: Sequence[str]) -> None:
    """Refuse a file in which two rows have the same id, once that is escaped for a run."""
    for id, count in Counter(map(run_id, ids)).most_common(1):
        if count > 1:
            raise InputError(f"{path}: {count:,} rows have the id {id!r:.40}; give each its own")


def run_lines(
    queries: Sequence[str],
    documents: "SupportsGetItem[int, str]",
    scores: Iterable[np.ndarray],
    indices: Iterable[np.ndarray],
    name: str,
) -> str:
    """Return the text of the TREC run `name`, given the ids of the queries and of all documents.

    `scores` and `indices` have a row of hits for each query, best first. An index of -1 is no hit.
    """
    name = run_id(name)
    lines = []
    for query, query_scores, rows in zip(map(run_id, queries), scores, indices, strict=True):
        ids = [run_id(documents[row]) for row in rows[rows >= 0].tolist()]
        if len(set(ids)) < len(ids):
            raise InputError(f"query {query}: two hits have one id, which no TREC run can hold")
        hits = zip(ids, query_scores[rows >= 0].tolist(), strict=True)
        lines += [
            f"{query} Q0 {id} {rank} {score:.9g} {name}\n"
            for rank, (id, score) in enumerate(hits, 1)
        ]
    return "".join(lines)
