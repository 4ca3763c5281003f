import numpy as np

from termwise.algorithms.similarity.voting import vote


def test_shares_are_counts_of_the_neighbours_labels():
    rng = np.random.default_rng(0)
    labels, indices = rng.integers(5, size=40), rng.integers(40, size=(200, 12))
    expected = [np.bincount(labels[row], minlength=6) / 12 for row in indices]
    np.testing.assert_allclose(vote(indices, labels, 6), expected)


def test_no_match_casts_no_vote_and_no_vote_leaves_the_training_shares():
    shares = vote(np.array([[0, -1], [-1, -1]]), np.array([1, 0, 0, 0]), 2)
    assert shares.tolist() == [[0, 1], [0.75, 0.25]]
