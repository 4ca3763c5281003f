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
_ROWS_AHEAD = 16


class DocumentGram:
    """Z Z' for a fixed M and changing word weights w."""

    def __init__(self, M: sparse.csr_array) -> None:
        # A word that occurs in one document only adds to one diagonal entry, and to nothing else.
        frequency = np.bincount(M.indices, minlength=M.shape[1])
        self._shared = np.flatnonzero(frequency > 1)
        self._private = np.flatnonzero(frequency == 1)
        self._by_document = M[:, self._shared]
        self._private_squares = M[:, self._private].power(2)
        both = sparse.block_diag([self._by_document.T, self._by_document], format="csr")
        # Unsigned indices spare the kernel its check for negative ones.
        self._both = both.indptr.astype("u8"), both.indices.astype("u4"), both.data.astype("f4")

    def multiply(self, weights: np.ndarray, block: np.ndarray) -> np.ndarray:
        """Z Z' block, in the precision of `block`."""
        squares, shared, width = weights**2, self._by_document, block.shape[1]
        scales = np.append(squares[self._shared], self._private_squares @ squares[self._private])
        scales, is_single = scales.astype(block.dtype), block.dtype == np.float32
        if not is_single or width < WIDE or shared.nnz < _LEAST_ENTRIES:
            if is_single:
                shared, block = shared.astype(np.float32), block + _FLOOR
            of_words, diagonal = np.split(scales[:, None], [shared.shape[1]])
            return shared @ (of_words * (shared.T @ block)) + diagonal * block
        block, out = np.ascontiguousarray(block), aligned_empty(block.shape, np.float32)
        panel = aligned_empty((len(scales), WIDE), np.float32)
        for column in range(0, width, WIDE):
            # The last panel may overlap the one before it.
            _fill_panel(*self._both, scales, block, min(column, width - WIDE), panel, out)
        return out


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
    """`WIDE` columns of the product: so few that the rows read at random stay in the cache.

    The sparse rows and their `scales` are the words', then the documents'. They index the rows of
    `panel`, which are the documents' part of `block`, then the words' sums.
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
