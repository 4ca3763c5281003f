"""Products with Z Z', where Z = M diag(w), without forming it."""

import numpy as np
from scipy import sparse

from termwise.core.jit import kernel
from termwise.core.simd import LANES, WIDE, aligned_empty, load_wide, prefetch, repeat_wide, store

# With fewer entries than this, the kernel saves a fit less time than it takes to load.
_LEAST_ENTRIES = 10_000
# A document that shares no word with the main ones fades from the block, down to subnormal
# numbers, on which some processors are many times slower. Adding this keeps it above them.
_FLOOR = np.float32(1e-12)
_ROWS_AHEAD = 16  # how early a row is requested from memory


class DocumentGram:
    """The documents × documents matrix Z Z', for a fixed M and changing word weights w."""

    def __init__(self, M: sparse.csr_array) -> None:
        # A word that occurs in one document only adds to one diagonal entry, and to nothing else.
        frequency = np.bincount(M.indices, minlength=M.shape[1])
        self._shared_words = np.flatnonzero(frequency > 1)
        self._private_words = np.flatnonzero(frequency == 1)
        self._shared_columns = M[:, self._shared_words]
        self._private_squares = M[:, self._private_words].power(2)
        # The kernel does both sparse products in one loop: a row per word, then one per document.
        stacked = sparse.block_diag([self._shared_columns.T, self._shared_columns], format="csr")
        # Unsigned indices spare the kernel its check for negative ones.
        self._stacked = (
            stacked.indptr.astype(np.uint64),
            stacked.indices.astype(np.uint32),
            stacked.data.astype(np.float32),
        )

    def multiply(self, weights: np.ndarray, block: np.ndarray) -> np.ndarray:
        """Return Z Z' block for Z = M diag(weights), in the shape and precision of `block`.

        `block` is documents × any number of columns.
        """
        squares = weights**2
        private_diagonal = self._private_squares @ squares[self._private_words]
        scales = np.append(squares[self._shared_words], private_diagonal).astype(block.dtype)
        width = block.shape[1]
        if block.dtype != np.float32 or width < WIDE or self._shared_columns.nnz < _LEAST_ENTRIES:
            return self._multiply_in_scipy(scales, block)
        block = np.ascontiguousarray(block)
        out = aligned_empty(block.shape, np.float32)
        panel = aligned_empty((len(scales), WIDE), np.float32)
        for column in range(0, width, WIDE):
            # The last panel may overlap the one before it.
            _fill_panel(*self._stacked, scales, block, min(column, width - WIDE), panel, out)
        return out

    def _multiply_in_scipy(self, scales: np.ndarray, block: np.ndarray) -> np.ndarray:
        """Return Z Z' block. `scales` is the shared words' w^2, then the other words' diagonal."""
        shared = self._shared_columns
        if block.dtype == np.float32:
            shared = shared.astype(np.float32)
            block = block + _FLOOR
        squared_weights, diagonal = np.split(scales[:, None], [shared.shape[1]])
        return shared @ (squared_weights * (shared.T @ block)) + diagonal * block


@kernel()
def _fill_panel(
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    scales: np.ndarray,
    block: np.ndarray,
    column: int,
    panel: np.ndarray,
    out: np.ndarray,
) -> None:
    """Write `WIDE` columns of Z Z' block into `out`, from `column` on.

    They are so few that the rows read at random stay in the cache. The CSR matrix (`indptr`,
    `indices`, `values`) has a row for each shared word, then one for each document. `scales` holds
    those words' squared weights, then what the other words add to each document's diagonal entry.
    The indices point into the scratch `panel`, whose rows are the documents' part of `block`, then
    the words' sums.
    """
    documents, width = block.shape
    words = panel.shape[0] - documents
    for row in range(documents):
        at = row * width + column
        prefetch(block, at + _ROWS_AHEAD * width)
        prefetch(block, at + _ROWS_AHEAD * width + LANES)
        store(panel, row * WIDE, load_wide(block, at) + repeat_wide(_FLOOR))
    for row in range(words + documents):
        total, scale = repeat_wide(np.float32(0)), repeat_wide(scales[row])
        for entry in range(indptr[row], indptr[row + 1]):
            total = total + repeat_wide(values[entry]) * load_wide(panel, indices[entry] * WIDE)
        if row < words:
            store(panel, (documents + row) * WIDE, scale * total)
        else:
            at = (row - words) * width + column
            prefetch(out, at + _ROWS_AHEAD * width)
            prefetch(out, at + _ROWS_AHEAD * width + LANES)
            store(out, at, total + scale * load_wide(panel, (row - words) * WIDE))
