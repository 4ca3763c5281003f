"""One query's scores, taken apart into what each of its terms gave. It mirrors ranking.py."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from termwise.algorithms.search import ranking
from termwise.algorithms.search.ranking import Rows, Tables, best_documents, best_match_score


class ScorePart(NamedTuple):
    """What a term of the query and a term of a document add to a score.

    Feedback has no query term, and the cosine with a row's vector has no document term.
    """

    query_term: int | None
    term: int | None
    score: float


@dataclass(frozen=True, eq=False)
class ScoreParts:
    """Takes apart the scores of one query, which was searched among the `allowed` documents."""

    tables: Tables
    query: Rows
    allowed: np.ndarray | None = None

    def of(self, document: int) -> tuple[list[ScorePart], int | None]:
        """Return the parts of a document's score, and the number of its best passage if ranked."""
        parts = self._of_rows(document, document + 1)[0]
        best = None
        # The passages are the rows that follow those of the documents.
        bounds = np.array([document, document + 1], np.int32)
        first, last = (self.tables.documents + self.tables.owners.searchsorted(bounds)).tolist()
        if first < last:
            by_passage = self._of_rows(first, last)
            totals = [sum(part.score for part in passage) for passage in by_passage]
            best = int(np.argmax(totals))
            parts = _scaled(parts, 1 - self.tables.passage_share)
            if totals[best] > 0:
                parts += _scaled(by_passage[best], self.tables.passage_share)
        return [*parts, *self._from_feedback(document)], best

    def _of_rows(self, first: int, last: int) -> list[list[ScorePart]]:
        """Return the parts before feedback of each row in `range(first, last)`."""
        parts: list[list[ScorePart]] = [[] for _ in range(first, last)]
        for term, weight in _entries(self.query, 0):
            pairs: dict[int, list[ScorePart]] = {}
            for similar, factor in _entries(self.tables.matches, term):
                rows, values = self.tables.postings.row(similar)
                for at in range(*rows.searchsorted(np.array([first, last], np.int32))):
                    score = weight * factor * float(values[at])
                    pairs.setdefault(rows[at], []).append(ScorePart(term, similar, score))
            for row, matches in pairs.items():
                best = [max(matches, key=lambda part: part.score)]
                parts[row - first] += best if self.tables.takes_best else matches
        if self.tables.meaning:
            terms, vectors = self._weighted_vectors
            products = self.tables.row_vectors.rows(np.arange(first, last)) @ vectors.T
            for row_parts, scores in zip(parts, products.tolist(), strict=True):
                row_parts += map(ScorePart, terms, [None] * len(terms), scores)
        return parts

    @cached_property
    def _weighted_vectors(self) -> tuple[list[int], np.ndarray]:
        """The query's terms that have a vector, and these as they multiply a row's."""
        terms, weights = self.query.row(0)
        has_vector = terms < len(self.tables.word_vectors.scales)
        vectors = self.tables.word_vectors.rows(terms[has_vector]) * weights[has_vector, None]
        weight = self.tables.meaning * best_match_score(self.tables, self.query)
        length = max(float(np.linalg.norm(vectors.sum(axis=0))), 1e-15)
        return terms[has_vector].tolist(), vectors * (weight / length)

    def _from_feedback(self, document: int) -> list[ScorePart]:
        """Return what feedback from the best hits adds to a document's score."""
        if not self.tables.feedback or document not in self._first_hits[1]:
            return []
        entries = _entries(self.tables.units, document)
        centre = self._centre
        parts = [
            ScorePart(None, term, centre[term] * value) for term, value in entries if term in centre
        ]
        if self.tables.meaning:
            sources, shares = self._sources
            vectors = self.tables.row_vectors.rows(np.append(sources, document))
            parts.append(ScorePart(None, None, max(float(shares @ vectors[:-1] @ vectors[-1]), 0)))
        return parts

    @cached_property
    def _first_hits(self) -> tuple[np.ndarray, np.ndarray]:
        """The scores before feedback, and the documents, of the hits that get it."""
        first_step = self.tables._replace(feedback=0)
        scores, hits = best_documents(first_step, self.query, ranking.RERANKED, self.allowed)
        return scores[hits >= 0], hits[hits >= 0]

    @cached_property
    def _sources(self) -> tuple[np.ndarray, np.ndarray]:
        """The hits that give feedback, and their weights."""
        scores, hits = self._first_hits
        scores, hits = scores[: ranking.SOURCES], hits[: ranking.SOURCES]
        shares = np.exp((scores / scores[0] - 1) / ranking.TEMPERATURE)
        return hits, shares * (self.tables.feedback * scores[0] / shares.sum())

    @cached_property
    def _centre(self) -> dict[int, float]:
        """What the sources add for each term."""
        centre: dict[int, float] = {}
        hits, shares = self._sources
        for hit, share in zip(hits.tolist(), shares.tolist(), strict=True):
            for term, value in _entries(self.tables.units, hit):
                centre[term] = centre.get(term, 0) + share * value
        return centre


def _entries(matrix: Rows, row: int) -> Iterator[tuple[int, float]]:
    """Return the column and the value of each entry in one row."""
    columns, values = matrix.row(row)
    return zip(columns.tolist(), values.tolist(), strict=True)


def _scaled(parts: list[ScorePart], factor: float) -> list[ScorePart]:
    """Return the parts with their scores multiplied, or none if the factor is 0."""
    return [part._replace(score=part.score * factor) for part in parts if factor]
