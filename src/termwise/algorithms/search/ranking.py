"""Each query's exact best documents, from the lists of documents that hold each term."""

from typing import Any, NamedTuple

import numpy as np

from termwise.core.jit import kernel
from termwise.core.simd import higher, pointers

# Feedback comes from so many of the best hits, and goes to so many.
SOURCES, RERANKED = 10, 100
# A hit that scores this share below the best counts e times less as a source.
TEMPERATURE = 0.1


class Rows(NamedTuple):
    """A sparse matrix. Its arrays are read-only, so that all indexes share one kernel."""

    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, starts: Any, columns: Any, values: Any) -> "Rows":
        kinds = (starts, np.int64), (columns, np.int32), (values, np.float32)
        arrays = [np.ascontiguousarray(array, kind).view() for array, kind in kinds]
        for array in arrays:
            array.flags.writeable = False
        return cls(*arrays)

    @classmethod
    def of_matrix(cls, matrix: Any) -> "Rows":
        own = matrix.tocsr().sorted_indices()
        return cls.of(own.indptr, own.indices, own.data)

    def row(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        span = slice(self.starts[index], self.starts[index + 1])
        return self.columns[span], self.values[span]


class Tables(NamedTuple):
    postings: Rows  # terms × documents
    matches: Rows  # query terms × the terms that they match, themselves included
    units: Rows  # documents × terms, each of length 1; only feedback reads them
    takes_best: bool  # a query term scores its best match in a document, and not the sum of all
    feedback: float  # its weight, against the best hit's score


def best_documents(tables: Tables, queries: Rows, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Scores and indices, queries × k, best first. Ties go to the lowest index; -1 scores 0."""
    shape, documents = (len(queries.starts) - 1, k), len(tables.units.starts) - 1
    found = np.zeros(shape, np.float32), np.full(shape, -1, np.int64)
    depth = max(k, RERANKED) if tables.feedback else k
    scratch = (
        *np.zeros((2, documents), np.float32),
        np.zeros(len(tables.postings.starts), np.float32),
        np.empty(SOURCES, np.float32),
    )
    plain = *map(tuple, tables[:3]), bool(tables.takes_best), np.float32(tables.feedback)
    _rank(plain, tuple(queries), scratch, np.empty(depth, np.int64), found)
    return found


@kernel(inline=True)
def _key(score: Any, document: int) -> Any:
    """Larger is better. The bits of positive floats are in their order."""
    return np.int64(np.float32(score).view(np.int32)) << 32 | (0x7FFFFFFF - document)


@kernel(inline=True)
def _score(key: Any) -> Any:
    return np.int32(key >> 32).view(np.float32)


@kernel(inline=True)
def _document(key: Any) -> Any:
    return 0x7FFFFFFF - (key & 0x7FFFFFFF)


@kernel()
def _rank(tables: Any, queries: Any, scratch: Any, keys: Any, found: Any) -> None:
    postings, matches, units, takes_best, feedback = tables
    starts, terms, weights = queries
    totals, best, centre, shares = scratch
    scores, indices = found
    for query in range(len(scores)):
        for at in range(starts[query], starts[query + 1]):
            _add_term(postings, matches, terms[at], weights[at], takes_best, totals, best)
        count = _take_best(totals, keys)
        if feedback and count:
            reranked = min(count, RERANKED)
            _add_feedback(units, feedback, keys, reranked, centre, shares)
            _sort(keys, reranked)
        for rank in range(min(count, scores.shape[1])):
            scores[query, rank], indices[query, rank] = _score(keys[rank]), _document(keys[rank])


@kernel()
def _add_term(
    postings: Any, matches: Any, term: int, weight: float, takes_best: bool, sums: Any, most: Any
) -> None:
    (starts, documents, values), (ends, others, factors) = pointers((postings, matches))
    totals, best = pointers((sums, most))
    first, last = ends[term], ends[term + 1]
    if not takes_best or last - first == 1:
        for match in range(first, last):
            factor = weight * factors[match]
            for at in range(starts[others[match]], starts[others[match] + 1]):
                totals[documents[at]] += factor * values[at]
        return
    for match in range(first, last):
        factor = weight * factors[match]
        for at in range(starts[others[match]], starts[others[match] + 1]):
            best[documents[at]] = higher(best[documents[at]], factor * values[at])
    for match in range(first, last):
        for at in range(starts[others[match]], starts[others[match] + 1]):
            totals[documents[at]] += best[documents[at]]
            best[documents[at]] = 0


@kernel(inline=True)
def _sink(heap: Any, size: int, at: int, key: Any) -> None:
    """Put `key` at or below `at`, in a heap with the worst on top."""
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += child + 1 < size and heap[child + 1] < heap[child]
        if key <= heap[child]:
            break
        heap[at], at = heap[child], child
    heap[at] = key


@kernel()
def _sort(keys: Any, size: int) -> None:
    """Best first. NumPy's sorts take seconds to compile."""
    heap = pointers(keys)
    for at in range(size // 2 - 1, -1, -1):
        _sink(heap, size, at, heap[at])
    for last in range(size - 1, 0, -1):
        key, heap[last] = heap[last], heap[0]
        _sink(heap, last, 0, key)


@kernel()
def _take_best(sums: Any, keys: Any) -> int:
    """Sort the best positive totals into `keys`, count them, and clear all totals."""
    (totals, heap), size, bar = pointers((sums, keys)), len(keys), np.float32(0)
    keys[:] = 0
    for document in range(len(sums)):
        if totals[document] > bar:
            _sink(heap, size, 0, _key(totals[document], document))
            bar = _score(heap[0])
    sums[:] = 0
    _sort(keys, size)
    while size and not heap[size - 1]:
        size -= 1
    return size


@kernel(reorder=True)
def _add_feedback(units: Any, weight: float, keys: Any, count: int, mean: Any, shares: Any) -> None:
    """Add to each hit its weighted mean cosine with the best hits."""
    (starts, terms, values), centre = pointers((units, mean))
    top, sources, total = _score(keys[0]), min(count, SOURCES), 0.0
    for rank in range(sources):
        shares[rank] = np.exp((_score(keys[rank]) / top - 1) / TEMPERATURE)
        total += shares[rank]
    for rank in range(sources):
        document, share = _document(keys[rank]), np.float32(weight * top * shares[rank] / total)
        for at in range(starts[document], starts[document + 1]):
            centre[terms[at]] += share * values[at]
    for rank in range(count):
        document, added = _document(keys[rank]), np.float32(0)
        for at in range(starts[document], starts[document + 1]):
            added += centre[terms[at]] * values[at]
        keys[rank] = _key(_score(keys[rank]) + added, document)
    for rank in range(sources):
        document = _document(keys[rank])
        for at in range(starts[document], starts[document + 1]):
            centre[terms[at]] = 0
