"""`termwise search`."""

import sys
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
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
from termwise.text.queries import parse_query

_HITS_PER_BATCH = 20_000
_WORDS_NAMED = 20


class _Batch(NamedTuple):
    ids: Sequence[str]
    queries: Sequence[str]
    has_ids: bool = False  # they came with the queries, and are not just their numbers


@dataclass
class _Searcher:
    """It searches as the flags say, and remembers what found nothing until it reports that."""

    index: SearchIndex
    given: Namespace
    allowed: np.ndarray | None
    unreported: dict[str, None] = field(default_factory=dict)  # the queries' distinct words
    lost: int = 0

    def answers(self, batch: _Batch) -> list[hits.Answer]:
        options = self.given.top, self.allowed, self.given.plain
        pairs = zip(batch.ids, batch.queries, strict=True)
        answers = [hits.Answer(id, text, self.index._hits(text, *options)) for id, text in pairs]
        self._note(batch, sum(not answer.hits for answer in answers))
        return answers

    def run(self, batch: _Batch) -> str:
        """Return the lines of a TREC run. A query does not find the document that it is."""
        index, k = self.index, self.given.top
        scores, indices = index._search(batch.queries, k + 1, self.allowed, self.given.plain)
        is_self = _self_hits(index, batch, indices) if batch.has_ids else indices < 0
        scores, indices = without_hits(scores, indices, is_self, k)
        self._note(batch, int((indices[:, 0] < 0).sum()))
        return run_lines(batch.ids, index.ids, scores, indices, index.method)

    def _note(self, batch: _Batch, lost: int) -> None:
        for query in batch.queries:
            self.unreported |= dict.fromkeys(
                (query if self.given.plain else parse_query(query).text).split()
            )
        self.lost += lost
        if not self.given.data:
            self.report()

    def report(self) -> None:
        if not (words := " ".join(self.unreported)) and not self.lost:
            return
        if typos := [f"{word} for {typo}" for typo, word in self.index.typos(words).items()]:
            tell(f"searched {_some(typos)}")
        if unknown := self.index.unknown_words(words):
            tell(f"no text holds these, or a word known to be like them: {_some(unknown)}")
        if self.lost:
            which = f"{self.lost:,} of the queries" if self.given.data else "the query"
            tell(f"no text matches {which}{' and --where' * bool(self.given.where)}")
        self.unreported, self.lost = {}, 0


def execute(given: Namespace) -> int:
    if given.query and given.data:
        raise InputError("give a QUERY or --queries, not both")
    if given.jsonl and given.trec:
        raise InputError("--trec writes no JSON Lines")
    stated = "jsonl" if given.jsonl else "trec" if given.trec else None
    queries = None if given.query else STANDARD_INPUT if given.data in (None, "-") else given.data
    output = Output.checked(given.out, hits.HITS, (given.index, queries), stated)
    index = load_index(given.index)
    searcher = _Searcher(index, given, index._allowed(_where(given.where)))
    batches = _batches(given, is_run=output.format == "trec")
    # Whoever sends a line at a time waits for a reply to each.
    is_reply = not (given.query or given.data or given.out)
    if output.format == "trec":
        with output.opened() as out:
            for batch in batches:
                flush(out, searcher.run(batch))
    elif stated or given.data or given.out:
        as_records = hits.as_reply if is_reply else hits.as_records
        layout = as_records if output.takes_records else hits.as_rows
        with output.table(hits.columns(index)) as write:
            for answers in map(searcher.answers, batches):
                write([row for answer in answers for row in layout(answer)])
    else:
        with output.opened() as out:
            for answers in map(searcher.answers, batches):
                flush(out, "".join(hits.as_text(a, output.is_terminal, is_reply) for a in answers))
    searcher.report()
    return 0


def _where(conditions: Sequence[str]) -> dict[str, list[str]]:
    values_of = defaultdict(list)
    for condition in conditions:
        column, sign, value = condition.partition("=")
        if not sign:
            raise InputError(f"--where: write COL=VALUE, not {condition!r:.40}")
        values_of[column].append(value)
    return values_of


def _batches(given: Namespace, is_run: bool) -> Iterator[_Batch]:
    if given.query:
        yield _Batch(["1"], [" ".join(map(str.strip, given.query))])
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
            yield _Batch(queries.ids[batch], queries.texts[batch], not queries.is_numbered)
    else:
        for number, line in enumerate(_input_lines(), 1):
            yield _Batch([str(number)], [line.strip()])


def _input_lines() -> Iterator[str]:
    if sys.stdin is None:
        raise InputError("standard input is closed; give a QUERY or --queries")
    options = ReadOptions(format="lines")
    if sys.stdin.isatty():
        tell("type one query a line, and end with Ctrl-D")
        options = ReadOptions(format="lines", encoding=sys.stdin.encoding)
    for batch in TextReader(options, tell).from_stream(cast(BufferedReader, sys.stdin.buffer)):
        yield from batch


def _self_hits(index: SearchIndex, batch: _Batch, indices: np.ndarray) -> np.ndarray:
    """Return for each of the hits whether it has its query's id and text."""
    is_self = np.zeros(indices.shape, bool)
    rows_of = defaultdict(list)
    for row in np.unique(indices).tolist():
        rows_of[index.ids[row]].append(row)
    for at, (id, query) in enumerate(zip(batch.ids, batch.queries, strict=True)):
        for row in rows_of[id]:
            if is_same_text(query, index.texts[row]):
                is_self[at] |= indices[at] == row
    return is_self


def _some(words: Sequence[str]) -> str:
    more = f" and {len(words) - _WORDS_NAMED:,} more" * (len(words) > _WORDS_NAMED)
    return ", ".join(words[:_WORDS_NAMED]) + more
