import numpy as np

from termwise.algorithms.similarity.voting import predict_for_each_k, vote_shares


def test_every_k_equals_its_own_count():
    rng = np.random.default_rng(0)
    labels, indices = rng.integers(5, size=40) * 2, rng.integers(40, size=(200, 12))
    ks = [3, 1, 2, 12, 7, 50]
    expected = [[np.bincount(labels[row[:k]]).argmax() for row in indices] for k in ks]
    assert predict_for_each_k(indices, labels, ks).tolist() == expected


def test_ties_go_to_the_lowest_label():
    predictions = predict_for_each_k(np.array([[0, 1, 2]]), ["b", "a", "b"], [1, 2, 3])
    assert predictions.tolist() == [["b"], ["a"], ["b"]]


def test_shares_follow_the_sorted_labels():
    shares = vote_shares(np.array([[0, 1, 2, 4]]), ["b", "a", "b", "c", "b"])
    assert shares.tolist() == [[0.25, 0.75, 0]]
