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


class Turn(NamedTuple):
    bands: list[slice]
    whitening: np.ndarray  # triangular in the bands; the block times this is orthonormal
    rotation: np.ndarray  # each band's eigenvectors, along the diagonal
    values: np.ndarray
    coupling: np.ndarray  # a column's squared correlations with earlier bands, in sqrt(gram)

    def separates(self, k: int, tolerance: float) -> bool:
        """Whether the first k columns have the largest values, and are nearly eigenvectors."""
        is_top = self.values[:k].min() >= self.values[k:].max(initial=0)
        return is_top and self.coupling[:k].mean() <= tolerance

    def apply(self, block: np.ndarray) -> np.ndarray:
        out, whitening = aligned_empty(block.shape, block.dtype), self.whitening.astype(block.dtype)
        for band in self.bands:
            np.matmul(block[:, : band.stop], whitening[: band.stop, band], out=out[:, band])
        return out


def orthonormalize(gram: np.ndarray, edges: Sequence[int]) -> Turn | None:
    """Cholesky QR by bands of columns, each turned to the eigenvectors of what is new in it.

    With no `edges` this is one eigenproblem. None if a `gram` from float32 is not precise enough.
    """
    bands = [slice(*pair) for pair in pairwise([0, *edges, len(gram)])]
    whitening, rotation = np.zeros_like(gram), np.zeros_like(gram)
    values, coupling = np.zeros((2, len(gram)))
    for band in bands:
        done = slice(band.start)
        overlap = whitening[done, done].T @ gram[done, band]
        values[band], vectors = _graded_eigenpairs(gram[band, band] - overlap.T @ overlap)
        if values[band][-1] <= max(1e-18 * values[0], 1e-30):
            return None
        if (gram.diagonal()[band] @ vectors**2 > _MAX_CANCELLATION * values[band]).any():
            return None
        overlap, own, earlier = (
            overlap @ vectors,
            np.sqrt(values[band]),
            np.sqrt(values[done, None]),
        )
        rotation[band, band], whitening[band, band] = vectors, vectors / own
        whitening[done, band] = whitening[done, done] @ (overlap / -own)
        coupling[band] = np.sum((overlap / (earlier + own)) ** 2 * earlier / own, axis=0)
    return Turn(bands, whitening, rotation, values, coupling)


def significant_eigenpairs(gram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues that stand clear of rounding error, largest first, and their vectors."""
    values, vectors = np.linalg.eigh(gram)
    keep = np.flatnonzero(values > _RANK_CUTOFF * values.max(initial=0))[::-1]
    return values[keep], vectors[:, keep]


def _graded_eigenpairs(gram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All eigenpairs, largest first, of a matrix whose rows range from huge to tiny."""
    values, vectors = np.linalg.eigh(gram)
    if values[0] < 1e-12 * values[-1]:
        # The largest value's rounding error has swamped the smallest: solve those on their own.
        tail = values < 1e-6 * values[-1]
        values[tail], rotation = np.linalg.eigh(vectors[:, tail].T @ gram @ vectors[:, tail])
        vectors[:, tail] = vectors[:, tail] @ rotation
    return values[::-1], np.ascontiguousarray(vectors[:, ::-1])
