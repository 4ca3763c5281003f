"""Nearest documents under the soft cosine measure, prepared once for any number of matrices.

`WIDE` queries at a time are multiplied by S into a dense terms × queries table. The training
documents stream over that table, and each query keeps only its best k.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.similarity.dataset_terms import DatasetTerms, RestrictedMatrix
from termwise.algorithms.similarity.inputs import as_document_pair, check_magnitude
from termwise.algorithms.similarity.quadratic_forms import Compressed, compressed, quadratic_forms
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
        X_query: Any,
        X_train: Any,
        *,
        normalize: bool = True,
        terms: DatasetTerms | None = None,
        checked: bool = False,
    ) -> None:
        if not checked:
            X_query, X_train = as_document_pair(X_query=X_query, X_train=X_train)
        self._n_queries, self._n_train = X_query.shape[0], X_train.shape[0]
        if self._n_train == 0:
            raise InputError("X_train has no documents")
        self._normalize = normalize
        for name, X in ("X_query", X_query), ("X_train", X_train):
            if normalize:
                scale_rows(X)
            else:
                check_magnitude(name, X.data)
        self._terms = terms = terms or DatasetTerms(X_train, X_query, checked=True)
        self._train = compressed(
            terms.renumber("X_train", X_train, train=True).tocsr(), terms.dtype
        )
        self._queries = _into_blocks(terms.renumber("X_query", X_query, train=False))

    def neighbors(
        self, k: int, S: Any = None, *, threads: int = 1
    ) -> tuple[np.ndarray, np.ndarray]:
        """`(similarities, indices)` as from `soft_cosine_neighbors`. No `S` means the identity."""
        check_count("k", k, 1)
        check_count("threads", threads, 1)
        shape = self._n_queries, min(int(k), self._n_train)
        similarities, indices = (
            np.full(shape, -np.inf, self._terms.dtype),
            np.zeros(shape, np.int64),
        )
        self._each_block(_keep_best, (similarities, indices), S, threads)
        return similarities, indices

    def all_pairs(self, S: Any = None) -> np.ndarray:
        """Every score, as training documents × queries."""
        scores = np.empty((self._n_train, self._n_queries), self._terms.dtype)
        self._each_block(_keep_all, scores, S, 1)
        return scores

    def _each_block(self, keep: Callable[..., None], out: Any, S: Any, threads: int) -> None:
        if not isinstance(S, RestrictedMatrix):
            S = self._terms.restrict(S)
        if S.terms is not self._terms:
            raise InputError("S was restricted to other terms than this search was given")
        dtype, normalize = self._terms.dtype, bool(self._normalize)
        scales = np.ones(self._n_train, dtype)
        if normalize:
            scales[:] = inverse_roots(quadratic_forms(self._train, S.folded(threads), threads))

        def search(blocks: Iterator[int]) -> None:
            table = aligned_empty((len(self._terms.terms), WIDE), dtype)
            # The queries' scales, and two rows of scratch.
            per_query, norms = aligned_empty((3, WIDE), dtype), np.empty(WIDE)
            for block in blocks:
                _expand(
                    self._queries, block, S.columns, normalize, (table, per_query, norms, dtype(0))
                )
                keep((self._train, scales, table, per_query, dtype(0)), block * WIDE, out)

        # Each thread keeps one table, and takes whichever block is next.
        run_each(search, [iter(range(-(-self._n_queries // WIDE)))] * threads, threads)


def inverse_roots(squared_norms: np.ndarray) -> np.ndarray:
    """1 / sqrt(x'Sx), or 0 where x'Sx is not positive."""
    return 1 / np.sqrt(np.where(squared_norms > 0, squared_norms, np.inf))


def scale_rows(X: sparse.csr_array) -> None:
    """Scale each row's largest weight to 1: nothing overflows, and proportional rows tie."""
    lengths = np.diff(X.indptr)
    largest = np.maximum.reduceat(np.abs(X.data), X.indptr[:-1][lengths > 0])
    X.data /= np.repeat(largest, lengths[lengths > 0])


def _into_blocks(X: sparse.csc_array) -> tuple[Compressed, np.ndarray]:
    """One row per block of queries, with its entries by ascending term; and each entry's lane."""
    blocks, lanes = np.divmod(X.indices, WIDE)
    shape = -(-X.shape[0] // WIDE), X.shape[1]
    # The conversion is a stable counting sort, and keeps repeated entries apart.
    order = sparse.csc_array((np.arange(X.nnz), blocks, X.indptr), shape=shape).tocsr()
    entries = order.data
    order.data = X.data[entries]
    return compressed(order, X.dtype), lanes[entries].astype(np.uint8)


@kernel()
def _expand(queries: Any, block: int, S: Compressed, normalize: bool, target: Any) -> None:
    """Set column q of the table to Sy for the block's query q, and the queries' scales."""
    ((block_indptr, terms, weights), lanes), (indptr, rows, data) = pointers((queries, S))
    table, scales, norms, zero = pointers(target)
    first, last, by_lane = block_indptr[block], block_indptr[block + 1], shifted(scales, WIDE)
    for at in range(0, target[0].size, WIDE):
        store(table, at, repeat_wide(zero))
    held = first
    while held < last:
        term, lane, weight = terms[held], lanes[held], weights[held]
        if held + 1 == last or terms[held + 1] != term:
            for entry in range(indptr[term], indptr[term + 1]):
                at = rows[entry] * WIDE + lane
                table[at] = multiply_add(data[entry], weight, table[at])
            held += 1
            continue
        store(by_lane, 0, repeat_wide(zero))
        while held < last and terms[held] == term:
            by_lane[lanes[held]] = weights[held]
            held += 1
        shared = load_wide(by_lane, 0)
        for entry in range(indptr[term], indptr[term + 1]):
            at = rows[entry] * WIDE
            store(table, at, multiply_add(repeat_wide(data[entry]), shared, load_wide(table, at)))

    store(norms, 0, repeat_wide(0.0))
    for held in range(first, last):
        norms[lanes[held]] += np.float64(weights[held]) * table[terms[held] * WIDE + lanes[held]]
    # As `inverse_roots`. Calling NumPy for each block would make the threads queue for the GIL.
    for query in range(WIDE):
        scales[query] = (1 / root(norms[query]) if norms[query] > 0 else 0) if normalize else 1


@kernel(inline=True)
def _scores(sides: Any, document: int) -> Any:
    """One training document against the block's queries."""
    (indptr, terms, weights), scales, table, query_scales, zero = sides
    # Two running sums hide the latency of the additions.
    even = odd = repeat_wide(zero)
    held, last = indptr[document], indptr[document + 1]
    while held + 1 < last:
        even = multiply_add(repeat_wide(weights[held]), load_wide(table, terms[held] * WIDE), even)
        held += 1
        odd = multiply_add(repeat_wide(weights[held]), load_wide(table, terms[held] * WIDE), odd)
        held += 1
    if held < last:
        even = multiply_add(repeat_wide(weights[held]), load_wide(table, terms[held] * WIDE), even)
    return (even + odd) * repeat_wide(scales[document]) * load_wide(query_scales, 0)


@kernel()
def _keep_all(arrays: Any, first: int, out: np.ndarray) -> None:
    sides, (n_train, n_queries) = pointers(arrays), out.shape
    scores = shifted(sides[3], WIDE)
    for document in range(n_train):
        store(scores, 0, _scores(sides, document))
        row = shifted(pointers(out), document * n_queries + first)
        for query in range(lower(WIDE, n_queries - first)):
            row[query] = scores[query]


@kernel()
def _keep_best(arrays: Any, first: int, out: Any) -> None:
    """Score every training document against the table, keeping each query's best in order."""
    sides, (similarities, indices), (n_queries, k) = pointers(arrays), pointers(out), out[0].shape
    scores, bars = shifted(sides[3], WIDE), shifted(sides[3], 2 * WIDE)
    for query in range(WIDE):
        bars[query] = -np.inf if first + query < n_queries else np.inf
    for document in range(len(arrays[1])):
        total = _scores(sides, document)
        better = greater(total, load_wide(bars, 0))
        store(scores, 0, total)
        while better:
            query = lowest_bit(better)
            better &= better - 1
            score, best = scores[query], (first + query) * k
            at = best + lower(k - 1, document)
            while at > best and similarities[at - 1] < score:
                similarities[at], indices[at] = similarities[at - 1], indices[at - 1]
                at -= 1
            similarities[at], indices[at] = score, document
            bars[query] = similarities[best + k - 1]
