"""Sharing out calls to kernels, which release the GIL."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np


def run_each(work: Callable[[Any], Any], items: Iterable[Any], threads: int) -> list[Any]:
    """`work(item)` for every item, in their order."""
    if threads == 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


def stretches(indptr: np.ndarray, threads: int) -> list[tuple[int, int]]:
    """Cut a compressed matrix's rows into a few (start, stop) per thread, with equal entries."""
    parts = 1 if threads == 1 else min(4 * threads, 16)
    inner = np.searchsorted(indptr, np.arange(1, parts, dtype=indptr.dtype) * (indptr[-1] // parts))
    return list(pairwise([0, *inner.tolist(), len(indptr) - 1]))
