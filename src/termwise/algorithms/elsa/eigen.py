"""The small eigenproblems by which a tall block is made orthonormal, given its Gram matrix."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from termwise.core.simd import aligned_empty

# An eigenvalue below this share of the largest is rounding error in a float64 Gram matrix.
_RANK_CUTOFF = 1e-13
# Cancellation may magnify float32's rounding error by this much before float64 takes over.
_MAX_CANCELLATION = 1e4


class Orthonormalization(NamedTuple):
    """How to make a tall block's columns orthonormal. The matrices are columns × columns."""

    bands: list[slice]  # the groups of columns that were treated together
    whitening: np.ndarray  # triangular in the bands; the block times this is orthonormal
    rotation: np.ndarray  # each band's eigenvectors, along the diagonal
    values: np.ndarray  # each band's eigenvalues, largest first
    coupling: np.ndarray  # a column's squared correlations with earlier bands, in sqrt(gram)

    def separates(self, k: int, tolerance: float) -> bool:
        """Return whether the first k columns have the top values, and are nearly eigenvectors."""
        is_top = self.values[:k].min() >= self.values[k:].max(initial=0)
        return is_top and self.coupling[:k].mean() <= tolerance

    def apply(self, block: np.ndarray) -> np.ndarray:
        """Return the orthonormal `block @ whitening`, skipping the zeros below the bands."""
        out = aligned_empty(block.shape, block.dtype)
        whitening = self.whitening.astype(block.dtype)
        for band in self.bands:
            np.matmul(block[:, : band.stop], whitening[: band.stop, band], out=out[:, band])
        return out


def orthonormalize(gram: np.ndarray, edges: Sequence[int]) -> Orthonormalization | None:
    """Return how to make a block B orthonormal, given only its `gram` matrix B'B.

    This is Cholesky QR by bands of columns, which are cut at `edges`. Each band loses its part
    along the earlier bands, and is turned to the eigenvectors of what is left. With no `edges` it
    is one eigenproblem. The result is None if a `gram` from float32 is not precise enough.
    """
    bands = [slice(start, stop) for start, stop in pairwise([0, *edges, len(gram)])]
    whitening, rotation = np.zeros_like(gram), np.zeros_like(gram)
    values, coupling = np.zeros((2, len(gram)))
    for band in bands:
        earlier = slice(band.start)
        # The band's coordinates along the orthonormal columns that are already made.
        overlap = whitening[earlier, earlier].T @ gram[earlier, band]
        values[band], vectors = _graded_eigenpairs(gram[band, band] - overlap.T @ overlap)
        if values[band][-1] <= max(1e-18 * values[0], 1e-30):
            return None  # the block has lost rank
        if (gram.diagonal()[band] @ vectors**2 > _MAX_CANCELLATION * values[band]).any():
            return None  # a new column is a small difference of large ones
        overlap = overlap @ vectors
        norms = np.sqrt(values[band])
        earlier_norms = np.sqrt(values[earlier, None])
        rotation[band, band] = vectors
        whitening[band, band] = vectors / norms
        whitening[earlier, band] = whitening[earlier, earlier] @ (overlap / -norms)
        squared_correlations = (overlap / (earlier_norms + norms)) ** 2 * earlier_norms / norms
        coupling[band] = np.sum(squared_correlations, axis=0)
    return Orthonormalization(bands, whitening, rotation, values, coupling)


def significant_eigenpairs(gram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the eigenvalues above rounding error, largest first, and their vectors as columns."""
    values, vectors = np.linalg.eigh(gram)
    keep = np.flatnonzero(values > _RANK_CUTOFF * values.max(initial=0))[::-1]
    return values[keep], vectors[:, keep]


def _graded_eigenpairs(gram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return all eigenpairs, largest first, of a matrix whose rows range from huge to tiny."""
    values, vectors = np.linalg.eigh(gram)
    if values[0] < 1e-12 * values[-1]:
        # The largest value's rounding error has swamped the smallest: solve those on their own.
        tail = values < 1e-6 * values[-1]
        values[tail], rotation = np.linalg.eigh(vectors[:, tail].T @ gram @ vectors[:, tail])
        vectors[:, tail] = vectors[:, tail] @ rotation
    return values[::-1], np.ascontiguousarray(vectors[:, ::-1])
