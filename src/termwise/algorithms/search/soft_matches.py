"""Which of a collection's words a query word may stand for."""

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
