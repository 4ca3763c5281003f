"""What `search` writes for each hit: for a person, as a flat row or as a JSON record."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from termwise.cli.formats import TABLES, Content
from termwise.cli.tables import Columns, Record, Row
from termwise.core.printable import printable
from termwise.methods.search_index import Match, SearchIndex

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
_SHOWN_CHARACTERS, _FEEDBACK_WORDS = 200, 3


@dataclass(frozen=True, eq=False)
class Hit:
    rank: int
    id: str
    score: float
    matches: list[Match]
    text: str
    columns: dict[str, str]


class Answer(NamedTuple):
    query_id: str
    query: str
    hits: list[Hit]


def answer(
    index: SearchIndex, query_id: str, query: str, scores: np.ndarray, indices: np.ndarray
) -> Answer:
    """Return one query's hits, each with its text, columns and matches."""
    rows, hits = indices[indices >= 0].tolist(), []
    for at, (row, matches) in enumerate(zip(rows, index._explain(query, rows), strict=True)):
        cells = {name: column[row] for name, column in index.columns.items()}
        hits.append(
            Hit(at + 1, index.ids[row], float(scores[at]), matches, index.texts[row], cells)
        )
    return Answer(query_id, query, hits)


def in_words(matches: Sequence[Match]) -> str:
    parts = [
        f"{word if asked == word else f'{asked}>{word}'} +{score:.2f}"
        for asked, word, score in matches
        if asked is not None and score >= 0.005
    ]
    if feedback := [match for match in matches if match.query_word is None]:
        words = " ".join(match.document_word for match in feedback[:_FEEDBACK_WORDS])
        more = " ..." * (len(feedback) > _FEEDBACK_WORDS)
        parts.append(f"like the best hits +{sum(m.score for m in feedback):.2f} ({words}{more})")
    return ", ".join(parts)


def as_text(answer: Answer) -> str:
    lines = []
    for hit in answer.hits:
        cells = "; ".join(f"{name}: {cell}" for name, cell in hit.columns.items() if cell)
        lines.append(f"{hit.rank}. id {_shortened(hit.id)}, score {hit.score:.2f}")
        lines += [f"   {_shortened(text)}" for text in (hit.text, cells) if text]
        lines.append(f"   = {in_words(hit.matches)}")
    return printable("".join(f"{line}\n" for line in lines))


def _shortened(text: str) -> str:
    plain = " ".join(text.split())
    return plain[:_SHOWN_CHARACTERS] + " ..." * (len(plain) > _SHOWN_CHARACTERS)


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
    return [
        {"query_id": answer.query_id, "query": answer.query, **vars(hit)}
        | {"score": round(hit.score, 6)}
        | {"matches": [m._asdict() | {"score": round(m.score, 6)} for m in hit.matches]}
        for hit in answer.hits
    ]
