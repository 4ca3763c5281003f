"""Each query's exact best documents, from the lists of rows that hold each term.

The first rows are the documents. The passages of those that have several follow.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from termwise.core.jit import kernel
from termwise.core.lazy import sparse
from termwise.core.simd import higher, pointers

# Feedback comes from so many of the best hits, and goes to so many.
SOURCES, RERANKED = 10, 100
# A hit that scores this share below the best counts e times less as a source.
TEMPERATURE = 0.1
_BARELY_POSITIVE = np.float32(1e-30)
# Reading all totals in order costs about as much as following postings to this share of them.
_SHARE_WORTH_A_SCAN = 0.25


def _read_only(array: np.ndarray, kind: type) -> np.ndarray:
    """Return the array in the one form for which the kernels are compiled."""
    view: np.ndarray = np.ascontiguousarray(array, kind).view()
    view.flags.writeable = False
    return view


class Rows(NamedTuple):
    """A sparse matrix."""

    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, starts: Any, columns: Any, values: Any) -> Rows:
        return cls(*map(_read_only, (starts, columns, values), (np.int64, np.int32, np.float32)))

    @classmethod
    def of_matrix(cls, matrix: sparse.sparray) -> Rows:
        ordered = matrix.tocsr().sorted_indices()
        return cls.of(ordered.indptr, ordered.indices, ordered.data)

    def row(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        span = slice(self.starts[index], self.starts[index + 1])
        return self.columns[span], self.values[span]


class Vectors(NamedTuple):
    """A dense matrix with a byte for each value, and a scale for each row."""

    codes: np.ndarray
    scales: np.ndarray

    @classmethod
    def of(cls, codes: np.ndarray, scales: np.ndarray) -> Vectors:
        return cls(_read_only(codes, np.int8), _read_only(scales, np.float32))

    @classmethod
    def of_matrix(cls, matrix: np.ndarray) -> Vectors:
        scales = abs(matrix).max(axis=1, initial=1e-12) / 127
        return cls.of(np.rint(matrix / scales[:, None]), scales)

    def rows(self, indices: np.ndarray) -> np.ndarray:
        return self.codes[indices] * self.scales[indices, None]


NO_VECTORS = Vectors.of_matrix(np.empty((0, 0)))


class Tables(NamedTuple):
    postings: Rows  # terms × rows
    matches: Rows  # query terms × the terms that they match, themselves included
    units: Rows  # documents × terms, each of length 1; only feedback reads them
    takes_best: bool  # a query term scores its best match in a row, and not the sum of all
    feedback: float  # its weight, against the best hit's score
    owners: np.ndarray = np.empty(0, np.int32)  # the document of each passage, in rising order
    passage_share: float = 0.0  # of a long document's score, which its best passage gives
    word_vectors: Vectors = NO_VECTORS  # of the first terms
    row_vectors: Vectors = NO_VECTORS  # each of length 1
    meaning: float = 0.0  # the weight of the vectors' cosine, against the best row's matches

    @property
    def documents(self) -> int:
        return len(self.units.starts) - 1


def best_documents(
    tables: Tables, queries: Rows, k: int, allowed: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return scores and indices, queries × k, best first, of the documents that are `allowed`.

    Ties go to the lowest index. Where no document is left, the index is -1 and the score 0.
    """
    shape = len(queries.starts) - 1, k
    hits = np.zeros(shape, np.float32), np.full(shape, -1, np.int64)
    keys = np.empty(max(k, RERANKED) if tables.feedback else k, np.int64)
    centre = np.zeros(len(tables.postings.starts) if tables.feedback else 0, np.float32)
    is_allowed = _read_only(np.empty(0) if allowed is None else allowed, np.bool_)
    feedback = tuple(tables.units), np.float32(tables.feedback), centre, np.empty(SOURCES, "f4")
    passages = _read_only(tables.owners, np.int32), np.float32(tables.passage_share)
    _rank(
        _matching(tables), passages, feedback, is_allowed, tuple(queries), _room(tables), keys, hits
    )
    return hits


def best_match_score(tables: Tables, query: Rows) -> float:
    """Return the highest score that the matches of one query's terms give any row."""
    room = _room(tables)
    _add_terms(_matching(tables)[0], tuple(query), 0, room)
    return float(room[0].max())


def _matching(tables: Tables) -> tuple[Any, Any]:
    """Numba's cache takes only plain tuples."""
    terms = tuple(tables.postings), tuple(tables.matches), bool(tables.takes_best)
    return terms, (
        tuple(tables.word_vectors),
        tuple(tables.row_vectors),
        np.float32(tables.meaning),
    )


def _room(tables: Tables) -> tuple[np.ndarray, ...]:
    """Return space for each row's total, for its best match of one term, and for a vector."""
    size = tables.documents + len(tables.owners)
    vector = np.empty(tables.row_vectors.codes.shape[1], np.float32)
    return *np.zeros((2, size), np.float32), vector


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
def _rank(
    matching: Any,
    passages: Any,
    feedback: Any,
    allowed: Any,
    queries: Any,
    room: Any,
    keys: Any,
    hits: Any,
) -> None:
    (terms, vectors), (owners, share), (scores, indices) = matching, passages, hits
    units, feedback_weight, centre, shares = feedback
    totals, _, summed = room
    for query in range(len(scores)):
        postings = _add_terms(terms, queries, query, room)
        if postings and len(summed):
            _add_meaning(vectors, queries, query, totals, summed)
        _fold_passages(owners, share, totals)
        keys[:] = 0
        if len(summed) or postings > _SHARE_WORTH_A_SCAN * len(totals):
            _offer_all(totals, allowed, keys)
        else:
            _offer_holders(terms, queries, query, totals, allowed, keys)
        _sort(keys, len(keys))
        count = len(keys)
        while count and not keys[count - 1]:
            count -= 1
        if feedback_weight and count:
            reranked = min(count, RERANKED)
            sources = _share_out(feedback_weight, keys, reranked, shares)
            _add_feedback(units, vectors[1], keys, reranked, shares[:sources], centre, summed)
            _sort(keys, reranked)
        for rank in range(min(count, scores.shape[1])):
            scores[query, rank], indices[query, rank] = _score(keys[rank]), _document(keys[rank])


@kernel()
def _add_terms(tables: Any, queries: Any, query: int, room: Any) -> int:
    """Add the matches of a query's terms to the totals. Return the number of their postings."""
    (starts, _, _), (ends, others, _) = pointers(tables[:2])
    bounds, terms, weights = queries
    postings, most, longest = 0, -1, bounds[query]
    for place in range(bounds[query], bounds[query + 1]):
        count = 0
        for match in range(ends[terms[place]], ends[terms[place] + 1]):
            count += starts[others[match] + 1] - starts[others[match]]
        postings += count
        if count > most:
            most, longest = count, place
    totals, best, _ = room
    # While the totals are zero, a term can keep its best matches right there, and saves a pass.
    if postings:
        _add_term(tables, terms[longest], weights[longest], totals, totals, np.bool_(True))
    for place in range(bounds[query], bounds[query + 1]):
        if place != longest:
            _add_term(tables, terms[place], weights[place], totals, best, np.bool_(False))
    return postings


@kernel()
def _add_term(tables: Any, term: int, weight: float, sums: Any, most: Any, is_first: bool) -> None:
    (starts, rows, values), (ends, others, factors) = pointers(tables[:2])
    totals, best = pointers((sums, most))
    first, last = ends[term], ends[term + 1]
    is_summed = not tables[2] or last - first == 1
    for match in range(first, last):
        factor, other = weight * factors[match], others[match]
        if is_summed:
            for at in range(starts[other], starts[other + 1]):
                totals[rows[at]] += factor * values[at]
        else:
            for at in range(starts[other], starts[other + 1]):
                best[rows[at]] = higher(best[rows[at]], factor * values[at])
    for match in range(last if is_summed or is_first else first, last):
        for at in range(starts[others[match]], starts[others[match] + 1]):
            totals[rows[at]] += best[rows[at]]
            best[rows[at]] = 0


@kernel(reorder=True)
def _add_meaning(vectors: Any, queries: Any, query: int, totals: Any, summed: Any) -> None:
    """Add to every row its weighted cosine with the query's summed words."""
    word_vectors, row_vectors, weight = vectors
    word_codes, word_scales = word_vectors
    codes, scales = row_vectors
    summed[:] = 0
    top, squares = np.float32(0), np.float32(1e-30)
    for place in range(queries[0][query], queries[0][query + 1]):
        term = queries[1][place]
        if term < len(word_scales):
            factor = queries[2][place] * word_scales[term]
            for dimension in range(len(summed)):
                summed[dimension] += factor * word_codes[term, dimension]
    for dimension in range(len(summed)):
        squares += summed[dimension] * summed[dimension]
    for row in range(len(scales)):
        top = higher(top, totals[row])
    factor = weight * top / np.sqrt(squares)
    for row in range(len(scales)):
        product = _product(summed, codes, row)
        totals[row] += factor * scales[row] * product


@kernel(inline=True)
def _product(vector: Any, codes: Any, row: int) -> Any:
    product = np.float32(0)
    for dimension in range(len(vector)):
        product += vector[dimension] * np.float32(codes[row, dimension])
    return product


@kernel()
def _fold_passages(owners: Any, share: float, totals: Any) -> None:
    """Mix each long document's best passage into its total, and clear those of the passages."""
    documents, best = len(totals) - len(owners), np.float32(0)
    for passage, owner in enumerate(owners):
        best, totals[documents + passage] = higher(totals[documents + passage], best), 0
        if passage + 1 == len(owners) or owners[passage + 1] != owner:
            # A document without a match stays at 0, as no posting would lead there to clear it.
            totals[owner] += share * (best - totals[owner]) * (totals[owner] != 0)
            best = np.float32(0)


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
def _offer(document: int, total: float, allowed: Any, keys: Any) -> Any:
    """Keep a document if it is among the best so far. Return the score that the next must reach."""
    key = _key(total, document)
    if key > keys[0] and (not len(allowed) or allowed[document]):
        _sink(keys, len(keys), 0, key)
    return higher(_score(keys[0]), _BARELY_POSITIVE)


@kernel()
def _offer_all(sums: Any, allowed: Any, keys: Any) -> None:
    """Offer every document, and clear the totals."""
    totals, bar = pointers(sums), _BARELY_POSITIVE
    for document in range(len(sums)):
        if totals[document] >= bar:
            bar = _offer(document, totals[document], allowed, keys)
    sums[:] = 0


@kernel()
def _offer_holders(
    tables: Any, queries: Any, query: int, sums: Any, allowed: Any, keys: Any
) -> None:
    """Offer the documents that hold a match of the query's terms, and clear their totals."""
    (starts, rows, _), (ends, others, _) = pointers(tables[:2])
    totals, bar = pointers(sums), _BARELY_POSITIVE
    for term in queries[1][queries[0][query] : queries[0][query + 1]]:
        for match in range(ends[term], ends[term + 1]):
            for at in range(starts[others[match]], starts[others[match] + 1]):
                total, totals[rows[at]] = totals[rows[at]], 0
                if total >= bar:
                    bar = _offer(rows[at], total, allowed, keys)


@kernel(reorder=True)
def _share_out(weight: float, keys: Any, count: int, shares: Any) -> int:
    """Write how much each of the best hits counts as a source of feedback, and count them."""
    top, sources, total = _score(keys[0]), min(count, SOURCES), 0.0
    for rank in range(sources):
        shares[rank] = np.exp((_score(keys[rank]) / top - 1) / TEMPERATURE)
        total += shares[rank]
    for rank in range(sources):
        shares[rank] = weight * top * shares[rank] / total
    return sources


@kernel(reorder=True)
def _add_feedback(
    units: Any, vectors: Any, keys: Any, count: int, shares: Any, mean: Any, summed: Any
) -> None:
    """Add to each hit its weighted cosines with the best hits, by words and by vectors."""
    ((starts, terms, values), centre), (codes, scales) = pointers((units, mean)), vectors
    summed[:] = 0
    for rank, share in enumerate(shares):
        document = _document(keys[rank])
        for at in range(starts[document], starts[document + 1]):
            centre[terms[at]] += share * values[at]
        for dimension in range(len(summed)):
            summed[dimension] += share * scales[document] * codes[document, dimension]
    for rank in range(count):
        document, added = _document(keys[rank]), np.float32(0)
        for at in range(starts[document], starts[document + 1]):
            added += centre[terms[at]] * values[at]
        if len(summed):
            product = _product(summed, codes, document)
            added += higher(scales[document] * product, np.float32(0))
        keys[rank] = _key(_score(keys[rank]) + added, document)
    for rank in range(len(shares)):
        document = _document(keys[rank])
        for at in range(starts[document], starts[document + 1]):
            centre[terms[at]] = 0
