"""`termwise search`."""

import sys
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator, Sequence
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from termwise.cli import hits
from termwise.cli.arguments import read_options
from termwise.cli.output import STANDARD_INPUT, Output
from termwise.cli.tables import flush
from termwise.cli.terminal import tell
from termwise.core.errors import InputError
from termwise.datasets.self_hits import is_same_text, without_hits
from termwise.datasets.trec_runs import check_distinct, run_lines
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.unlabelled import TextReader
from termwise.methods.search_index import SearchIndex, load_index

_HITS_PER_BATCH = 20_000
_WORDS_NAMED = 20


class _Ranking(NamedTuple):
    """A batch of queries, each with a row of `scores` and of documents' `indices`."""

    ids: Sequence[str]
    queries: Sequence[str]
    scores: np.ndarray
    indices: np.ndarray


def execute(given: Namespace) -> int:
    if given.query and given.data:
        raise InputError("give a QUERY or --queries, not both")
    if given.jsonl and given.trec:
        raise InputError("--trec writes no JSON Lines")
    stated = "jsonl" if given.jsonl else "trec" if given.trec else None
    queries = None if given.query else STANDARD_INPUT if given.data in (None, "-") else given.data
    output = Output.checked(given.out, hits.HITS, (given.index, queries), stated)
    index = load_index(given.index)
    rankings = _rankings(given, index, is_run=output.format == "trec")
    if output.format == "trec":
        with output.opened() as out:
            for ids, _, scores, indices in rankings:
                flush(out, run_lines(ids, index.ids, scores, indices, index.method))
    elif stated or given.data or given.out:
        layout = hits.as_records if output.takes_records else hits.as_rows
        with output.table(hits.columns(index)) as write:
            for ranking in rankings:
                write([row for answer in _answers(index, ranking) for row in layout(answer)])
    else:
        with output.opened() as out:
            for ranking in rankings:
                flush(out, "".join(map(hits.as_text, _answers(index, ranking))))
    return 0


def _rankings(given: Namespace, index: SearchIndex, is_run: bool) -> Iterator[_Ranking]:
    """Yield each batch's hits, and report the words and queries that found nothing."""
    unknown, lost = dict[str, None](), 0
    for ids, queries, has_ids in _batches(given, is_run):
        if is_run and has_ids:
            scores, indices = _search_others(index, ids, queries, given.top)
        else:
            scores, indices = index._search(queries, given.top)
        yield _Ranking(ids, queries, scores, indices)
        lost += int((indices[:, 0] < 0).sum())
        unknown |= dict.fromkeys(index.unknown_words("\n".join(queries)))
        if not given.data:
            _report(unknown, lost, True)
            unknown, lost = {}, 0
    _report(unknown, lost, False)


def _answers(index: SearchIndex, ranking: _Ranking) -> Iterator[hits.Answer]:
    return (hits.answer(index, *query) for query in zip(*ranking, strict=True))


def _batches(given: Namespace, is_run: bool) -> Iterator[tuple[Sequence[str], Sequence[str], bool]]:
    """Yield some ids, their queries, and whether the ids came with them."""
    if given.query:
        yield ["1"], [" ".join(given.query)], False
    elif given.data or given.id or is_run or read_options(given) != ReadOptions():
        from termwise.datasets.user_files.searchable import read_searchable

        path = Path(given.data or "-")
        queries = read_searchable(path, read_options(given), given.id, tell, queries=True)
        if is_run:
            name = given.data or "standard input"
            if "" in queries.ids:
                raise InputError(f"{name}: query {queries.ids.index('') + 1} has no id for --trec")
            check_distinct(name, queries.ids)
        size = max(1, _HITS_PER_BATCH // given.top)
        for start in range(0, len(queries.ids), size):
            batch = slice(start, start + size)
            yield queries.ids[batch], queries.texts[batch], not queries.is_numbered
    else:
        for number, line in enumerate(_input_lines(), 1):
            yield [str(number)], [line.strip()], False


def _input_lines() -> Iterator[str]:
    if sys.stdin is None:
        raise InputError("standard input is closed; give a QUERY or --queries")
    options = ReadOptions(format="lines")
    if sys.stdin.isatty():
        tell("type one query a line, and end with Ctrl-D")
        options = ReadOptions(format="lines", encoding=sys.stdin.encoding)
    for batch in TextReader(options, tell).from_stream(cast(BufferedReader, sys.stdin.buffer)):
        yield from batch


def _search_others(
    index: SearchIndex, ids: Sequence[str], queries: Sequence[str], k: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the scores and indices of the best k hits, but for the document that a query is."""
    scores, indices = index._search(queries, k + 1)
    is_self = np.zeros(indices.shape, bool)
    rows_of = defaultdict(list)
    for row in np.unique(indices).tolist():
        rows_of[index.ids[row]].append(row)
    for at, (id, query) in enumerate(zip(ids, queries, strict=True)):
        for row in rows_of[id]:
            if is_same_text(query, index.texts[row]):
                is_self[at] |= indices[at] == row
    return without_hits(scores, indices, is_self, k)


def _report(unknown: dict[str, None], lost: int, is_single: bool) -> None:
    if words := list(unknown):
        more = f" and {len(words) - _WORDS_NAMED:,} more" * (len(words) > _WORDS_NAMED)
        tell(
            "no text holds these, or a word known to be like them: "
            f"{', '.join(words[:_WORDS_NAMED])}{more}"
        )
    if lost:
        why = "" if unknown else "; signs, and common words such as “it”, are not searched"
        tell(f"no text matches {'the query' if is_single else f'{lost:,} of the queries'}{why}")
