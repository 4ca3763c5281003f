"""A truncated SVD of Z = M diag(w) that follows w as it changes, by subspace iteration.

The state is an orthonormal block G of left singular vectors, a few more than were asked for. An
iteration forms P = Z Z' G and finds a small matrix W such that U = Z' G W are the right singular
vectors. Then Z U = P W holds the features and, with unit columns, is the next G. U is never formed.
"""

import numpy as np
from scipy import sparse

from termwise.algorithms.elsa.eigen import orthonormalize, significant_eigenpairs
from termwise.algorithms.elsa.gram import DocumentGram

# Iterate until the drift, the mean squared sine by which vectors leave the block, is below this.
# It leaves about the error of the thesis's randomized SVD at 200 components. With fewer, that SVD
# is nearly exact and iterations are cheap, so the tolerance shrinks, down to float32's resolution.
_TOLERANCE = 2e-3
_LEAST_TOLERANCE = 1e-5
# A direction that the first block lacks takes a few iterations to show up as drift.
_MIN_FIRST_ITERATIONS = 4
_MAX_ITERATIONS = 30
# After a small step the block is made orthonormal in bands of so many columns, which is quicker.
_BAND = 128
# The coupling that this leaves between bands may be so many times the tolerance.
_COUPLING_SLACK = 2


class TrackedSVD:
    """The top `n_components` singular triplets of Z = M diag(w), or fewer if its rank is lower.

    M is documents × terms. There are none until `update` is called with the word weights w.
    """

    def __init__(self, M: sparse.csr_array, n_components: int, rng: np.random.Generator) -> None:
        self._M = M
        self._transposed = M.T
        self._gram = DocumentGram(M)
        self._rng = rng
        self._n_components = n_components
        # Spare columns in the block make the last components converge sooner.
        self._width = min(_round_up(1.05 * n_components + 8), *M.shape)
        self.tolerance = _TOLERANCE * min(n_components / 200, 1) ** 2
        self._weights = np.ones(M.shape[1])
        self.singular_values = np.empty(0)
        self._block = np.empty((M.shape[0], 0), np.float32)  # G, documents × width
        self._band_shift = 0

    @property
    def left_vectors(self) -> np.ndarray:
        """Return the documents × components left singular vectors.

        Times the singular values, these are the features Z U.
        """
        return self._block[:, : len(self.singular_values)]

    def to_words(self, theta: np.ndarray) -> np.ndarray:
        """Return U theta (terms × outputs) for the components × outputs coefficients `theta`.

        U holds the right singular vectors, so the identity matrix as `theta` gives them.
        """
        direction = self._times_right_vectors(theta)
        sigma = self.singular_values[:, None]
        if len(sigma) and sigma[0] > 100 * sigma[-1]:
            # Z magnifies rounding errors along the top vectors: measure them and take them out.
            left = self.left_vectors
            margins = self._M @ (self._weights[:, None] * direction)
            margin_errors = left @ (sigma * theta).astype(np.float32) - margins
            correction = left.T @ margin_errors.astype(np.float32) / sigma
            direction += self._times_right_vectors(correction)
        return direction

    def _times_right_vectors(self, theta: np.ndarray) -> np.ndarray:
        """Return U theta as Z' G W theta, with the last iteration's block G and mixing W."""
        mixed = (self._mixing @ theta).astype(self._source_block.dtype)
        return self._weights[:, None] * (self._transposed @ (self._source_block @ mixed))

    def update(self, weights: np.ndarray, *, in_bands: bool = False) -> list[np.ndarray]:
        """Iterate to the SVD of M diag(weights), and return each iteration's rotation.

        A rotation is old × new components: roughly, what the iteration did to `left_vectors`.

        `in_bands` is quicker after a small step. It finds as good a subspace, but vectors in
        different bands may be a few percent from singular, from orthogonal in U, and from sorted.
        """
        self._weights = weights
        if self._block.size:
            width = self._width
            tolerance = self.tolerance
            least_iterations = 1
            # Under two whole bands save next to no time, yet lead training further astray.
            in_bands = in_bands and self._n_components > 2 * _BAND
        else:
            # Far from the answer, a wider block gains more per iteration than it costs.
            width = min(_round_up(1.5 * self._n_components + 8), *self._M.shape)
            tolerance = self.tolerance / 10
            least_iterations = _MIN_FIRST_ITERATIONS
            in_bands = False
            self._block = self._first_block(width)
        rotations = []
        for iteration in range(1, _MAX_ITERATIONS + 1):
            old_components = len(self.singular_values)
            is_full = self._block.shape[1] >= self._width > 0
            fast_result = self._iterate_fast(in_bands and iteration == 1) if is_full else None
            drift, rotation = fast_result or self._iterate_safely(width)
            rotations.append(rotation[:old_components, : self._n_components])
            if drift <= max(tolerance, _LEAST_TOLERANCE) and iteration >= least_iterations:
                break
        self._block = np.ascontiguousarray(self._block[:, : self._width])
        return rotations

    def _first_block(self, width: int) -> np.ndarray:
        """Return an orthonormal start: Z's `width` heaviest columns, the rest mixed in faintly."""
        n_terms = self._M.shape[1]
        squared_norms = np.bincount(self._M.indices, self._M.data**2, n_terms) * self._weights**2
        heaviest_first = np.argsort(-squared_norms, kind="stable")
        ranks = np.arange(n_terms)
        shares = np.where(ranks < width, 1, 0.1 * self._rng.standard_normal(n_terms))
        # The terms are dealt out to the block's columns in turn.
        n_columns = max(width, 1)
        entries = shares * self._weights[heaviest_first], (heaviest_first, ranks % n_columns)
        columns = self._M @ sparse.csr_array(entries, shape=(n_terms, n_columns))
        values, vectors = significant_eigenpairs((columns.T @ columns).toarray())
        return (columns @ (vectors / np.sqrt(values))).astype(np.float32)

    def _iterate_fast(self, in_bands: bool) -> tuple[float, np.ndarray] | None:
        """Iterate once in float32. Return the drift and rotation, or None if float32 falls short.

        As the block G is orthonormal, the Gram matrix of P = Z Z' G is (Z Z')^2 within the block.
        So it gives both the rotation and the next block's scaling, and its eigenvalues are the
        singular values to the fourth power. U is then orthonormal to within the drift.
        """
        block = self._block
        k = self._n_components
        with np.errstate(all="ignore"):
            product = self._gram.multiply(self._weights, block)
            product_gram = (product.T @ product).astype(np.float64)
        if not np.isfinite(product_gram).all():
            return None
        change = orthonormalize(product_gram, self._next_edges() if in_bands else [])
        if in_bands and not (change and change.separates(k, _COUPLING_SLACK * self.tolerance)):
            change = orthonormalize(product_gram, [])
        if change is None:
            return None

        self.singular_values = change.values[:k] ** 0.25
        self._source_block = block
        self._mixing = change.whitening[:, :k] * self.singular_values
        self._block = change.apply(product)
        # G'P falls short of the square root of P'P by the part of P that lies outside the block.
        inside = np.einsum("ij,ij->j", block, product)[:k]
        shortfall = 1 - inside / (change.rotation[:k] ** 2 @ np.sqrt(change.values))
        drift = 2 * float(np.mean(shortfall + change.coupling[:k]))
        return drift, change.rotation

    def _next_edges(self) -> range:
        """Return the columns at which to cut the block into bands, in rising order.

        The cuts move by half a band from call to call, so that no two neighbouring columns stay
        apart. The last band has the spare columns.
        """
        self._band_shift = _BAND // 2 - self._band_shift
        last_edge = len(self.singular_values) - _BAND // 2 - self._band_shift
        return range(last_edge, _BAND // 4, -_BAND)[::-1]

    def _iterate_safely(self, width: int) -> tuple[float, np.ndarray]:
        """Iterate once in float64 (Rayleigh-Ritz), and return the drift and the rotation.

        The block is filled up to `width` with noise, and directions in which Z vanishes are
        dropped.
        """
        n_documents, old_width = self._block.shape
        block = self._block.astype(np.float64)
        if old_width < width:
            noise = self._rng.standard_normal((n_documents, width - old_width)) / np.sqrt(
                n_documents
            )
            block = np.hstack([block, noise - block @ (block.T @ noise)])
        product = self._gram.multiply(self._weights, block)
        values, vectors = significant_eigenpairs(block.T @ product)
        whitening = vectors / np.sqrt(values)  # makes the columns of Z' block orthonormal
        features = product @ whitening
        values, vectors = significant_eigenpairs(features.T @ features)
        left = features @ (vectors / np.sqrt(values))

        k = self._n_components
        self.singular_values = np.sqrt(values[:k])
        self._source_block = block
        self._mixing = whitening @ vectors[:, :k]
        self._block = left.astype(np.float32)
        overlap = block[:, :old_width].T @ left[:, :k]
        if len(values) < self._width or not len(values):
            return 0.0, overlap  # the block spans all of Z
        return 1 - float(np.mean(np.sum(overlap**2, axis=0))), overlap


def _round_up(width: float) -> int:
    """Return the width rounded up to whole SIMD registers, of 16 floats each."""
    return 16 * int(np.ceil(width / 16))
