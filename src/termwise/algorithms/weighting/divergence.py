"""TF-KLD (Ji and Eisenstein 2013): weigh a term by what sharing it says about two sentences."""

import numpy as np
from scipy import sparse
from scipy.special import rel_entr

# Each class counts as having this many more sentences, at the term's rate over both classes.
_PRIOR_SENTENCES = 2


def divergences(
    first: sparse.csr_array, second: sparse.csr_array, related: np.ndarray
) -> np.ndarray:
    """Return the Kullback-Leibler divergence KL(p || q) of each term.

    `first` and `second` are the pairs × terms counts of each pair's two sentences, and `related`
    is a boolean per pair. p is the term's chance of being in one sentence of a related pair, given
    that it is in the other. q is the same for unrelated pairs. Both are shrunk to the rate over all
    pairs, so that a term of a single pair weighs nothing, and cannot give away that pair's label.
    """
    in_first, in_second = first.sign(), second.sign()
    # Pairs × terms: how many sentences hold the term, and how many of those share it.
    holding = in_first + in_second
    sharing = 2 * in_first.multiply(in_second)
    all_pairs = np.ones(len(related))
    overall_rate = (all_pairs @ sharing) / (all_pairs @ holding).clip(1)

    def shrunk_rate(is_counted: np.ndarray) -> np.ndarray:
        shared = is_counted @ sharing + _PRIOR_SENTENCES * overall_rate
        return shared / (is_counted @ holding + _PRIOR_SENTENCES)

    p, q = shrunk_rate(related), shrunk_rate(~related)
    return (rel_entr(p, q) + rel_entr(1 - p, 1 - q)).clip(0)
