"""A truncated SVD of Z = M diag(w) that follows w as it changes, by subspace iteration.

The state is an orthonormal block G of left singular vectors, a few more than were asked for. An
iteration forms P = Z Z' G and finds a small matrix W such that U = Z' G W are the right singular
vectors. Then Z U = P W holds the features and, with unit columns, is the next G. U is never formed.
"""

import numpy as np
from scipy import sparse

from termwise.algorithms.elsa.eigen import orthonormalize, significant_eigenpairs
from termwise.algorithms.elsa.gram import DocumentGram

# Iterate until the mean squared sine by which the vectors leave the block is below this.
# It leaves about the error of the thesis's randomized SVD at 200 components. With fewer, that SVD
# is nearly exact and iterations are cheap, so the tolerance shrinks, down to float32's resolution.
_TOLERANCE = 2e-3
_LEAST_TOLERANCE = 1e-5
# A direction that the first block lacks takes a few iterations to show up as drift.
_MIN_FIRST_ITERATIONS = 4
_MAX_ITERATIONS = 30
# Columns in a band, and how many times the tolerance may be left between bands.
_BAND, _COUPLING_SLACK = 128, 2


class TrackedSVD:
    """The top `n_components` singular triplets, or fewer if the matrix has lower rank."""

    def __init__(self, M: sparse.csr_array, n_components: int, rng: np.random.Generator) -> None:
        self._M, self._transposed = M, M.T
        self._gram = DocumentGram(M)
        self._rng = rng
        self._n_components = n_components
        self._width = min(_round_up(1.05 * n_components + 8), *M.shape)
        self.tolerance = _TOLERANCE * min(n_components / 200, 1) ** 2
        self._weights = np.ones(M.shape[1])
        self.singular_values = np.empty(0)
        self._block = np.empty((M.shape[0], 0), np.float32)
        self._shift = 0

    @property
    def left_vectors(self) -> np.ndarray:
        """Documents x components. Times the singular values, these are the features Z U."""
        return self._block[:, : len(self.singular_values)]

    def to_words(self, theta: np.ndarray) -> np.ndarray:
        """U theta, for components x outputs coefficients."""
        words = self._combine(theta)
        sigma = self.singular_values[:, None]
        if len(sigma) and sigma[0] > 100 * sigma[-1]:
            # Z magnifies rounding errors along the top vectors: measure them and take them out.
            left, reached = self.left_vectors, self._M @ (self._weights[:, None] * words)
            miss = left @ (sigma * theta).astype(np.float32) - reached
            words += self._combine(left.T @ miss.astype(np.float32) / sigma)
        return words

    def _combine(self, theta: np.ndarray) -> np.ndarray:
        mixed = (self._mixing @ theta).astype(self._source.dtype)
        return self._weights[:, None] * (self._transposed @ (self._source @ mixed))

    def update(self, weights: np.ndarray, *, in_bands: bool = False) -> list[np.ndarray]:
        """Returns each iteration's old x new rotation: roughly, what it did to `left_vectors`.

        `in_bands` is quicker after a small step. It finds as good a subspace, but vectors in
        different bands may be a few percent from singular, from orthogonal in U, and from sorted.
        """
        self._weights = weights
        width, tolerance, least = self._width, self.tolerance, 1
        # Under two whole bands save next to no time, yet lead training further astray.
        in_bands = in_bands and self._n_components > 2 * _BAND
        if not self._block.size:
            # Far from the answer, a wider block gains more per iteration than it costs.
            width = min(_round_up(1.5 * self._n_components + 8), *self._M.shape)
            tolerance, least, in_bands = tolerance / 10, _MIN_FIRST_ITERATIONS, False
            self._block = self._first_block(width)
        rotations = []
        for done in range(1, _MAX_ITERATIONS + 1):
            old, is_full = len(self.singular_values), self._block.shape[1] >= self._width > 0
            found = self._iterate_fast(in_bands and done == 1) if is_full else None
            drift, rotation = found or self._iterate_safely(width)
            rotations.append(rotation[:old, : self._n_components])
            if drift <= max(tolerance, _LEAST_TOLERANCE) and done >= least:
                break
        self._block = np.ascontiguousarray(self._block[:, : self._width])
        return rotations

    def _first_block(self, width: int) -> np.ndarray:
        """The heaviest columns of Z, with all the others mixed in faintly, made orthonormal."""
        n_terms = self._M.shape[1]
        energy = np.bincount(self._M.indices, self._M.data**2, n_terms) * self._weights**2
        order, places = np.argsort(-energy, kind="stable"), np.arange(n_terms)
        shares = np.where(places < width, 1, 0.1 * self._rng.standard_normal(n_terms))
        entries = shares * self._weights[order], (order, places % max(width, 1))
        columns = self._M @ sparse.csr_array(entries, shape=(n_terms, max(width, 1)))
        values, vectors = significant_eigenpairs((columns.T @ columns).toarray())
        return (columns @ (vectors / np.sqrt(values))).astype(np.float32)

    def _iterate_fast(self, in_bands: bool) -> tuple[float, np.ndarray] | None:
        """One float32 iteration. Returns the drift and rotation, or None if float32 falls short.

        As G is orthonormal, P'P is (Z Z')^2 within the block, so one Gram matrix gives both the
        rotation and the next block's scaling. U is then orthonormal to within the drift.
        """
        block, k = self._block, self._n_components
        with np.errstate(all="ignore"):
            product = self._gram.multiply(self._weights, block)
            small = (product.T @ product).astype(np.float64)
        if not np.isfinite(small).all():
            return None
        turn = orthonormalize(small, self._next_edges() if in_bands else [])
        if in_bands and not (turn and turn.separates(k, _COUPLING_SLACK * self.tolerance)):
            turn = orthonormalize(small, [])
        if turn is None:
            return None

        self.singular_values = turn.values[:k] ** 0.25
        self._source, self._mixing = block, turn.whitening[:, :k] * self.singular_values
        self._block = turn.apply(product)
        # G'P falls short of the square root of P'P by the part of P that lies outside the block.
        inside = np.einsum("ij,ij->j", block, product)[:k]
        shortfall = 1 - inside / (turn.rotation[:k] ** 2 @ np.sqrt(turn.values))
        return 2 * float(np.mean(shortfall + turn.coupling[:k])), turn.rotation

    def _next_edges(self) -> range:
        """They alternate, so that no two neighbours stay apart. The last band has the spares."""
        self._shift = _BAND // 2 - self._shift
        last = len(self.singular_values) - _BAND // 2 - self._shift
        return range(last, _BAND // 4, -_BAND)[::-1]

    def _iterate_safely(self, width: int) -> tuple[float, np.ndarray]:
        """One float64 Rayleigh-Ritz iteration that drops directions in which Z vanishes."""
        n_documents, present = self._block.shape
        block = self._block.astype(np.float64)
        if present < width:
            noise = self._rng.standard_normal((n_documents, width - present)) / np.sqrt(n_documents)
            block = np.hstack([block, noise - block @ (block.T @ noise)])
        product = self._gram.multiply(self._weights, block)
        values, vectors = significant_eigenpairs(block.T @ product)
        whitening = vectors / np.sqrt(values)
        features = product @ whitening
        values, vectors = significant_eigenpairs(features.T @ features)
        left = features @ (vectors / np.sqrt(values))

        k = self._n_components
        self.singular_values = np.sqrt(values[:k])
        self._source, self._mixing = block, whitening @ vectors[:, :k]
        self._block = left.astype(np.float32)
        overlap = block[:, :present].T @ left[:, :k]
        if len(values) < self._width or not len(values):
            return 0.0, overlap  # the block spans all of Z
        return 1 - float(np.mean(np.sum(overlap**2, axis=0))), overlap


def _round_up(width: float) -> int:
    """To whole SIMD registers."""
    return 16 * int(np.ceil(width / 16))
