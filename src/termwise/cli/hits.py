"""What `search` writes for each hit: for a person, as CSV or as JSON Lines."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from termwise.cli.answers import csv_text
from termwise.cli.terminal import printable
from termwise.methods.search_index import Match, SearchIndex

_OWN_COLUMNS = ("query_id", "query", "rank", "id", "score", "matches", "text")
_SHOWN_CHARACTERS, _FEEDBACK_WORDS = 200, 3


@dataclass(frozen=True, eq=False)
class Hit:
    rank: int
    id: str
    score: float
    matches: list[Match]
    text: str
    columns: dict[str, str]


Found = tuple[str, str, list[Hit]]  # a query's id and text, and its hits


def found(index: SearchIndex, id: str, query: str, scores: Any, indices: np.ndarray) -> Found:
    rows, hits = indices[indices >= 0].tolist(), []
    for at, (row, matches) in enumerate(zip(rows, index._explain(query, rows), strict=True)):
        columns = {name: own[row] for name, own in index.columns.items()}
        hits.append(
            Hit(at + 1, index.ids[row], float(scores[at]), matches, index.texts[row], columns)
        )
    return id, query, hits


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


def as_text(found: Found) -> str:
    lines = []
    for hit in found[2]:
        cells = "; ".join(f"{name}: {cell}" for name, cell in hit.columns.items() if cell)
        lines.append(f"{hit.rank}. id {_shortened(hit.id)}, score {hit.score:.2f}")
        lines += [f"   {_shortened(text)}" for text in (hit.text, cells) if text]
        lines.append(f"   = {in_words(hit.matches)}")
    return printable("".join(f"{line}\n" for line in lines))


def _shortened(text: str) -> str:
    plain = " ".join(text.split())
    return plain[:_SHOWN_CHARACTERS] + " ..." * (len(plain) > _SHOWN_CHARACTERS)


def csv_header(index: SearchIndex) -> str:
    kept = (f"document_{name}" if name in _OWN_COLUMNS else name for name in index.columns)
    return csv_text([[*_OWN_COLUMNS, *kept]])


def as_csv(found: Found) -> str:
    id, query, hits = found
    return csv_text(
        [
            [
                id,
                query,
                str(h.rank),
                h.id,
                f"{h.score:.4f}",
                in_words(h.matches),
                h.text,
                *h.columns.values(),
            ]
            for h in hits
        ]
    )


def as_jsonl(found: Found) -> str:
    id, query, hits = found
    records = (
        {"query_id": id, "query": query, **vars(hit), "score": round(hit.score, 6)}
        | {"matches": [own._asdict() | {"score": round(own.score, 6)} for own in hit.matches]}
        for hit in hits
    )
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
