"""A hit as people read it: which words gave its score, and where they stand in its best passage."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from termwise.models.inverted import InvertedIndex
from termwise.models.query_terms import Asked
from termwise.models.score_parts import ScorePart, ScoreParts
from termwise.text.folding import without_markup
from termwise.text.passages import passages
from termwise.text.spellings import PlacedForm, written_words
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


class HitEvidence(NamedTuple):
    """The fields of a `Hit` that say why it was found."""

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
        """Return, for each form of each word of the query, that word and what the form asks for."""
        stems = self.index.stems
        if stems.has_forms:
            reader, text = self.index.query_terms, self.query
            text = text.upper() if reader.has_only_common_words(text) else reader.prepared(text)
            words = written_words(text, stems.ignored, all_forms=True)
            asked = reader.look_up([word.form for word in words])
        else:
            words = written_words(self.query, stems.ignored, all_forms=False)
            terms = stems.ids([word.form.word for word in words]).tolist()
            asked = [Asked(term, 1) for term in terms]
        return [(word.folded, entry) for word, entry in zip(words, asked, strict=True)]

    def unknown(self) -> list[str]:
        """Return the words that no document holds, and that are like no document's word."""
        searched = (word for word, entry in self.asked if entry.weight and entry.term != IGNORED)
        known = {
            word
            for word, entry in self.asked
            if entry.term >= 0 and self.index.can_match(entry.term)
        }
        return [word for word in dict.fromkeys(searched) if word not in known]

    def typos(self) -> dict[str, str]:
        """Return the words that are taken for typos, each with the word that is searched."""
        meant = {
            word: entry.term for word, entry in self.asked if entry.is_typo and entry.term >= 0
        }
        return {word: self.index.stems.first_words[term] for word, term in meant.items()}

    def evidence(self, scores: ScoreParts, document: int, text: str) -> HitEvidence:
        """Return why a document with this text has its score."""
        parts, best = scores.of(document)
        gain_of: dict[int | None, float] = defaultdict(float)
        for part in parts:
            if part.query_term is not None:  # What feedback added marks no word.
                gain_of[part.term] += part.score
        pieces = [without_markup(piece).strip() for piece in passages(text)]
        # A long text repeats most of its words, so each is read just once.
        distinct = dict.fromkeys(word for piece in pieces for word in piece.split())
        anywhere = self._terms(" ".join(distinct)) if len(pieces) > 1 else {}
        if best is None or best >= len(pieces):
            gains = [(words, gain_of[term]) for term, words in anywhere.items() if gain_of[term]]
            best = _richest(pieces, gains)
        places = self._terms(pieces[best])
        marks = {word.span for term, words in places.items() if gain_of[term] for word in words}
        return HitEvidence(
            self._matches(parts, anywhere | places), pieces[best], _merged(sorted(marks))
        )

    def _terms(self, text: str) -> dict[int, list[PlacedForm]]:
        """Return the words of a text by their terms."""
        stems = self.index.stems
        words = written_words(text, stems.ignored, stems.has_forms)
        terms = stems.ids([word.form.word for word in words]).tolist()
        places: dict[int, list[PlacedForm]] = {}
        for word, term in zip(words, terms, strict=True):
            places.setdefault(term, []).append(word)
        return places

    def _matches(
        self, parts: Sequence[ScorePart], places: Mapping[int, list[PlacedForm]]
    ) -> list[Match]:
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


def _richest(pieces: Sequence[str], gains: Sequence[tuple[list[PlacedForm], float]]) -> int:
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
