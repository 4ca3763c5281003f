"""Products with Z Z', where Z = M diag(w), without forming it."""

import numpy as np
from scipy import sparse

from termwise.jit import kernel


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
        word_side = np.zeros((words.shape[0], block.shape[1]), block.dtype)
        _add_product(words.indptr, words.indices, words.data.astype(block.dtype), block, word_side)
        diagonal = (self._private_squares @ squares[self._private]).astype(block.dtype)
        values = (documents.data * squares[self._shared][documents.indices]).astype(block.dtype)
        product = diagonal[:, None] * block
        _add_product(documents.indptr, documents.indices, values, word_side, product)
        return product


@kernel(reorder=True)
def _add_product(
    indptr: np.ndarray, indices: np.ndarray, values: np.ndarray, dense: np.ndarray, out: np.ndarray
) -> None:
    """out += CSR @ dense. Four entries at a time, so that `out` is stored a quarter as often."""
    width = dense.shape[1]
    for row in range(len(indptr) - 1):
        total = out[row]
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
