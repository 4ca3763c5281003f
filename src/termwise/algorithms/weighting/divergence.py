"""TF-KLD (Ji and Eisenstein 2013): how much a word's being in both sentences says of a pair."""

import numpy as np
from scipy import sparse
from scipy.special import rel_entr

# Each class counts as having this many more sentences, at the term's rate over both classes.
_PRIOR_SENTENCES = 2


def divergences(
    first: sparse.csr_array, second: sparse.csr_array, related: np.ndarray
) -> np.ndarray:
    """Return KL(p || q) for each term of two pairs × terms matrices of counts.

    p is its chance of being in one sentence of a related pair, given that it is in the other. q is
    the same for unrelated pairs. Both are shrunk to the rate over all pairs, so that a term of a
    single pair weighs nothing, and cannot give away that pair's label.
    """
    one, other = first.sign(), second.sign()
    both, either = 2 * one.multiply(other), one + other
    every = np.ones(len(related))
    pooled = (every @ both) / (every @ either).clip(1)
    p, q = (
        (rows @ both + _PRIOR_SENTENCES * pooled) / (rows @ either + _PRIOR_SENTENCES)
        for rows in (related, ~related)
    )
    return (rel_entr(p, q) + rel_entr(1 - p, 1 - q)).clip(0)
