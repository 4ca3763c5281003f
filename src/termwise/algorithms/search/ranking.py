"""Each query's exact best documents, from the lists of rows that hold each term.

The first rows are the documents. The passages of those that have several follow. A term's list is
called its postings. A query is scored in four steps:

1. Each of its terms adds to the total of every row that holds a term which it matches.
2. With vectors, each row gains its cosine with the sum of the query's word vectors: its meaning.
3. A long document's total is mixed with that of its best passage.
4. With feedback, the best hits gain by their likeness to the very best, and are sorted again.

A hit is kept as a key: one integer that holds its score and its document, and sorts as it ranks.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from termwise.core.jit import kernel
from termwise.core.lazy import sparse
from termwise.core.simd import higher, pointers

# Feedback comes from so many of the best hits, and goes to so many.
SOURCES = 10
RERANKED = 100
# A hit that scores this share below the best counts e times less as a source.
TEMPERATURE = 0.1
_BARELY_POSITIVE = np.float32(1e-30)
# Reading all totals in order costs about as much as following postings to this share of them.
_SHARE_WORTH_A_SCAN = 0.25

_Arrays = tuple[np.ndarray, ...]


def _read_only(array: ArrayLike, dtype: type) -> np.ndarray:
    """Return the array in the one form for which the kernels are compiled."""
    view: np.ndarray = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view


class Rows(NamedTuple):
    """A sparse matrix in CSR form, as plain arrays that kernels take and that need no SciPy."""

    starts: np.ndarray  # row i has the entries from starts[i] up to starts[i + 1]
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, starts: ArrayLike, columns: ArrayLike, values: ArrayLike) -> Rows:
        """Return the matrix with these CSR arrays, in the types that the kernels take."""
        return cls(
            _read_only(starts, np.int64),
            _read_only(columns, np.int32),
            _read_only(values, np.float32),
        )

    @classmethod
    def of_matrix(cls, matrix: sparse.sparray) -> Rows:
        """Return the rows of a SciPy matrix, each with its columns in rising order."""
        ordered = matrix.tocsr().sorted_indices()
        return cls.of(ordered.indptr, ordered.indices, ordered.data)

    def row(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the columns and the values of one row's entries."""
        span = slice(self.starts[index], self.starts[index + 1])
        return self.columns[span], self.values[span]


class Vectors(NamedTuple):
    """A dense matrix with a byte for each value, and a scale for each row."""

    codes: np.ndarray  # rows × dimensions
    scales: np.ndarray  # row i is codes[i] * scales[i]

    @classmethod
    def of(cls, codes: np.ndarray, scales: np.ndarray) -> Vectors:
        """Return the matrix with these codes and scales, in the types that the kernels take."""
        return cls(_read_only(codes, np.int8), _read_only(scales, np.float32))

    @classmethod
    def of_matrix(cls, matrix: np.ndarray) -> Vectors:
        """Return the matrix rounded to bytes, so that each row's largest magnitude is 127."""
        scales = abs(matrix).max(axis=1, initial=1e-12) / 127
        return cls.of(np.rint(matrix / scales[:, None]), scales)

    def rows(self, indices: np.ndarray) -> np.ndarray:
        """Return these rows as float32 numbers, indices × dimensions."""
        return self.codes[indices] * self.scales[indices, None]


NO_VECTORS = Vectors.of_matrix(np.empty((0, 0)))


class Tables(NamedTuple):
    """All that ranking reads of an index. A row is a document or a passage."""

    postings: Rows  # terms × rows
    matches: Rows  # query terms × the terms that they match, themselves included
    units: Rows  # documents × terms, each of length 1; only feedback reads them
    takes_best: bool  # a query term scores its best match in a row, and not the sum of all
    feedback: float  # the weight of feedback, as a multiple of the best hit's score
    owners: np.ndarray = np.empty(0, np.int32)  # the document of each passage, in rising order
    passage_share: float = 0.0  # of a long document's score, which its best passage gives
    word_vectors: Vectors = NO_VECTORS  # terms × dimensions; later terms may lack one
    row_vectors: Vectors = NO_VECTORS  # rows × dimensions, each of length 1
    meaning: float = 0.0  # the weight of the vectors' cosine, against the best row's matches

    @property
    def documents(self) -> int:
        """Return the number of documents, which leaves out the passages."""
        return len(self.units.starts) - 1


def best_documents(
    tables: Tables, queries: Rows, k: int, allowed: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the scores and the indices of each query's best documents: queries × k, best first.

    `queries` is queries × terms. `allowed` has a boolean for each document, or is None for all.
    Ties go to the lowest index. Where no document is left, the index is -1 and the score 0.
    """
    shape = len(queries.starts) - 1, k
    hits = np.zeros(shape, np.float32), np.full(shape, -1, np.int64)
    is_allowed = _read_only(np.empty(0) if allowed is None else allowed, np.bool_)
    passages = _read_only(tables.owners, np.int32), np.float32(tables.passage_share)
    # Scratch for the kernel: the best hits, and the weighted sum and the shares of the sources.
    keys = np.empty(max(k, RERANKED) if tables.feedback else k, np.int64)
    centre = np.zeros(len(tables.postings.starts) if tables.feedback else 0, np.float32)
    shares = np.empty(SOURCES, np.float32)
    feedback = tuple(tables.units), np.float32(tables.feedback), centre, shares
    matching = _term_tables(tables), _vector_tables(tables)
    _rank(matching, passages, feedback, is_allowed, tuple(queries), _scratch(tables), keys, hits)
    return hits


def best_match_score(tables: Tables, query: Rows) -> float:
    """Return the highest score that the matches of one query's terms give any row."""
    scratch = _scratch(tables)
    _add_terms(_term_tables(tables), tuple(query), 0, scratch)
    totals = scratch[0]
    return float(totals.max())


def _term_tables(tables: Tables) -> tuple[_Arrays, _Arrays, bool]:
    """Return the postings, the matches and `takes_best`. Numba's cache takes only plain tuples."""
    return tuple(tables.postings), tuple(tables.matches), bool(tables.takes_best)


def _vector_tables(tables: Tables) -> tuple[_Arrays, _Arrays, np.float32]:
    """Return the words' vectors, the rows' vectors and their cosine's weight, as plain tuples."""
    return tuple(tables.word_vectors), tuple(tables.row_vectors), np.float32(tables.meaning)


def _scratch(tables: Tables) -> _Arrays:
    """Return space for each row's total, for its best match of one term, and for a vector."""
    n_rows = tables.documents + len(tables.owners)
    totals, best_matches = np.zeros((2, n_rows), np.float32)
    vector = np.empty(tables.row_vectors.codes.shape[1], np.float32)
    return totals, best_matches, vector


@kernel(inline=True)
def _key(score: Any, document: int) -> Any:
    """Return an integer that is larger for a better hit: by score, then by lower document.

    The score's bits fill its upper half, since those of positive floats sort as the floats do.
    """
    return np.int64(np.float32(score).view(np.int32)) << 32 | (0x7FFFFFFF - document)


@kernel(inline=True)
def _score(key: Any) -> Any:
    """Return the score that a key holds in its upper half."""
    return np.int32(key >> 32).view(np.float32)


@kernel(inline=True)
def _document(key: Any) -> Any:
    """Return the document that a key holds, counted downwards, in its lower half."""
    return 0x7FFFFFFF - (key & 0x7FFFFFFF)


@kernel()
def _rank(
    matching: Any,
    passages: Any,
    feedback: Any,
    allowed: Any,
    queries: Any,
    scratch: Any,
    keys: Any,
    hits: Any,
) -> None:
    """Write each query's best scores and documents into `hits`, two arrays of queries × k.

    `matching` holds the tables of terms and of vectors, and `passages` each passage's document and
    the best one's share. `feedback` holds the documents' unit rows, its weight, and scratch. An
    empty `allowed` allows all. `keys` is scratch for the best hits so far, and 0 stands for none.
    """
    (terms, vectors), (owners, passage_share), (scores, indices) = matching, passages, hits
    units, feedback_weight, centre, shares = feedback
    totals, _, summed = scratch
    for query in range(len(scores)):
        n_postings = _add_terms(terms, queries, query, scratch)
        if n_postings and len(summed):
            _add_meaning(vectors, queries, query, totals, summed)
        _fold_passages(owners, passage_share, totals)
        keys[:] = 0
        if len(summed) or n_postings > _SHARE_WORTH_A_SCAN * len(totals):
            _offer_all(totals, allowed, keys)
        else:
            _offer_holders(terms, queries, query, totals, allowed, keys)
        _sort(keys, len(keys))
        n_hits = len(keys)
        while n_hits and not keys[n_hits - 1]:
            n_hits -= 1
        if feedback_weight and n_hits:
            reranked = min(n_hits, RERANKED)
            sources = _share_out(feedback_weight, keys, reranked, shares)
            _add_feedback(units, vectors[1], keys, reranked, shares[:sources], centre, summed)
            _sort(keys, reranked)
        for rank in range(min(n_hits, scores.shape[1])):
            scores[query, rank], indices[query, rank] = _score(keys[rank]), _document(keys[rank])


@kernel()
def _add_terms(tables: Any, queries: Any, query: int, scratch: Any) -> int:
    """Add the matches of a query's terms to the rows' totals, and return the number of postings.

    `tables` holds the postings, the matches and `takes_best`. The totals start `scratch`, at zero.
    """
    (starts, _, _), (match_starts, matches, _) = pointers(tables[:2])
    query_starts, terms, weights = queries
    n_postings, most_postings, longest = 0, -1, query_starts[query]
    for place in range(query_starts[query], query_starts[query + 1]):
        count = 0
        for match in range(match_starts[terms[place]], match_starts[terms[place] + 1]):
            count += starts[matches[match] + 1] - starts[matches[match]]
        n_postings += count
        if count > most_postings:
            most_postings, longest = count, place
    totals, best, _ = scratch
    # While the totals are zero, a term can keep its best matches right there, and saves a pass.
    if n_postings:
        _add_term(tables, terms[longest], weights[longest], totals, totals, np.bool_(True))
    for place in range(query_starts[query], query_starts[query + 1]):
        if place != longest:
            _add_term(tables, terms[place], weights[place], totals, best, np.bool_(False))
    return n_postings


@kernel()
def _add_term(
    tables: Any, term: int, weight: float, row_totals: Any, row_best: Any, is_first: bool
) -> None:
    """Add to each row's total the sum of one query term's matches there, or only the best.

    A match scores `weight` times its factor times the posting's value. The best matches gather in
    `row_best`, which is then added to `row_totals` and cleared. If `is_first`, the two are one
    array, so that last pass is left out.
    """
    (starts, rows, values), (match_starts, matches, factors) = pointers(tables[:2])
    totals, best = pointers((row_totals, row_best))
    first, last = match_starts[term], match_starts[term + 1]
    is_summed = not tables[2] or last - first == 1
    for match in range(first, last):
        factor, matched = weight * factors[match], matches[match]
        if is_summed:
            for posting in range(starts[matched], starts[matched + 1]):
                totals[rows[posting]] += factor * values[posting]
        else:
            for posting in range(starts[matched], starts[matched + 1]):
                best[rows[posting]] = higher(best[rows[posting]], factor * values[posting])
    for match in range(last if is_summed or is_first else first, last):
        for posting in range(starts[matches[match]], starts[matches[match] + 1]):
            totals[rows[posting]] += best[rows[posting]]
            best[rows[posting]] = 0


@kernel(reorder=True)
def _add_meaning(vectors: Any, queries: Any, query: int, totals: Any, summed: Any) -> None:
    """Add to every row's total its cosine with the weighted sum of the query's word vectors.

    The cosine is multiplied by its weight and by the highest total so far. `summed` is scratch for
    that sum. `queries` is a CSR matrix as (starts, terms, weights).
    """
    word_vectors, row_vectors, weight = vectors
    word_codes, word_scales = word_vectors
    codes, scales = row_vectors
    summed[:] = 0
    top_total, squared_length = np.float32(0), np.float32(1e-30)
    for place in range(queries[0][query], queries[0][query + 1]):
        term = queries[1][place]
        if term < len(word_scales):
            factor = queries[2][place] * word_scales[term]
            for dimension in range(len(summed)):
                summed[dimension] += factor * word_codes[term, dimension]
    for dimension in range(len(summed)):
        squared_length += summed[dimension] * summed[dimension]
    for row in range(len(scales)):
        top_total = higher(top_total, totals[row])
    factor = weight * top_total / np.sqrt(squared_length)
    for row in range(len(scales)):
        product = _product(summed, codes, row)
        totals[row] += factor * scales[row] * product


@kernel(inline=True)
def _product(vector: Any, codes: Any, row: int) -> Any:
    """Return the inner product of `vector` with a row of byte `codes`, before the row's scale."""
    product = np.float32(0)
    for dimension in range(len(vector)):
        product += vector[dimension] * np.float32(codes[row, dimension])
    return product


@kernel()
def _fold_passages(owners: Any, share: float, totals: Any) -> None:
    """Mix each long document's best passage into its total, and clear those of the passages.

    `owners` has each passage's document, in rising order. The best passage gets the weight `share`.
    """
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
    """Sort the first `size` keys in place, best first, by heapsort.

    NumPy's sorts take seconds to compile.
    """
    heap = pointers(keys)
    for at in range(size // 2 - 1, -1, -1):
        _sink(heap, size, at, heap[at])
    for last in range(size - 1, 0, -1):
        key, heap[last] = heap[last], heap[0]
        _sink(heap, last, 0, key)


@kernel()
def _offer(document: int, total: float, allowed: Any, keys: Any) -> Any:
    """Keep an allowed document if it is among the best; return the score that the next needs.

    `keys` is the heap of the best so far, with the worst on top.
    """
    key = _key(total, document)
    if key > keys[0] and (not len(allowed) or allowed[document]):
        _sink(keys, len(keys), 0, key)
    return higher(_score(keys[0]), _BARELY_POSITIVE)


@kernel()
def _offer_all(row_totals: Any, allowed: Any, keys: Any) -> None:
    """Offer every row with a positive total to the heap of best `keys`, and clear the totals."""
    totals, score_to_reach = pointers(row_totals), _BARELY_POSITIVE
    for document in range(len(row_totals)):
        if totals[document] >= score_to_reach:
            score_to_reach = _offer(document, totals[document], allowed, keys)
    row_totals[:] = 0


@kernel()
def _offer_holders(
    tables: Any, queries: Any, query: int, row_totals: Any, allowed: Any, keys: Any
) -> None:
    """Offer to the heap the documents with a match of the query's terms, and clear their totals.

    For a query with few postings, following them again is quicker than reading every total.
    """
    (starts, rows, _), (match_starts, matches, _) = pointers(tables[:2])
    totals, score_to_reach = pointers(row_totals), _BARELY_POSITIVE
    for term in queries[1][queries[0][query] : queries[0][query + 1]]:
        for match in range(match_starts[term], match_starts[term + 1]):
            for posting in range(starts[matches[match]], starts[matches[match] + 1]):
                total, totals[rows[posting]] = totals[rows[posting]], 0
                if total >= score_to_reach:
                    score_to_reach = _offer(rows[posting], total, allowed, keys)


@kernel(reorder=True)
def _share_out(weight: float, keys: Any, count: int, shares: Any) -> int:
    """Write the weight of each source of feedback into `shares`, and return their number.

    The sources are the best of the `count` sorted `keys`. Their weights are a softmax of their
    scores relative to the best, and sum to `weight` times the best score.
    """
    top, sources, total = _score(keys[0]), min(count, SOURCES), 0.0
    for rank in range(sources):
        shares[rank] = np.exp((_score(keys[rank]) / top - 1) / TEMPERATURE)
        total += shares[rank]
    for rank in range(sources):
        shares[rank] = weight * top * shares[rank] / total
    return sources


@kernel(reorder=True)
def _add_feedback(
    units: Any, vectors: Any, keys: Any, count: int, shares: Any, term_sums: Any, summed: Any
) -> None:
    """Add to each of the first `count` keys its cosines with the best hits, by words and vectors.

    The best hits are the first keys, one for each of their `shares`. They are summed by those
    shares, their unit rows in `term_sums` and their vectors in `summed`, so that a hit needs one
    inner product with each. `term_sums` starts and ends as zeros.
    """
    ((starts, terms, values), centre), (codes, scales) = pointers((units, term_sums)), vectors
    summed[:] = 0
    for rank, share in enumerate(shares):
        document = _document(keys[rank])
        for entry in range(starts[document], starts[document + 1]):
            centre[terms[entry]] += share * values[entry]
        for dimension in range(len(summed)):
            summed[dimension] += share * scales[document] * codes[document, dimension]
    for rank in range(count):
        document, added = _document(keys[rank]), np.float32(0)
        for entry in range(starts[document], starts[document + 1]):
            added += centre[terms[entry]] * values[entry]
        if len(summed):
            product = _product(summed, codes, document)
            added += higher(scales[document] * product, np.float32(0))
        keys[rank] = _key(_score(keys[rank]) + added, document)
    for rank in range(len(shares)):
        document = _document(keys[rank])
        for entry in range(starts[document], starts[document + 1]):
            centre[terms[entry]] = 0
