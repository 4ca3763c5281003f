"""What `search` writes for each hit: for a person, as a flat row or as a JSON record."""

import re
from collections.abc import Sequence
from dataclasses import fields
from itertools import pairwise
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
_SHOWN_CHARACTERS, _BEFORE_FIRST_MARK, _WORDS_NAMED = 200, 40, 3
_LEAST_SHOWN = 0.005
_SPACES = re.compile(r"\s+")
_BOLD, _STARS = ("\x1b[1m", "\x1b[0m"), ("**", "**")


class Answer(NamedTuple):
    query_id: str
    query: str
    hits: list[Hit]


def in_words(matches: Sequence[Match]) -> str:
    """Return what adds up to a score. Parts that round to 0 are named only if all do."""
    return _parts(matches, _LEAST_SHOWN) or _parts(matches, 0)


def _parts(matches: Sequence[Match], least: float) -> str:
    parts = [
        f"{word if asked == word else f'{asked}>{word}'} +{score:.2f}"
        for asked, word, score in matches
        if asked is not None and word is not None and score >= least
    ]
    meaning = [(asked, score) for asked, word, score in matches if asked and word is None]
    feedback = [(word, score) for asked, word, score in matches if asked is None]
    for name, group in ("meaning", meaning), ("like the best hits", feedback):
        if group and abs(total := sum(score for _, score in group)) >= least:
            words = [word for word, _ in group if word]
            named = " ".join(words[:_WORDS_NAMED]) + " ..." * (len(words) > _WORDS_NAMED)
            parts.append(f"{name} {total:+.2f}" + f" ({named})" * bool(words))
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
    passage, size = hit.passage, _SHOWN_CHARACTERS

    def marks_from(start: int) -> list[Span]:
        return [mark for mark in hit.marks if start <= mark[0] and mark[1] <= start + size]

    # The title has a line of its own.
    first = len(hit.title) if passage.startswith(f"{hit.title}\n") else 0
    last = max(first, len(passage) - size)
    starts = [first, *(min(max(first, at - _BEFORE_FIRST_MARK), last) for at, _ in hit.marks)]
    start = max(starts, key=lambda at: len({passage[a:b].lower() for a, b in marks_from(at)}))
    marks, end = marks_from(start), start + size
    before, after = (marks[0][0], marks[-1][1]) if marks else (start, start)
    # Cut at spaces, where there are any.
    if start > first:
        start = passage.find(" ", start, before) + 1 or start
    if end < len(passage):
        end = passage.rfind(" ", after, end) + 1 or end
    cuts = [start, *(at for mark in marks for at in mark), end]
    pieces = [printable(_SPACES.sub(" ", passage[a:b])) for a, b in pairwise(cuts)]
    pieces[1::2] = [word.join(marking) for word in pieces[1::2]]
    return "... " * (start > first) + "".join(pieces).strip() + " ..." * (end < len(passage))


def _shortened(text: str) -> str:
    plain = " ".join(text.split())
    return printable(plain[:_SHOWN_CHARACTERS]) + " ..." * (len(plain) > _SHOWN_CHARACTERS)


def columns(index: SearchIndex) -> Columns:
    """Return the columns of a flat row. A document's column yields its name to one of ours."""
    columns = dict(_COLUMNS)
    for name in index.columns:
        while name in columns:
            name = f"document_{name}"
        columns[name] = str
    return list(columns.items())


def as_rows(answer: Answer) -> list[Row]:
    asked = answer.query_id, answer.query
    return [
        [*asked, h.rank, h.id, h.score, in_words(h.matches), h.text, *h.columns.values()]
        for h in answer.hits
    ]


def as_records(answer: Answer) -> list[Record]:
    """Return a record for each hit. `hits` tells a reader how many belong to the query."""
    return [
        {"query_id": answer.query_id, "query": answer.query, **vars(hit), "hits": len(answer.hits)}
        | {"score": round(hit.score, 6)}
        | {"matches": [m._asdict() | {"score": round(m.score, 6)} for m in hit.matches]}
        for hit in answer.hits
    ]


def as_reply(answer: Answer) -> list[Record]:
    """Return the records, or one that says that there is no hit, as a reader may be waiting."""
    no_hit = dict.fromkeys(field.name for field in fields(Hit))
    return as_records(answer) or [
        {"query_id": answer.query_id, "query": answer.query, **no_hit, "hits": 0}
    ]
