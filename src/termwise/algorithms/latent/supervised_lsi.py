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
    """Return orthonormal directions as terms × components, in the order in which they were chosen.

    M is documents × terms. If its rank is below `n_components`, there are fewer directions.

    Each class is first cut to its own top `n_components` directions. Stacked, these are the rows
    of a matrix B, and the search runs on B B', whose size does not depend on the vocabulary.
    """
    rng = np.random.default_rng(seed)
    # These three lists go by class. A class's rows of B are `left.T @ matrix`.
    members = [np.flatnonzero(y == label) for label in np.unique(y)]
    matrices = [M[rows] for rows in members]
    lefts = [_left_vectors(matrix, n_components, rng) for matrix in matrices]
    gram_columns, mean_columns = [], []
    for matrix, left in zip(matrices, lefts, strict=True):
        products = M @ (matrix.T @ left)  # of all documents with this class's rows of B
        gram_blocks = [
            class_left.T @ products[rows] for class_left, rows in zip(lefts, members, strict=True)
        ]
        gram_columns.append(np.vstack(gram_blocks))
        mean_columns.append([products[rows].mean(axis=0) for rows in members])
    bounds = np.cumsum([0, *(left.shape[1] for left in lefts)])
    blocks = [slice(start, stop) for start, stop in pairwise(bounds)]
    mixing = _choose(np.hstack(gram_columns), np.hstack(mean_columns), blocks, n_components)
    basis = np.zeros((M.shape[1], mixing.shape[1]))
    for matrix, left, block in zip(matrices, lefts, blocks, strict=True):
        basis += matrix.T @ (left @ mixing[block])
    return basis


def _left_vectors(M: sparse.csr_array, n_components: int, rng: np.random.Generator) -> np.ndarray:
    """Return M's top left singular vectors, as float64 documents × components."""
    svd = TrackedSVD(M, n_components, rng)
    svd.update(np.ones(M.shape[1]))
    return svd.left_vectors.astype(np.float64)


def _choose(
    gram: np.ndarray, means: np.ndarray, blocks: list[slice], n_components: int
) -> np.ndarray:
    """Return the chosen directions as mixtures of the rows of B: rows of B × components.

    `gram` is B B', `means` is the classes' mean documents times B', and `blocks` has each class's
    slice of B's rows. In each round, every class offers the top singular direction of what is left
    of its rows. The one along which the class means spread furthest is chosen, and is projected out
    of all rows.
    """
    mixing = np.zeros((len(gram), n_components))
    projections = np.zeros_like(mixing)  # of B's rows on the chosen directions
    remaining = [(block, gram[block, block].copy()) for block in blocks if block.stop > block.start]
    floor = _EXHAUSTED * gram.diagonal().max(initial=0)
    for component in range(n_components):
        candidates = []
        for block, remaining_gram in remaining:
            last = len(remaining_gram) - 1
            eigenvalues, eigenvectors = linalg.eigh(remaining_gram, subset_by_index=[last, last])
            top_value, top_vector = eigenvalues[0], eigenvectors[:, 0]
            if top_value > floor:
                # A mixture of the class's rows, less its part along the earlier directions.
                candidate = -mixing @ (top_vector @ projections[block])
                candidate[block] += top_vector
                candidates.append(candidate / np.sqrt(top_value))
        if not candidates:
            return mixing[:, :component]
        mixing[:, component] = max(candidates, key=lambda candidate: np.ptp(means @ candidate))
        projection = gram @ mixing[:, component]
        projections[:, component] = projection
        for block, remaining_gram in remaining:
            remaining_gram -= np.outer(projection[block], projection[block])
    return mixing
