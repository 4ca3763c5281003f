"""Fewer queries, for a method whose work grows with all pairs of words."""

import math
from collections.abc import Mapping

import numpy as np
from scipy import sparse

LEAST_QUERIES = {"valid": 200, "test": 300}


def sampled_queries(
    counts: Mapping[str, sparse.csr_array], seed: int, cap: float
) -> dict[str, np.ndarray]:
    """Return the sorted positions of the documents to classify in the parts `valid` and `test`.

    `counts` has each part's documents × terms matrix. All are classified, unless that would compare
    over `cap` billion pairs of words; a cap of 0 is none. The draw depends on no method, so all
    methods are compared on the same queries.
    """
    work = counts["train"].nnz * sum(counts[part].nnz for part in LEAST_QUERIES) / 1e9
    share = cap / work if 0 < cap < work else 1
    random = np.random.default_rng(seed)
    positions = {}
    for part, least in LEAST_QUERIES.items():
        size = counts[part].shape[0]
        sample_size = max(math.ceil(share * size), least)
        positions[part] = np.sort(random.permutation(size)[:sample_size])
    return positions
