"""An inverted index over stems, whose every score is a sum over pairs of words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from termwise.algorithms.search.ranking import Rows, Tables, Vectors, best_documents
from termwise.core.lazy import sparse
from termwise.models.query_terms import QueryTerms
from termwise.text.corpus import Texts
from termwise.text.scanning import scanned
from termwise.text.stems import TOKENIZER, Stems

_MATRICES, _VECTORS = ("postings", "matches", "units"), ("word_vectors", "row_vectors")
_WEIGHTS = ("feedback", "passage_share", "meaning")
# No index comes near it, and products of three such numbers stay inside float32.
_LARGEST = 1e9


@dataclass(frozen=True, eq=False)
class InvertedIndex:
    """The terms of some documents, and the tables by which a query ranks those documents.

    A query weighs a term by its count and `idf`; for a cosine, by log counts, to length 1.
    """

    stems: Stems
    idf: np.ndarray
    tables: Tables
    is_cosine: bool = False

    def __len__(self) -> int:
        return self.tables.documents

    @cached_property
    def query_terms(self) -> QueryTerms:
        """Return the reader of raw queries, for an index that holds every form of its words."""
        return QueryTerms(self.stems, self.idf, self.tables.postings)

    def weigh(self, queries: Texts) -> Rows:
        """Return queries × terms."""
        if self.stems.has_forms:
            return self.query_terms.weigh(queries.raw_or_joined())
        X = self.stems.counts(queries)
        X.data = (1 + np.log(X.data) if self.is_cosine else X.data) * self.idf[X.indices]
        if self.is_cosine:
            starts, columns, values = self.tables.matches
            S = sparse.csr_array((values, columns, starts), (len(self.idf),) * 2)
            X.data /= np.sqrt(((X @ S) * X).sum(axis=1)).repeat(np.diff(X.indptr))
        return Rows.of(X.indptr, X.indices, X.data)

    def weigh_raw(self, queries: Sequence[str]) -> Rows:
        """Return queries × terms, for queries as they were typed."""
        if self.stems.has_forms:
            return self.query_terms.weigh(queries)
        return self.weigh(scanned(queries, TOKENIZER))

    def search(self, queries: Texts, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Return scores and document indices, each queries × at most k; -1 for no match."""
        return best_documents(self.tables, self.weigh(queries), min(k, len(self)))

    def holders(self, term: int) -> np.ndarray:
        """Return the documents that hold a term. None holds a negative one."""
        rows = self.tables.postings.row(term)[0] if term >= 0 else np.empty(0, np.int32)
        return rows[rows < len(self)]

    def can_match(self, term: int) -> bool:
        """Return whether a document holds the term, or one that is like it."""
        similar_terms = self.tables.matches.row(term)[0]
        return any(len(self.tables.postings.row(similar)[0]) for similar in similar_terms)

    def stored(self) -> tuple[dict[str, object], dict[str, np.ndarray]]:
        """Return this part of an index file: entries of its header, and arrays."""
        stems = self.stems
        tables = self.tables._asdict()
        header: dict[str, object] = {
            "language": stems.language,
            "ignored": sorted(stems.ignored),
            "terms": stems.terms,
            "words": list(stems.term_of_word),
        }
        header |= {"has_forms": stems.has_forms, "is_cosine": self.is_cosine}
        header |= {name: tables[name] for name in ("takes_best", *_WEIGHTS)}
        arrays = {
            f"{name}_{part}": array
            for name in (*_MATRICES, *_VECTORS)
            for part, array in tables[name]._asdict().items()
        }
        word_terms = np.fromiter(stems.term_of_word.values(), np.int32)
        return header, arrays | {
            "idf": self.idf,
            "word_terms": word_terms,
            "owners": tables["owners"],
        }

    @classmethod
    def from_stored(cls, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Self:
        """Return the index that a file's header and arrays hold. A fault is a ValueError.

        The kernels check no bounds, so all are checked here.
        """
        terms, ignored, words = header["terms"], header["ignored"], header["words"]
        lists = terms, ignored, words
        idf, word_terms = arrays["idf"], arrays["word_terms"]
        if not all(isinstance(texts, list) and {*map(type, texts)} <= {str} for texts in lists):
            raise ValueError("the terms, the words and the ignored words must be lists of texts")
        is_one_each = (word_terms.shape, word_terms.dtype) == ((len(words),), np.int32)
        if not is_one_each or not _in_range(word_terms, len(terms)):
            raise ValueError("the words do not fit the terms")
        if idf.shape != (len(terms),) or idf.dtype != np.float32 or not _in_range(idf, _LARGEST):
            raise ValueError("the idf does not fit the terms")
        language = Stems.for_language(header["language"]).language
        term_of_word = dict(zip(words, word_terms.tolist(), strict=True))
        stems = Stems(language, frozenset(ignored), terms, term_of_word, bool(header["has_forms"]))
        return cls(
            stems, idf, _checked_tables(header, arrays, len(terms)), bool(header["is_cosine"])
        )


def _checked_tables(
    header: Mapping[str, Any], arrays: Mapping[str, np.ndarray], terms: int
) -> Tables:
    """Return the ranking tables that a file holds, if they fit each other and so many terms."""
    weights = {name: header[name] for name in _WEIGHTS}
    if not all(0 <= weight <= _LARGEST for weight in weights.values()):
        raise ValueError("a weight is out of range")
    documents = len(arrays["units_starts"]) - 1
    owners = arrays["owners"]
    if (owners.dtype, owners.ndim) != (np.int32, 1) or not _in_range(owners, documents):
        raise ValueError("the passages do not fit the documents")
    rows = documents + len(owners)
    word_vectors = _checked_vectors(arrays, "word_vectors")
    row_vectors = _checked_vectors(arrays, "row_vectors")
    dimensions = word_vectors.codes.shape[1]
    shape = (rows, dimensions) if weights["meaning"] else (0, 0)
    if row_vectors.codes.shape != shape:
        raise ValueError("the vectors do not fit the rest")
    return Tables(
        _checked_rows(arrays, "postings", terms, rows),
        _checked_rows(arrays, "matches", terms, terms),
        _checked_rows(arrays, "units", documents, terms),
        bool(header["takes_best"]),
        owners=owners,
        word_vectors=word_vectors,
        row_vectors=row_vectors,
        **weights,
    )


def _checked_vectors(arrays: Mapping[str, np.ndarray], name: str) -> Vectors:
    """Return the stored vectors of this name, if their bytes and scales are sound."""
    codes, scales = arrays[f"{name}_codes"], arrays[f"{name}_scales"]
    is_typed = (codes.dtype, codes.ndim, scales.dtype) == (np.int8, 2, np.float32)
    if not is_typed or scales.shape != (len(codes),) or not _in_range(scales, _LARGEST):
        raise ValueError(f"the {name} are malformed")
    return Vectors.of(codes, scales)


def _in_range(array: np.ndarray, below: float) -> bool:
    """Return whether all values are at least 0, and less than `below`."""
    return not array.size or 0 <= array.min() <= array.max() < below


def are_starts(starts: np.ndarray, rows: int, entries: int) -> bool:
    """Return whether `starts` divides so many entries into so many rows, as in a CSR matrix."""
    if rows < 0 or starts.shape != (rows + 1,) or starts.dtype != np.int64:
        return False
    return starts[0] == 0 and starts[-1] == entries and bool((starts[:-1] <= starts[1:]).all())


def _checked_rows(arrays: Mapping[str, np.ndarray], name: str, height: int, width: int) -> Rows:
    """Return the stored sparse matrix of this name, if it is a sound one of height × width."""
    starts = arrays[f"{name}_starts"]
    columns = arrays[f"{name}_columns"]
    values = arrays[f"{name}_values"]
    if not (
        (columns.dtype, values.dtype) == (np.int32, np.float32)
        and columns.shape == values.shape == (values.size,)
        and are_starts(starts, height, values.size)
        and _in_range(columns, width)
        and _in_range(values, _LARGEST)
    ):
        raise ValueError(f"the {name} do not fit the rest")
    return Rows.of(starts, columns, values)
