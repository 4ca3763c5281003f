"""Which of a collection's words a query word may stand for."""

from functools import reduce

import numpy as np
from scipy import sparse
from tqdm import tqdm

from termwise.algorithms.similarity.inputs import unit_rows

# Taking the mean off a few vectors would make them opposites.
_FEWEST_TO_CENTRE = 1000
_ROWS_PER_BLOCK = 512


def comparable(vectors: np.ndarray, centred: bool = True) -> np.ndarray:
    """Unit rows, and zeros for no vector. Until they are centred, most are somewhat alike."""
    units = unit_rows(vectors)
    has = units.any(axis=1)
    if centred and has.sum() >= _FEWEST_TO_CENTRE:
        units[has] = unit_rows(units[has] - units[has].mean(axis=0))
    return units


def nearest_words(units: np.ndarray, targets: int, limit: int, first: int = 0) -> sparse.csr_array:
    """Rows × rows: from row `first` on, the positive cosines with the nearest other targets."""
    limit, parts = min(limit, targets), [sparse.csr_array((first, len(units)), dtype=np.float32)]
    blocks = range(first, len(units), _ROWS_PER_BLOCK)
    for start in tqdm(blocks, "similar words", delay=2, leave=False, disable=None):
        cosines = units[start : start + _ROWS_PER_BLOCK] @ units[:targets].T
        np.fill_diagonal(cosines[:, start:], 0)
        nearest = np.argpartition(cosines, targets - limit)[:, targets - limit :]
        values = np.take_along_axis(cosines, nearest, 1).clip(0, 1)
        entries = values.ravel(), nearest.ravel(), np.arange(len(cosines) + 1) * limit
        parts.append(sparse.csr_array(entries, (len(cosines), len(units))))
    return sparse.vstack(parts, "csr")


def _similarities(
    units: np.ndarray, terms: np.ndarray, others: np.ndarray, exponent: int
) -> np.ndarray:
    """A word matches itself even without a vector."""
    cosines = (units[terms] @ units[others].T).clip(0)
    return np.where(np.equal.outer(terms, others), 1, reduce(np.multiply, [cosines] * exponent))


def dense_squares(X: sparse.csr_array, units: np.ndarray, exponent: int) -> np.ndarray:
    """x'Sx for each row, where S holds every positive cosine to this power."""
    rows = zip(*(np.split(own, X.indptr[1:-1]) for own in (X.indices, X.data)), strict=True)
    return np.array(
        [x @ _similarities(units, own, own, exponent) @ x for own, x in rows][: X.shape[0]]
    )


def dense_products(
    X: sparse.csr_array, Y: sparse.csr_array, units: np.ndarray, exponent: int
) -> np.ndarray:
    """X S Y' under the same S. Y may lack the last terms."""
    used, spread = np.unique(X.indices), np.zeros((X.shape[0], Y.shape[1]), np.float32)
    for terms in np.split(used, range(_ROWS_PER_BLOCK, len(used), _ROWS_PER_BLOCK)):
        spread += X[:, terms] @ _similarities(units, terms, np.arange(Y.shape[1]), exponent)
    return (Y @ spread.T).T
