"""A hit as people read it: which words gave its score, and where they stand in its best passage."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from termwise.models.inverted import InvertedIndex
from termwise.models.query_terms import Asked
from termwise.models.score_parts import Part, ScoreParts
from termwise.text.folding import without_markup
from termwise.text.passages import passages
from termwise.text.spellings import Written, written_words
from termwise.text.stems import IGNORED

Span = tuple[int, int]


class Match(NamedTuple):
    """A part of a score.

    What feedback from the best hits added has no `query_word`. What a query word gained or lost by
    the meaning of the text, as an encoder read it, has no `document_word`. Feedback from that
    meaning has neither.
    """

    query_word: str | None
    document_word: str | None
    score: float


@dataclass(frozen=True, eq=False)
class Hit:
    """A document that a query found. `row` is its position among the indexed texts, from 0.

    `passage` is the part of `text` that matches best, and `marks` holds the start and the end of
    each matching word in `passage`. The `matches` add up to the `score`.
    """

    rank: int
    id: str
    score: float
    matches: list[Match]
    text: str
    columns: dict[str, str]
    row: int
    title: str
    passage: str
    marks: list[Span]


class Evidence(NamedTuple):
    matches: list[Match]
    passage: str
    marks: list[Span]


@dataclass(frozen=True, eq=False)
class QueryWords:
    """The words of a query, and what the index makes of them."""

    index: InvertedIndex
    query: str

    @cached_property
    def asked(self) -> list[tuple[str, Asked]]:
        """Each form of each word, with that word."""
        reader, stems = self.index.query_terms, self.index.stems
        text = self.query
        if stems.has_forms:
            text = text.upper() if reader.has_only_common_words(text) else reader.prepared(text)
        words = written_words(text, stems.ignored, stems.has_forms)
        if stems.has_forms:
            asked = reader.look_up([word.form for word in words])
        else:
            asked = [Asked(term, 1) for term in stems.ids([w.form.word for w in words]).tolist()]
        return [(word.folded, entry) for word, entry in zip(words, asked, strict=True)]

    def unknown(self) -> list[str]:
        """Return the words that no document holds, and that are like no document's word."""
        searched = (word for word, entry in self.asked if entry.weight and entry.term != IGNORED)
        known = {word for word, e in self.asked if e.term >= 0 and self.index.can_match(e.term)}
        return [word for word in dict.fromkeys(searched) if word not in known]

    def typos(self) -> dict[str, str]:
        """Return the words that are taken for typos, each with the word that is searched."""
        meant = {word: e.term for word, e in self.asked if e.is_typo and e.term >= 0}
        return {word: self.index.stems.first_words[term] for word, term in meant.items()}

    def evidence(self, scores: ScoreParts, document: int, text: str) -> Evidence:
        """Return why a document with this text has its score."""
        parts, best = scores.of(document)
        gain_of: dict[int | None, float] = defaultdict(float)
        for part in parts:
            gain_of[part.term] += part.score * (part.query_term is not None)
        pieces = [without_markup(piece).strip() for piece in passages(text)]
        # A long text repeats most of its words, so each is read just once.
        distinct = dict.fromkeys(word for piece in pieces for word in piece.split())
        anywhere = self._terms(" ".join(distinct)) if len(pieces) > 1 else {}
        if best is None or best >= len(pieces):
            best = _richest(pieces, [(anywhere[t], gain_of[t]) for t in anywhere if gain_of[t]])
        places = self._terms(pieces[best])
        marks = {word.span for term, words in places.items() if gain_of[term] for word in words}
        return Evidence(
            self._matches(parts, anywhere | places), pieces[best], _merged(sorted(marks))
        )

    def _terms(self, text: str) -> dict[int, list[Written]]:
        """Return the words of a text by their terms."""
        stems, places = self.index.stems, dict[int, list[Written]]()
        words = written_words(text, stems.ignored, stems.has_forms)
        for word, term in zip(words, stems.ids([w.form.word for w in words]).tolist(), strict=True):
            places.setdefault(term, []).append(word)
        return places

    def _matches(self, parts: Sequence[Part], places: Mapping[int, list[Written]]) -> list[Match]:
        """Return the parts by their words: the query's first, largest first, and then feedback."""
        typed: dict[int | None, str] = {entry.term: word for word, entry in reversed(self.asked)}
        score_of: dict[tuple[str | None, str | None], float] = defaultdict(float)
        for query_term, term, score in parts:
            word = None
            if term is not None:
                spellings = (written.folded for written in places.get(term, ()))
                word = min(spellings, key=len, default=self.index.stems.terms[term])
            score_of[typed.get(query_term), word] += score
        matches = [Match(*words, score) for words, score in score_of.items()]
        return sorted(matches, key=lambda match: (match.query_word is None, -match.score))


def _richest(pieces: Sequence[str], gains: Sequence[tuple[list[Written], float]]) -> int:
    """Return the number of the passage whose words gain most, where no passage was ranked."""
    totals = [
        sum(gain for words, gain in gains if any(word.folded in piece for word in words))
        for piece in map(str.casefold, pieces)
    ]
    return totals.index(max(totals))


def _merged(spans: Sequence[Span]) -> list[Span]:
    """Join the sorted spans that overlap, as pairs of Chinese characters do."""
    merged: list[Span] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
