"""An inverted index over stems, whose every score is a sum over pairs of words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from termwise.algorithms.search import ranking
from termwise.algorithms.search.ranking import Rows, Tables, best_documents
from termwise.core.lazy import sparse
from termwise.text.corpus import Texts
from termwise.text.stems import Stems

_TABLES = ("postings", "matches", "units")
# No index comes near it, and products of three such numbers stay inside float32.
_LARGEST = 1e9


class Part(NamedTuple):
    """Of a score. A part that feedback added has no query term."""

    query_term: int | None
    term: int
    score: float


@dataclass(frozen=True, eq=False)
class InvertedIndex:
    """A query weighs a term by its count and `idf`; for a cosine, by log counts, to length 1."""

    stems: Stems
    idf: np.ndarray
    tables: Tables
    is_cosine: bool = False

    def __len__(self) -> int:
        return len(self.tables.units.starts) - 1

    def weigh(self, queries: Texts) -> Any:
        X = self.stems.counts(queries)
        X.data = (1 + np.log(X.data) if self.is_cosine else X.data) * self.idf[X.indices]
        if self.is_cosine:
            starts, columns, values = self.tables.matches
            S = sparse.csr_array((values, columns, starts), (len(self.idf),) * 2)
            X.data /= np.sqrt(((X @ S) * X).sum(axis=1)).repeat(np.diff(X.indptr))
        return X

    def search(self, queries: Texts, k: int) -> tuple[np.ndarray, np.ndarray]:
        X = self.weigh(queries)
        return best_documents(self.tables, Rows.of(X.indptr, X.indices, X.data), min(k, len(self)))

    def parts(self, query: Texts, documents: Sequence[int]) -> Iterator[list[Part]]:
        """Of one query's score, for each of the documents."""
        weights = Rows.of_matrix(self.weigh(query))
        centre, reranked = self._feedback(weights)
        for document in documents:
            parts = []
            for term, weight in zip(*(own.tolist() for own in weights.row(0)), strict=True):
                pairs = [
                    Part(term, int(other), weight * float(factor) * value)
                    for other, factor in zip(*self.tables.matches.row(term), strict=True)
                    if (value := self._posting(other, document))
                ]
                pairs.sort(key=lambda part: -part.score)
                parts += pairs[:1] if self.tables.takes_best else pairs
            if document in reranked:
                terms, values = (own.tolist() for own in self.tables.units.row(document))
                shared = (pair for pair in zip(terms, values, strict=True) if pair[0] in centre)
                parts += [Part(None, term, centre[term] * value) for term, value in shared]
            yield parts

    def _posting(self, term: int, document: int) -> float:
        documents, values = self.tables.postings.row(term)
        at = documents.searchsorted(np.int32(document))
        return float(values[at]) if at < len(documents) and documents[at] == document else 0.0

    def _feedback(self, weights: Rows) -> tuple[dict[int, float], list[int]]:
        """What the best hits add for each term, and the documents that get it."""
        centre: dict[int, float] = {}
        if not self.tables.feedback:
            return centre, []
        plain = self.tables._replace(feedback=0)
        (scores,), (hits,) = best_documents(plain, weights, ranking.RERANKED)
        if sources := scores[hits >= 0][: ranking.SOURCES].tolist():
            shares = np.exp((np.divide(sources, sources[0]) - 1) / ranking.TEMPERATURE)
            shares *= self.tables.feedback * sources[0] / shares.sum()
            for hit, share in zip(hits.tolist(), shares.tolist(), strict=False):
                for term, value in zip(
                    *(a.tolist() for a in self.tables.units.row(hit)), strict=True
                ):
                    centre[term] = centre.get(term, 0) + share * value
        return centre, hits.tolist()

    def stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        stems, tables = self.stems, self.tables._asdict()
        header: dict[str, Any] = {
            "language": stems.language,
            "ignored": sorted(stems.ignored),
            "terms": stems.terms,
            "words": list(stems.term_of_word),
        }
        header |= {"is_cosine": self.is_cosine} | {k: tables[k] for k in ("takes_best", "feedback")}
        arrays = {f"{t}_{part}": own for t in _TABLES for part, own in tables[t]._asdict().items()}
        word_terms = np.fromiter(stems.term_of_word.values(), np.int32)
        return header, arrays | {"idf": self.idf, "word_terms": word_terms}

    @classmethod
    def from_stored(cls, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Self:
        """A fault is a ValueError. The kernels check no bounds, so all are checked here."""
        terms, ignored, words = lists = header["terms"], header["ignored"], header["words"]
        idf, word_terms = arrays["idf"], arrays["word_terms"]
        if not all(isinstance(texts, list) and {*map(type, texts)} <= {str} for texts in lists):
            raise ValueError("the terms, the words and the ignored words must be lists of texts")
        is_one_each = (word_terms.shape, word_terms.dtype) == ((len(words),), np.int32)
        if not is_one_each or not _in_range(word_terms, len(terms)):
            raise ValueError("the words do not fit the terms")
        if idf.shape != (len(terms),) or idf.dtype != np.float32 or not _in_range(idf, _LARGEST):
            raise ValueError("the idf does not fit the terms")
        if not 0 <= header["feedback"] <= _LARGEST:
            raise ValueError("the feedback is out of range")
        width, size = len(terms), len(arrays["units_starts"]) - 1
        shapes = (width, size), (width, width), (size, width)
        rows = [_checked(arrays, name, *shape) for name, shape in zip(_TABLES, shapes, strict=True)]
        language = Stems.for_language(header["language"]).language
        term_of_word = dict(zip(words, word_terms.tolist(), strict=True))
        stems = Stems(language, frozenset(ignored), terms, term_of_word)
        tables = Tables(rows[0], rows[1], rows[2], bool(header["takes_best"]), header["feedback"])
        return cls(stems, idf, tables, bool(header["is_cosine"]))


def _in_range(array: np.ndarray, below: float) -> bool:
    return not array.size or 0 <= array.min() <= array.max() < below


def are_starts(starts: np.ndarray, rows: int, entries: int) -> bool:
    if rows < 0 or starts.shape != (rows + 1,) or starts.dtype != np.int64:
        return False
    return starts[0] == 0 and starts[-1] == entries and bool((starts[:-1] <= starts[1:]).all())


def _checked(arrays: Mapping[str, np.ndarray], name: str, height: int, width: int) -> Rows:
    starts, columns, values = (arrays[f"{name}_{part}"] for part in Rows._fields)
    if not (
        (columns.dtype, values.dtype) == (np.int32, np.float32)
        and columns.shape == values.shape == (values.size,)
        and are_starts(starts, height, values.size)
        and _in_range(columns, width)
        and _in_range(values, _LARGEST)
    ):
        raise ValueError(f"the {name} do not fit the rest")
    return Rows.of(starts, columns, values)
