"""TF-KLD (Ji and Eisenstein 2013): how much a word's being in both sentences says of a pair."""

from typing import Any

import numpy as np
from scipy.special import rel_entr

_SMOOTHING = 0.05


def divergences(first: Any, second: Any, related: np.ndarray) -> np.ndarray:
    """KL(p || q) for each term of two pairs × terms matrices of counts.

    p is its chance of being in one sentence of a related pair, given that it is in the other. q is
    the same for unrelated pairs.
    """
    one, other = first.sign(), second.sign()
    both, either = 2 * one.multiply(other), one + other
    p, q = (
        (rows @ both + _SMOOTHING) / (rows @ either + 2 * _SMOOTHING)
        for rows in (related, ~related)
    )
    return rel_entr(p, q) + rel_entr(1 - p, 1 - q)
