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
    """This searches as the flags say, and remembers what found nothing until it reports that."""

    index: SearchIndex
    args: Namespace
    allowed: np.ndarray | None  # for each document, whether it suits --where
    unreported_words: dict[str, None] = field(default_factory=dict)  # an ordered set
    unmatched_queries: int = 0

    def answers(self, batch: _Batch) -> list[hits.Answer]:
        """Return each query with its explained hits."""
        answers = []
        for query_id, query in zip(batch.ids, batch.queries, strict=True):
            query_hits = self.index._hits(query, self.args.top, self.allowed, self.args.plain)
            answers.append(hits.Answer(query_id, query, query_hits))
        self._note(batch, sum(not answer.hits for answer in answers))
        return answers

    def trec_lines(self, batch: _Batch) -> str:
        """Return the lines of a TREC run. A query does not find the document that it is."""
        index = self.index
        k = self.args.top
        scores, indices = index._search(batch.queries, k + 1, self.allowed, self.args.plain)
        is_self = _self_hits(index, batch, indices) if batch.has_ids else indices < 0
        scores, indices = without_hits(scores, indices, is_self, k)
        self._note(batch, int((indices[:, 0] < 0).sum()))
        return run_lines(batch.ids, index.ids, scores, indices, index.method)

    def _note(self, batch: _Batch, unmatched: int) -> None:
        """Remember the queries' words. Only a file of queries waits until its end to report."""
        for query in batch.queries:
            searched = query if self.args.plain else parse_query(query).text
            self.unreported_words |= dict.fromkeys(searched.split())
        self.unmatched_queries += unmatched
        if not self.args.data:
            self.report()

    def report(self) -> None:
        """Tell of the typos, unknown words and queries without a hit since the last report."""
        words = " ".join(self.unreported_words)
        if not words and not self.unmatched_queries:
            return
        if typos := [f"{word} for {typo}" for typo, word in self.index.typos(words).items()]:
            tell(f"searched {_first_few(typos)}")
        if unknown := self.index.unknown_words(words):
            tell(f"no text holds these, or a word known to be like them: {_first_few(unknown)}")
        if self.unmatched_queries:
            which = f"{self.unmatched_queries:,} of the queries" if self.args.data else "the query"
            condition = " and --where" if self.args.where else ""
            tell(f"no text matches {which}{condition}")
        self.unreported_words = {}
        self.unmatched_queries = 0


def execute(args: Namespace) -> int:
    """Write the hits for each query, and return the exit status."""
    if args.query and args.data:
        raise InputError("give a QUERY or --queries, not both")
    if args.jsonl and args.trec:
        raise InputError("--trec writes no JSON Lines")
    stated = None
    if args.jsonl or args.trec:
        stated = "jsonl" if args.jsonl else "trec"
    queries = None
    if not args.query:
        queries = STANDARD_INPUT if args.data in (None, "-") else args.data
    output = Output.checked(args.out, hits.HITS, (args.index, queries), stated)
    index = load_index(args.index)
    searcher = _Searcher(index, args, index._allowed(_where(args.where)))
    batches = _batches(args, is_run=output.format == "trec")
    # Whoever sends a line at a time waits for a reply to each.
    is_reply = not (args.query or args.data or args.out)
    if output.format == "trec":
        with output.opened() as out:
            for batch in batches:
                flush(out, searcher.trec_lines(batch))
    elif stated or args.data or args.out:
        as_records = hits.as_reply if is_reply else hits.as_records
        layout = as_records if output.takes_records else hits.as_rows
        with output.table(hits.columns(index)) as write:
            for answers in map(searcher.answers, batches):
                write([row for answer in answers for row in layout(answer)])
    else:
        with output.opened() as out:
            for answers in map(searcher.answers, batches):
                texts = (hits.as_text(answer, output.is_terminal, is_reply) for answer in answers)
                flush(out, "".join(texts))
    searcher.report()
    return 0


def _where(conditions: Sequence[str]) -> dict[str, list[str]]:
    """Return the values that `--where` allows, by column."""
    values_of = defaultdict(list)
    for condition in conditions:
        column, sign, value = condition.partition("=")
        if not sign:
            raise InputError(f"--where: write COL=VALUE, not {condition!r:.40}")
        values_of[column].append(value)
    return values_of


def _batches(args: Namespace, is_run: bool) -> Iterator[_Batch]:
    """Yield the queries: of the command line, of a whole file, or of each line as it arrives."""
    if args.query:
        yield _Batch(["1"], [" ".join(map(str.strip, args.query))])
    elif args.data or args.id or is_run or read_options(args) != ReadOptions():
        from termwise.datasets.user_files.searchable import read_searchable

        path = Path(args.data or "-")
        queries = read_searchable(path, read_options(args), args.id, tell, queries=True)
        if is_run:
            name = args.data or "standard input"
            if "" in queries.ids:
                raise InputError(f"{name}: query {queries.ids.index('') + 1} has no id for --trec")
            check_distinct(name, queries.ids)
        size = max(1, _HITS_PER_BATCH // args.top)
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
    for number, (query_id, query) in enumerate(zip(batch.ids, batch.queries, strict=True)):
        for row in rows_of[query_id]:
            if is_same_text(query, index.texts[row]):
                is_self[number] |= indices[number] == row
    return is_self


def _first_few(words: Sequence[str]) -> str:
    listed = ", ".join(words[:_WORDS_NAMED])
    more = len(words) - _WORDS_NAMED
    return f"{listed} and {more:,} more" if more > 0 else listed
