"""Nearest documents under the soft cosine measure, prepared once for any number of matrices.

`WIDE` queries at a time are multiplied by S into a dense terms × queries table. The training
documents stream over that table, and each query keeps only its best k.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.similarity.dataset_terms import DatasetTerms, RestrictedMatrix
from termwise.algorithms.similarity.inputs import as_document_pair, check_count, check_magnitude
from termwise.algorithms.similarity.quadratic_forms import Compressed, compressed, quadratic_forms
from termwise.core.errors import InputError
from termwise.core.jit import kernel
from termwise.core.simd import (
    WIDE,
    aligned_empty,
    greater,
    load_wide,
    lowest_bit,
    multiply_add,
    repeat_wide,
    store,
)
from termwise.core.threads import run_each, stretches

_ZERO = np.float32(0)


class SoftCosineSearch:
    """Queries and training documents, laid out for `neighbors` under one S after another.

    With `normalize=False` the score is the inner product x'Sy. Splits of one dataset can share
    much of the work: give each the same `terms`, and then the same `terms.restrict(S)` as its S.
    """

    def __init__(
        self,
        X_query: Any,
        X_train: Any,
        *,
        normalize: bool = True,
        terms: DatasetTerms | None = None,
    ) -> None:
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
        self._terms = terms or DatasetTerms(X_train, X_query)
        self._train = compressed(self._terms.renumber("X_train", X_train, train=True).tocsr())
        self._queries = _into_blocks(self._terms.renumber("X_query", X_query, train=False))

    def neighbors(
        self, k: int, S: Any = None, *, threads: int = 1
    ) -> tuple[np.ndarray, np.ndarray]:
        """`(similarities, indices)` as from `soft_cosine_neighbors`. No `S` means the identity."""
        check_count("k", k, 1)
        check_count("threads", threads, 1)
        if not isinstance(S, RestrictedMatrix):
            S = self._terms.restrict(S)
        if S.terms is not self._terms:
            raise InputError("S was restricted to other terms than this search was given")
        scales = self._train_scales(S, threads)
        shape = self._n_queries, min(k, self._n_train)
        similarities, indices = np.full(shape, -np.inf, np.float32), np.zeros(shape, np.int64)
        normalize = bool(self._normalize)

        def search(blocks: Iterator[int]) -> None:
            table = aligned_empty((len(self._terms.terms), WIDE), np.float32)
            for block in blocks:
                rows = slice(block * WIDE, (block + 1) * WIDE)
                query_scales = _expand(*self._queries, block, S.columns, normalize, table)
                _stream(self._train, scales, table, query_scales, similarities[rows], indices[rows])

        # Each thread keeps one table, and takes whichever block is next.
        run_each(search, [iter(range(-(-self._n_queries // WIDE)))] * threads, threads)
        return similarities, indices

    def _train_scales(self, S: RestrictedMatrix, threads: int) -> np.ndarray:
        if not self._normalize:
            return np.ones(self._n_train, np.float32)
        norms = np.zeros(self._n_train)
        folded, parts = S.folded(threads), stretches(self._train[0], threads)
        run_each(lambda part: quadratic_forms(self._train, folded, *part, norms), parts, threads)
        return inverse_roots(norms).astype(np.float32)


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
    return compressed(order), lanes[entries].astype(np.uint8)


@kernel()
def _expand(
    queries: Compressed,
    lanes: np.ndarray,
    block: int,
    S: Compressed,
    normalize: bool,
    table: np.ndarray,
) -> np.ndarray:
    """Set column q of the table to Sy for the block's query q. Return the queries' scales."""
    block_indptr, terms, weights = queries
    indptr, rows, data = S
    first, last = np.int64(block_indptr[block]), np.int64(block_indptr[block + 1])
    for row in range(len(table)):
        store(table, row * WIDE, repeat_wide(_ZERO))
    by_lane = np.zeros(WIDE, np.float32)
    held = int(first)
    while held < last:
        term, lane, weight = terms[held], lanes[held], weights[held]
        if held + 1 == last or terms[held + 1] != term:
            for entry in range(indptr[term], indptr[term + 1]):
                row = rows[entry]
                table[row, lane] = multiply_add(data[entry], weight, table[row, lane])
            held += 1
            continue
        store(by_lane, 0, repeat_wide(_ZERO))
        while held < last and terms[held] == term:
            by_lane[lanes[held]] = weights[held]
            held += 1
        shared = load_wide(by_lane, 0)
        for entry in range(indptr[term], indptr[term + 1]):
            at = rows[entry] * WIDE
            store(table, at, multiply_add(repeat_wide(data[entry]), shared, load_wide(table, at)))

    scales, norms = np.ones(WIDE, np.float32), np.zeros(WIDE)
    for held in range(first, last):
        norms[lanes[held]] += np.float64(weights[held]) * table[terms[held], lanes[held]]
    # As `inverse_roots`. Calling NumPy for each block would make the threads queue for the GIL.
    for query in range(WIDE if normalize else 0):
        scales[query] = 1 / np.sqrt(norms[query]) if norms[query] > 0 else 0
    return scales


@kernel(inline=True)
def _add_term(sums: Any, weight: float, table: np.ndarray, term: int) -> Any:
    return multiply_add(repeat_wide(weight), load_wide(table, term * WIDE), sums)


@kernel()
def _stream(
    train: Compressed,
    train_scales: np.ndarray,
    table: np.ndarray,
    query_scales: np.ndarray,
    similarities: np.ndarray,
    indices: np.ndarray,
) -> None:
    """Score every training document against the table, keeping each query's best in order."""
    indptr, terms, weights = train
    n_queries, k = similarities.shape
    one, two = np.uint64(1), np.uint64(2)
    scores = np.empty(WIDE, np.float32)
    bars = np.full(WIDE, np.inf, np.float32)
    bars[:n_queries] = -np.inf
    for document in range(len(train_scales)):
        # Two running sums hide the latency of the additions.
        even = odd = repeat_wide(_ZERO)
        held, last = indptr[document], indptr[document + 1]
        while held + one < last:
            even = _add_term(even, weights[held], table, terms[held])
            odd = _add_term(odd, weights[held + one], table, terms[held + one])
            held += two
        if held < last:
            even = _add_term(even, weights[held], table, terms[held])
        total = (even + odd) * repeat_wide(train_scales[document]) * load_wide(query_scales, 0)

        better = greater(total, load_wide(bars, 0))
        store(scores, 0, total)
        while better:
            query = lowest_bit(better)
            better &= better - 1
            score, rank = scores[query], min(k - 1, document)
            while rank > 0 and similarities[query, rank - 1] < score:
                similarities[query, rank] = similarities[query, rank - 1]
                indices[query, rank] = indices[query, rank - 1]
                rank -= 1
            similarities[query, rank], indices[query, rank] = score, document
            bars[query] = similarities[query, k - 1]
