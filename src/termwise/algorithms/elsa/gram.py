"""Products with Z Z', where Z = M diag(w), without forming it."""

import numpy as np
from scipy import sparse

from termwise.core.jit import kernel


class DocumentGram:
    """Z Z' for a fixed M and changing word weights w."""

    def __init__(self, M: sparse.csr_matrix) -> None:
        # A word that occurs in one document only adds to one diagonal entry, and to nothing else.
        frequency = np.bincount(M.indices, minlength=M.shape[1])
        self._shared = np.flatnonzero(frequency > 1)
        self._private = np.flatnonzero(frequency == 1)
        self._by_document = M[:, self._shared]
        self._by_word = self._by_document.T.tocsr()
        self._private_squares = M[:, self._private].power(2)

    def multiply(self, weights: np.ndarray, block: np.ndarray) -> np.ndarray:
        """Z Z' block, in the precision of `block`."""
        squares = weights**2
        words, documents = self._by_word, self._by_document
        diagonal = self._private_squares @ squares[self._private]
        scaled = documents.data * squares[self._shared][documents.indices]
        word_side = _product(words, words.data, block, np.empty(0), block)
        return _product(documents, scaled, word_side, diagonal, block)


def _product(
    pattern: sparse.csr_matrix,
    values: np.ndarray,
    dense: np.ndarray,
    diagonal: np.ndarray,
    base: np.ndarray,
) -> np.ndarray:
    """(`pattern` holding `values`) @ dense, plus diag(diagonal) @ base unless that is empty."""
    out = aligned_empty(pattern.shape[0], dense.shape[1], dense.dtype)
    values, diagonal = values.astype(dense.dtype), diagonal.astype(dense.dtype)
    _fill_product(pattern.indptr, pattern.indices, values, dense, diagonal, base, out)
    return out


def aligned_empty(rows: int, columns: int, dtype: np.dtype) -> np.ndarray:
    """Starts on a cache line, so that no SIMD load or store straddles two."""
    size = rows * columns * dtype.itemsize
    raw = np.empty(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(rows, columns)


@kernel(reorder=True)
def _fill_product(
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    dense: np.ndarray,
    diagonal: np.ndarray,
    base: np.ndarray,
    out: np.ndarray,
) -> None:
    width = dense.shape[1]
    for row in range(len(indptr) - 1):
        total = out[row]
        if len(diagonal) and diagonal[row]:
            a, p = diagonal[row], base[row]
            for j in range(width):
                total[j] = a * p[j]
        else:
            total[:] = 0
        # Four entries at a time, so that the total is stored a quarter as often.
        at, end = indptr[row], indptr[row + 1]
        while at + 4 <= end:
            a, b, c, d = values[at], values[at + 1], values[at + 2], values[at + 3]
            p, q = dense[indices[at]], dense[indices[at + 1]]
            r, s = dense[indices[at + 2]], dense[indices[at + 3]]
            for j in range(width):
                total[j] += a * p[j] + b * q[j] + c * r[j] + d * s[j]
            at += 4
        for rest in range(at, end):
            a, p = values[rest], dense[indices[rest]]
            for j in range(width):
                total[j] += a * p[j]
