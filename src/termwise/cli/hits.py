"""What `search` writes for each hit: for a person, as a flat row or as a JSON record."""

import re
from collections.abc import Sequence
from dataclasses import fields
from itertools import chain, pairwise
from typing import NamedTuple

from termwise.cli.formats import TABLES, Content
from termwise.cli.tables import Columns, Record, Row
from termwise.core.printable import printable
from termwise.methods.search_index import SearchIndex
from termwise.models.hits import Hit, Match, Span

_COLUMNS = {
    "query_id": str,
    "query": str,
    "rank": int,
    "id": str,
    "score": float,
    "matches": str,
    "text": str,
}
_TREC_LINE = r"\S+ Q0 \S+ \d+ \S+ \S+\n"
HITS = Content("table of hits", (*TABLES, "trec"), _COLUMNS, _TREC_LINE, further="(?s).*")
_SHOWN_CHARACTERS = 200
_BEFORE_FIRST_MARK = 40
_WORDS_NAMED = 3
# A smaller part of a score would be shown as 0.00.
_LEAST_SHOWN = 0.005
_SPACES = re.compile(r"\s+")
# What stands before and after a matching word, on a terminal and elsewhere.
_BOLD = ("\x1b[1m", "\x1b[0m")
_STARS = ("**", "**")


class Answer(NamedTuple):
    """An answer is a query with its hits."""

    query_id: str
    query: str
    hits: list[Hit]


def in_words(matches: Sequence[Match]) -> str:
    """Return what adds up to a score. Parts that round to 0 are named only if all do."""
    return _parts(matches, _LEAST_SHOWN) or _parts(matches, 0)


def _parts(matches: Sequence[Match], least: float) -> str:
    """Return the parts of a score that reach `least`: single words, the meaning, then feedback."""
    parts = []
    meaning: list[tuple[str | None, float]] = []
    feedback: list[tuple[str | None, float]] = []
    for query_word, document_word, score in matches:
        if query_word is None:
            feedback.append((document_word, score))
        elif document_word is None:
            meaning.append((query_word, score))
        elif score >= least:
            pair = query_word if query_word == document_word else f"{query_word}>{document_word}"
            parts.append(f"{pair} +{score:.2f}")
    for name, group in ("meaning", meaning), ("like the best hits", feedback):
        total = sum(score for _, score in group)
        if not group or abs(total) < least:
            continue
        words = [word for word, _ in group if word]
        if len(words) > _WORDS_NAMED:
            words[_WORDS_NAMED:] = ["..."]
        named = f" ({' '.join(words)})" if words else ""
        parts.append(f"{name} {total:+.2f}{named}")
    return ", ".join(parts)


def as_text(answer: Answer, is_terminal: bool, is_reply: bool) -> str:
    """Return the hits for a person. A reply to one of many queries ends with an empty line."""
    lines = []
    for hit in answer.hits:
        further = {name: cell for name, cell in hit.columns.items() if cell not in ("", hit.title)}
        cells = "; ".join(f"{name}: {cell}" for name, cell in further.items())
        lines.append(f"{hit.rank}. id {_shortened(hit.id)}, score {hit.score:.2f}")
        excerpt = _excerpt(hit, _BOLD if is_terminal else _STARS)
        shown = _shortened(hit.title), excerpt, _shortened(cells)
        lines += [f"   {line}" for line in shown if line]
        lines.append(f"   = {printable(in_words(hit.matches))}")
    if is_reply:
        lines = [*(lines or ["no hits"]), ""]
    return "".join(f"{line}\n" for line in lines)


def _excerpt(hit: Hit, marking: tuple[str, str]) -> str:
    """Return the stretch of the passage with the most different matches, which are marked."""
    passage = hit.passage

    def marks_from(start: int) -> list[Span]:
        end = start + _SHOWN_CHARACTERS
        return [(left, right) for left, right in hit.marks if start <= left and right <= end]

    def different_matches(start: int) -> int:
        return len({passage[left:right].lower() for left, right in marks_from(start)})

    # The title has a line of its own.
    earliest = len(hit.title) if passage.startswith(f"{hit.title}\n") else 0
    latest = max(earliest, len(passage) - _SHOWN_CHARACTERS)
    before_marks = (min(max(earliest, left - _BEFORE_FIRST_MARK), latest) for left, _ in hit.marks)
    start = max([earliest, *before_marks], key=different_matches)
    end = start + _SHOWN_CHARACTERS
    marks = marks_from(start)
    marks_start = marks[0][0] if marks else start
    marks_end = marks[-1][1] if marks else start
    # Cut at spaces, where there are any.
    if start > earliest:
        start = passage.find(" ", start, marks_start) + 1 or start
    if end < len(passage):
        end = passage.rfind(" ", marks_end, end) + 1 or end
    cuts = [start, *chain.from_iterable(marks), end]
    pieces = [printable(_SPACES.sub(" ", passage[left:right])) for left, right in pairwise(cuts)]
    # Every second piece is a matching word.
    opening, closing = marking
    pieces[1::2] = [f"{opening}{word}{closing}" for word in pieces[1::2]]
    excerpt = "".join(pieces).strip()
    if start > earliest:
        excerpt = f"... {excerpt}"
    return f"{excerpt} ..." if end < len(passage) else excerpt


def _shortened(text: str) -> str:
    """Return the start of a text, on one line."""
    line = " ".join(text.split())
    start = printable(line[:_SHOWN_CHARACTERS])
    return f"{start} ..." if len(line) > _SHOWN_CHARACTERS else start


def columns(index: SearchIndex) -> Columns:
    """Return the columns of a flat row. A document's column is renamed if its name is taken."""
    columns = dict(_COLUMNS)
    for name in index.columns:
        while name in columns:
            name = f"document_{name}"
        columns[name] = str
    return list(columns.items())


def as_rows(answer: Answer) -> list[Row]:
    """Return a flat row for each hit, with the cells that `columns` names."""
    rows: list[Row] = []
    for hit in answer.hits:
        cells = hit.rank, hit.id, hit.score, in_words(hit.matches), hit.text
        rows.append([answer.query_id, answer.query, *cells, *hit.columns.values()])
    return rows


def as_records(answer: Answer) -> list[Record]:
    """Return a record for each hit. `hits` tells a reader how many belong to the query."""
    return [
        {"query_id": answer.query_id, "query": answer.query, **vars(hit), "hits": len(answer.hits)}
        | {"score": round(hit.score, 6)}
        | {"matches": [match._asdict() | {"score": round(match.score, 6)} for match in hit.matches]}
        for hit in answer.hits
    ]


def as_reply(answer: Answer) -> list[Record]:
    """Return the records, or one that says that there is no hit, as a reader may be waiting."""
    no_hit = dict.fromkeys(field.name for field in fields(Hit))
    return as_records(answer) or [
        {"query_id": answer.query_id, "query": answer.query, **no_hit, "hits": 0}
    ]
