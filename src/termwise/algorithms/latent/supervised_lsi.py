"""Supervised LSI (Sun et al., 2004): pick directions one by one, by how they part the classes."""

from itertools import pairwise

import numpy as np
from scipy import linalg, sparse

from termwise.algorithms.elsa.subspace import TrackedSVD

# A class with less than this share of the largest squared singular value left is used up.
_EXHAUSTED = 1e-6


def supervised_basis(
    M: sparse.csr_array, y: np.ndarray, n_components: int, seed: int
) -> np.ndarray:
    """Terms x components, orthonormal, in the order chosen. Fewer if M has lower rank.

    Each class is first cut to its own top `n_components` directions. Stacked, these are the rows
    of a matrix B, and the search runs on B B', whose size does not depend on the vocabulary.
    """
    rng = np.random.default_rng(seed)
    members = [np.flatnonzero(y == label) for label in np.unique(y)]
    parts = [M[rows] for rows in members]
    lefts = [_left_vectors(part, n_components, rng) for part in parts]
    gram, means = [], []
    for part, left in zip(parts, lefts, strict=True):
        products = M @ (part.T @ left)
        gram.append(np.vstack([L.T @ products[i] for L, i in zip(lefts, members, strict=True)]))
        means.append([products[rows].mean(axis=0) for rows in members])
    bounds = np.cumsum([0, *(left.shape[1] for left in lefts)])
    blocks = [slice(*pair) for pair in pairwise(bounds)]
    mixing = _choose(np.hstack(gram), np.hstack(means), blocks, n_components)
    basis = np.zeros((M.shape[1], mixing.shape[1]))
    for part, left, block in zip(parts, lefts, blocks, strict=True):
        basis += part.T @ (left @ mixing[block])
    return basis


def _left_vectors(M: sparse.csr_array, n_components: int, rng: np.random.Generator) -> np.ndarray:
    svd = TrackedSVD(M, n_components, rng)
    svd.update(np.ones(M.shape[1]))
    return svd.left_vectors.astype(np.float64)


def _choose(
    gram: np.ndarray, means: np.ndarray, blocks: list[slice], n_components: int
) -> np.ndarray:
    """The chosen directions as mixtures of B's rows. `means` is the class means times B'."""
    mixing = np.zeros((len(gram), n_components))
    projections = np.zeros_like(mixing)  # of B's rows on the chosen directions
    remaining = [(block, gram[block, block].copy()) for block in blocks if block.stop > block.start]
    floor = _EXHAUSTED * gram.diagonal().max(initial=0)
    for done in range(n_components):
        candidates = []
        for block, rest in remaining:
            (value,), vector = linalg.eigh(rest, subset_by_index=[len(rest) - 1] * 2)
            if value > floor:
                candidate = -mixing @ (vector[:, 0] @ projections[block])
                candidate[block] += vector[:, 0]
                candidates.append(candidate / np.sqrt(value))
        if not candidates:
            return mixing[:, :done]
        mixing[:, done] = max(candidates, key=lambda candidate: np.ptp(means @ candidate))
        projections[:, done] = removed = gram @ mixing[:, done]
        for block, rest in remaining:
            rest -= np.outer(removed[block], removed[block])
    return mixing
