"""Which of a collection's words a query word may stand for."""

import numpy as np
from scipy import sparse
from tqdm import tqdm

from termwise.algorithms.similarity.bit_neighbors import fill_from_bits
from termwise.algorithms.similarity.inputs import unit_rows
from termwise.core.jit import kernel

# Taking the mean off a few vectors would make them opposites.
_FEWEST_TO_CENTRE = 1000
_ROWS_PER_BLOCK = 512
# With fewer words all cosines are quick to compute, and fewer signs say too little.
_FEWEST_FOR_SIGNS, _SHORTEST_FOR_SIGNS = 5000, 256
_CANDIDATES_PER_PLACE = 6


def comparable(vectors: np.ndarray, centred: bool = True) -> np.ndarray:
    """Unit rows, and zeros for no vector. Until they are centred, most are somewhat alike."""
    units = unit_rows(vectors)
    has = units.any(axis=1)
    if centred and has.sum() >= _FEWEST_TO_CENTRE:
        units[has] = unit_rows(units[has] - units[has].mean(axis=0))
    return units


def nearest_words(
    units: np.ndarray, targets: int, limit: int, first: int = 0, threads: int = 1
) -> sparse.csr_array:
    """Rows × rows: from row `first` on, the positive cosines with the nearest other targets.

    The targets are the first rows. Among many long vectors, their signs pick the candidates.
    """
    limit, parts = min(limit, targets), [sparse.csr_array((first, len(units)), dtype=np.float32)]
    by_signs = not first and targets >= _FEWEST_FOR_SIGNS and units.shape[1] >= _SHORTEST_FOR_SIGNS
    candidates = _alike_in_signs(units, targets, limit, threads) if by_signs else None
    blocks = range(first, len(units), _ROWS_PER_BLOCK)
    for start in tqdm(blocks, "similar words", delay=2, leave=False, disable=None):
        block = slice(start, start + _ROWS_PER_BLOCK)
        if candidates is None:
            cosines = units[block] @ units[:targets].T
            np.fill_diagonal(cosines[:, start:], 0)
        else:
            cosines = np.zeros(candidates[block].shape, np.float32)
            _fill_cosines(units, start, candidates[block], targets, cosines)
        nearest = np.argpartition(cosines, -limit)[:, -limit:]
        values = np.take_along_axis(cosines, nearest, 1).clip(0, 1)
        if candidates is not None:
            nearest = np.take_along_axis(candidates[block], nearest, 1)
        entries = values.ravel(), nearest.ravel(), np.arange(len(cosines) + 1) * limit
        parts.append(sparse.csr_array(entries, (len(cosines), len(units))))
    return sparse.vstack(parts, "csr")


def _alike_in_signs(units: np.ndarray, targets: int, limit: int, threads: int) -> np.ndarray:
    """Return for each row the other rows that agree with it in the most signs."""
    shape = len(units), _CANDIDATES_PER_PLACE * limit * len(units) // targets
    candidates = np.empty(shape, np.int32)
    fill_from_bits(units > 0, candidates, np.empty(shape, np.float32), threads)
    return candidates


@kernel(reorder=True)
def _fill_cosines(
    units: np.ndarray, first: int, candidates: np.ndarray, targets: int, cosines: np.ndarray
) -> None:
    for row in range(len(candidates)):
        for place, other in enumerate(candidates[row]):
            cosine = np.float32(0)
            for dimension in range(units.shape[1] if other < targets else 0):
                cosine += units[first + row, dimension] * units[other, dimension]
            cosines[row, place] = cosine
