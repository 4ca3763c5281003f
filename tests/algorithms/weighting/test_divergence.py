import numpy as np
from scipy import sparse, stats

from termwise.algorithms.weighting.divergence import divergences


def test_a_word_counts_if_sharing_it_tells_related_pairs_from_others():
    first = sparse.csr_array([[2, 1], [1, 1], [1, 1], [0, 1]])
    second = sparse.csr_array([[1, 1], [1, 1], [0, 1], [1, 1]])
    pooled = 4 / 6
    p, q = (4 + 2 * pooled) / (4 + 2), (0 + 2 * pooled) / (2 + 2)
    found = divergences(first, second, np.array([True, True, False, False]))
    np.testing.assert_allclose(found, [stats.entropy([p, 1 - p], [q, 1 - q]), 0], atol=1e-12)


def test_a_word_of_a_single_pair_says_nothing_of_its_label():
    first, second = (
        sparse.csr_array([[1, 1, 0], [0, 0, 1]]),
        sparse.csr_array([[1, 0, 0], [0, 0, 0]]),
    )
    assert not divergences(first, second, np.array([True, False])).any()
