"""Vectors for the words that have none, so that WMD matches each of them only with itself."""

import numpy as np

from termwise.algorithms.similarity.inputs import unit_rows

_SEED = 0


def with_lone_words(units: np.ndarray) -> np.ndarray:
    """Return the terms × dimensions unit vectors, with a random one in place of each zero row.

    At the origin, all such words would match each other for free. Random directions are nearly
    orthogonal to all others, which is how the soft cosine treats a word without a vector. They
    are drawn as signs, so that vectors of one bit per value remain such.
    """
    is_lone = ~units.any(axis=1)
    shape = int(is_lone.sum()), units.shape[1]
    signs = np.random.default_rng(_SEED).choice(np.array([-1, 1], np.float32), shape)
    filled = units.copy()
    filled[is_lone] = unit_rows(signs)
    return filled
