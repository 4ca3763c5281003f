"""Fewer queries, for a method whose work grows with all pairs of words."""

import math
from collections.abc import Mapping

import numpy as np
from scipy import sparse

LEAST_QUERIES = {"valid": 200, "test": 300}


def sampled_queries(
    counts: Mapping[str, sparse.csr_array], seed: int, cap: float
) -> dict[str, np.ndarray]:
    """Positions in each held-out part: all, unless their work passes `cap` billion pairs of words.

    The draw depends on no method, so all are compared on the same queries. A cap of 0 is none.
    """
    work = counts["train"].nnz * sum(counts[part].nnz for part in LEAST_QUERIES) / 1e9
    share = cap / work if 0 < cap < work else 1
    random, positions = np.random.default_rng(seed), {}
    for part, least in LEAST_QUERIES.items():
        size = counts[part].shape[0]
        positions[part] = np.sort(random.permutation(size)[: max(math.ceil(share * size), least)])
    return positions
