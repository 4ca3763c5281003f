"""Nearest documents under the soft cosine measure, prepared once for any number of matrices.

`WIDE` queries at a time are multiplied by S into a dense terms × queries table. The training
documents stream over that table, and each query keeps only its best k.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.similarity.dataset_terms import DatasetTerms, RestrictedMatrix
from termwise.algorithms.similarity.inputs import as_document_pair, check_magnitude
from termwise.algorithms.similarity.quadratic_forms import Compressed, compressed, quadratic_forms
from termwise.core.arrays import MatrixLike
from termwise.core.checks import check_count
from termwise.core.errors import InputError
from termwise.core.jit import kernel
from termwise.core.simd import (
    WIDE,
    aligned_empty,
    greater,
    load_wide,
    lower,
    lowest_bit,
    multiply_add,
    pointers,
    repeat_wide,
    root,
    shifted,
    store,
)
from termwise.core.threads import run_each


class SoftCosineSearch:
    """Queries and training documents, laid out for `neighbors` under one S after another.

    With `normalize=False` the score is the inner product x'Sy. Splits of one dataset can share
    much of the work: give each the same `terms`, and then the same `terms.restrict(S)` as its S.
    `checked` hands over matrices from `as_document_pair`, which are then changed in place.
    """

    def __init__(
        self,
        X_query: MatrixLike,
        X_train: MatrixLike,
        *,
        normalize: bool = True,
        terms: DatasetTerms | None = None,
        checked: bool = False,
    ) -> None:
        queries: sparse.csr_array = X_query
        train: sparse.csr_array = X_train
        if not checked:
            queries, train = as_document_pair(X_query=X_query, X_train=X_train)
        self._n_queries, self._n_train = queries.shape[0], train.shape[0]
        if self._n_train == 0:
            raise InputError("X_train has no documents")
        self._normalize = normalize
        for name, X in ("X_query", queries), ("X_train", train):
            if normalize:
                scale_rows(X)
            else:
                check_magnitude(name, X.data)
        self._terms = terms or DatasetTerms(train, queries, checked=True)
        renumbered_train = self._terms.renumber("X_train", train, train=True).tocsr()
        self._train = compressed(renumbered_train, self._terms.dtype)
        self._queries = _into_blocks(self._terms.renumber("X_query", queries, train=False))

    def neighbors(
        self, k: int, S: MatrixLike | RestrictedMatrix | None = None, *, threads: int = 1
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the similarities and indices of each query's k most similar training documents.

        Both are queries × min(k, training documents), most similar first, and ties go to the lowest
        index. S is terms × terms, and no `S` means the identity.
        """
        check_count("k", k, 1)
        check_count("threads", threads, 1)
        shape = self._n_queries, min(int(k), self._n_train)
        similarities = np.full(shape, -np.inf, self._terms.dtype)
        indices = np.zeros(shape, np.int64)
        self._each_block(_keep_best, (similarities, indices), S, threads)
        return similarities, indices

    def all_pairs(self, S: MatrixLike | RestrictedMatrix | None = None) -> np.ndarray:
        """Return every score under S, as training documents × queries."""
        scores = np.empty((self._n_train, self._n_queries), self._terms.dtype)
        self._each_block(_keep_all, scores, S, 1)
        return scores

    def _each_block(
        self,
        keep: Callable[..., None],
        out: np.ndarray | tuple[np.ndarray, np.ndarray],
        S: MatrixLike | RestrictedMatrix | None,
        threads: int,
    ) -> None:
        """Multiply each block of queries by S, and let the kernel `keep` score it into `out`."""
        matrix = S if isinstance(S, RestrictedMatrix) else self._terms.restrict(S)
        if matrix.terms is not self._terms:
            raise InputError("S was restricted to other terms than this search was given")
        dtype = self._terms.dtype
        zero = dtype(0)  # tells the kernels the precision
        normalize = bool(self._normalize)
        train_scales = np.ones(self._n_train, dtype)
        if normalize:
            squared_norms = quadratic_forms(self._train, matrix.folded(threads), threads)
            train_scales[:] = inverse_roots(squared_norms)

        def search(blocks: Iterator[int]) -> None:
            table = aligned_empty((len(self._terms.terms), WIDE), dtype)
            per_query = aligned_empty((3, WIDE), dtype)  # their scales, and two rows of scratch
            target = table, per_query, np.empty(WIDE), zero
            for block in blocks:
                _expand(self._queries, block, matrix.columns, normalize, target)
                keep((self._train, train_scales, table, per_query, zero), block * WIDE, out)

        # The threads share one iterator: each keeps its table, and takes whichever block is next.
        all_blocks = iter(range(math.ceil(self._n_queries / WIDE)))
        run_each(search, [all_blocks] * threads, threads)


def inverse_roots(squared_norms: np.ndarray) -> np.ndarray:
    """Return 1 / sqrt of each squared norm x'Sx, or 0 where that is not positive."""
    return 1 / np.sqrt(np.where(squared_norms > 0, squared_norms, np.inf))


def scale_rows(X: sparse.csr_array) -> None:
    """Scale each row in place to a largest magnitude of 1.

    Then nothing overflows, and proportional rows tie.
    """
    lengths = np.diff(X.indptr)
    largest = np.maximum.reduceat(np.abs(X.data), X.indptr[:-1][lengths > 0])
    X.data /= np.repeat(largest, lengths[lengths > 0])


def _into_blocks(X: sparse.csc_array) -> tuple[Compressed, np.ndarray]:
    """Return the queries × terms X as a CSR row per block of `WIDE` queries, and entries' lanes.

    A row's entries go by ascending term. An entry's lane is its query's place in the block.
    """
    blocks, lanes = np.divmod(X.indices, WIDE)
    shape = math.ceil(X.shape[0] / WIDE), X.shape[1]
    # The conversion is a stable counting sort, and keeps repeated entries apart. It carries each
    # entry's number in place of its value, so that the lanes can follow.
    by_block = sparse.csc_array((np.arange(X.nnz), blocks, X.indptr), shape=shape).tocsr()
    entries = by_block.data
    by_block.data = X.data[entries]
    return compressed(by_block, X.dtype), lanes[entries].astype(np.uint8)


@kernel()
def _expand(queries: Any, block: int, S: Compressed, normalize: bool, target: Any) -> None:
    """Set column q of the terms × `WIDE` table to Sy, where y is the block's query q.

    Also set each query's scale: 1 / sqrt(y'Sy) if `normalize`, else 1. `target` holds the table,
    the scales with scratch after them, scratch for y'Sy, and a zero of the table's type. A term
    that several queries hold is added to all their columns at once.
    """
    ((block_indptr, terms, weights), lanes), (indptr, rows, data) = pointers((queries, S))
    table, scales, norms, zero = pointers(target)
    first, last, by_lane = block_indptr[block], block_indptr[block + 1], shifted(scales, WIDE)
    for at in range(0, target[0].size, WIDE):
        store(table, at, repeat_wide(zero))
    query_entry = first
    while query_entry < last:
        term, lane, weight = terms[query_entry], lanes[query_entry], weights[query_entry]
        if query_entry + 1 == last or terms[query_entry + 1] != term:
            for entry in range(indptr[term], indptr[term + 1]):
                at = rows[entry] * WIDE + lane
                table[at] = multiply_add(data[entry], weight, table[at])
            query_entry += 1
            continue
        store(by_lane, 0, repeat_wide(zero))
        while query_entry < last and terms[query_entry] == term:
            by_lane[lanes[query_entry]] = weights[query_entry]
            query_entry += 1
        lane_weights = load_wide(by_lane, 0)
        for entry in range(indptr[term], indptr[term + 1]):
            at = rows[entry] * WIDE
            store(
                table,
                at,
                multiply_add(repeat_wide(data[entry]), lane_weights, load_wide(table, at)),
            )

    store(norms, 0, repeat_wide(0.0))
    for query_entry in range(first, last):
        norms[lanes[query_entry]] += (
            np.float64(weights[query_entry]) * table[terms[query_entry] * WIDE + lanes[query_entry]]
        )
    # As `inverse_roots`. Calling NumPy for each block would make the threads queue for the GIL.
    for query in range(WIDE):
        scales[query] = (1 / root(norms[query]) if norms[query] > 0 else 0) if normalize else 1


@kernel(inline=True)
def _scores(operands: Any, document: int) -> Any:
    """Return one training document's scores against the block's queries, a lane for each.

    A score is the document times the query's column of the table, times the scales of both.
    """
    (indptr, terms, weights), scales, table, query_scales, zero = operands
    # Two running sums hide the latency of the additions.
    even = odd = repeat_wide(zero)
    entry, last = indptr[document], indptr[document + 1]
    while entry + 1 < last:
        even = multiply_add(
            repeat_wide(weights[entry]), load_wide(table, terms[entry] * WIDE), even
        )
        entry += 1
        odd = multiply_add(repeat_wide(weights[entry]), load_wide(table, terms[entry] * WIDE), odd)
        entry += 1
    if entry < last:
        even = multiply_add(
            repeat_wide(weights[entry]), load_wide(table, terms[entry] * WIDE), even
        )
    return (even + odd) * repeat_wide(scales[document]) * load_wide(query_scales, 0)


@kernel()
def _keep_all(arrays: Any, first: int, out: np.ndarray) -> None:
    """Write every training document's scores against the table into `out`.

    `out` is training documents × queries, and the table's queries are those from `first` on.
    """
    operands, (n_train, n_queries) = pointers(arrays), out.shape
    scores = shifted(operands[3], WIDE)
    for document in range(n_train):
        store(scores, 0, _scores(operands, document))
        row = shifted(pointers(out), document * n_queries + first)
        for query in range(lower(WIDE, n_queries - first)):
            row[query] = scores[query]


@kernel()
def _keep_best(arrays: Any, first: int, out: Any) -> None:
    """Score every training document against the table, keeping each query's best in order.

    `out` holds the similarities and the indices, each queries × k. The table's queries are those
    from `first` on. A query's bar is its k-th score so far, which a document must exceed.
    """
    operands, (similarities, indices), (n_queries, k) = (
        pointers(arrays),
        pointers(out),
        out[0].shape,
    )
    scores, bars = shifted(operands[3], WIDE), shifted(operands[3], 2 * WIDE)
    for query in range(WIDE):
        bars[query] = -np.inf if first + query < n_queries else np.inf
    for document in range(len(arrays[1])):
        total = _scores(operands, document)
        better = greater(total, load_wide(bars, 0))
        store(scores, 0, total)
        while better:
            query = lowest_bit(better)
            better &= better - 1
            score, row_start = scores[query], (first + query) * k
            at = row_start + lower(k - 1, document)
            while at > row_start and similarities[at - 1] < score:
                similarities[at], indices[at] = similarities[at - 1], indices[at - 1]
                at -= 1
            similarities[at], indices[at] = score, document
            bars[query] = similarities[row_start + k - 1]
