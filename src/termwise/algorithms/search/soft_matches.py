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
_FEWEST_FOR_SIGNS = 5000  # words
_SHORTEST_FOR_SIGNS = 256  # dimensions
# The signs pick so many candidates for each neighbour that is wanted.
_CANDIDATES_PER_PLACE = 6


def comparable(vectors: np.ndarray, centred: bool = True) -> np.ndarray:
    """Return the words × dimensions vectors at length 1, with zeros for a word without one.

    Most word vectors are somewhat alike, so `centred` takes off their mean if there are enough.
    """
    units = unit_rows(vectors)
    has_vector = units.any(axis=1)
    if centred and has_vector.sum() >= _FEWEST_TO_CENTRE:
        units[has_vector] = unit_rows(units[has_vector] - units[has_vector].mean(axis=0))
    return units


def nearest_words(
    units: np.ndarray, targets: int, limit: int, first: int = 0, threads: int = 1
) -> sparse.csr_array:
    """Return a words × words matrix with each word's cosines to its `limit` nearest targets.

    `units` is words × dimensions with rows of length 1, and the first `targets` words are the
    targets. No word is its own neighbour, and negative cosines become 0. Rows before `first` stay
    empty. Among many long vectors the search is approximate: their signs pick the candidates.
    """
    n_words, dimensions = units.shape
    limit = min(limit, targets)
    by_signs = not first and targets >= _FEWEST_FOR_SIGNS and dimensions >= _SHORTEST_FOR_SIGNS
    candidates = _alike_in_signs(units, targets, limit, threads) if by_signs else None
    parts = [sparse.csr_array((first, n_words), dtype=np.float32)]
    starts = range(first, n_words, _ROWS_PER_BLOCK)
    for start in tqdm(starts, "similar words", delay=2, leave=False, disable=None):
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
        parts.append(sparse.csr_array(entries, (len(cosines), n_words)))
    return sparse.vstack(parts, "csr")


def _alike_in_signs(units: np.ndarray, targets: int, limit: int, threads: int) -> np.ndarray:
    """Return words × candidates: the other words that agree with each in the most signs.

    Any word can be a candidate, so the fewer of them are targets, the more candidates are listed.
    """
    shape = len(units), _CANDIDATES_PER_PLACE * limit * len(units) // targets
    candidates = np.empty(shape, np.int32)
    fill_from_bits(units > 0, candidates, np.empty(shape, np.float32), threads)
    return candidates


@kernel(reorder=True)
def _fill_cosines(
    units: np.ndarray, first: int, candidates: np.ndarray, targets: int, cosines: np.ndarray
) -> None:
    """Write into `cosines` each word's cosine with each of its `candidates`; 0 if no target.

    Both are words × candidates, for the words from `first` on. The targets are the first words.
    """
    for row in range(len(candidates)):
        for place, candidate in enumerate(candidates[row]):
            cosine = np.float32(0)
            for dimension in range(units.shape[1] if candidate < targets else 0):
                cosine += units[first + row, dimension] * units[candidate, dimension]
            cosines[row, place] = cosine
