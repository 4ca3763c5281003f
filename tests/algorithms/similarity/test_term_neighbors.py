import dataclasses

import numpy as np
import pytest

from termwise.algorithms.similarity.term_neighbors import TermNeighbors, find_term_neighbors
from termwise.core.errors import InputError


def best_others(cosines, k):
    np.fill_diagonal(cosines, -np.inf)
    order = np.argsort(-cosines, axis=1, kind="stable")[:, :k]
    return order, np.take_along_axis(cosines, order, axis=1)


@pytest.mark.parametrize(("n", "limit"), [(1100, 7), (600, 300), (512, 1), (40, 100)])
def test_finds_the_highest_cosines(n, limit):
    rng = np.random.default_rng(n)
    vectors = rng.normal(size=(n + 20, 12))
    vectors[rng.choice(n, 20, replace=False)] = 0
    found = find_term_neighbors(vectors, limit)

    np.testing.assert_array_equal(found.embedded, np.flatnonzero(vectors[:, 0]))
    unit = vectors[found.embedded] / np.linalg.norm(vectors[found.embedded], axis=1)[:, None]
    cosines = unit @ unit.T
    _, expected = best_others(cosines, min(limit, n - 1))
    np.testing.assert_allclose(found.cosines, expected, atol=1e-6)
    np.testing.assert_allclose(np.take_along_axis(cosines, found.indices, 1), expected, atol=1e-6)
    assert (np.diff(np.sort(found.indices)) > 0).all()


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("dimensions", [1, 5, 32, 64, 300, 1000])
def test_one_bit_vectors_are_exact_and_ties_go_to_the_lowest_index(dimensions, order):
    signs = np.random.default_rng(dimensions).choice([-1.0, 1.0], (700, dimensions))
    found = find_term_neighbors(np.asarray(signs / 3, order=order), 25)
    indices, cosines = best_others(signs @ signs.T / dimensions, 25)
    np.testing.assert_array_equal(found.indices, indices)
    np.testing.assert_array_equal(found.cosines, cosines.astype(np.float32))


@pytest.mark.parametrize("share", [0.02, 0.98, 1])
@pytest.mark.parametrize(("n", "limit"), [(2, 1), (512, 600), (1025, 3)])
def test_one_bit_vectors_of_mostly_one_sign(n, limit, share):
    signs = np.where(np.random.default_rng(n).random((n, 128)) < share, 1.0, -1.0)
    found = find_term_neighbors(signs, limit)
    expected = best_others(signs @ signs.T / 128, min(limit, n - 1))
    np.testing.assert_equal((found.indices, found.cosines), expected)


@pytest.mark.parametrize("rounded", [np.asarray, np.sign, np.rint])
def test_threads_change_nothing(rounded):
    vectors = rounded(np.random.default_rng(0).normal(size=(2100, 4)))
    expected = vars(find_term_neighbors(vectors, 30))
    np.testing.assert_equal(vars(find_term_neighbors(vectors, 30, threads=3)), expected)


def test_float_ties_go_to_the_lowest_index():
    rng = np.random.default_rng(0)
    vectors = np.eye(4)[rng.integers(4, size=900)] * rng.choice([-1, 1], (900, 1))
    indices, _ = best_others(vectors @ vectors.T, 200)
    np.testing.assert_array_equal(find_term_neighbors(vectors, 200).indices, indices)


@pytest.mark.parametrize("vectors", [np.zeros((3, 2)), np.eye(3)[:, :1], np.eye(3)])
def test_survives_a_round_trip(tmp_path, vectors):
    found = find_term_neighbors(vectors, 5)
    found.save(tmp_path / "n.npz")
    np.testing.assert_equal(vars(TermNeighbors.load(tmp_path / "n.npz")), vars(found))


@pytest.mark.parametrize(
    "damage",
    [
        {"indices": np.int32([[1, 3], [0, 2], [0, 1]])},
        {"indices": np.int32([[1, -1], [0, 2], [0, 1]])},
        {"indices": np.int32([[1, 1], [0, 2], [0, 1]])},
        {"indices": np.int32([[1, 0], [0, 2], [0, 1]])},
        {"indices": np.float32([[1, 2], [0, 2], [0, 1]])},
        {"cosines": np.full((3, 2), np.nan, np.float32)},
        {"embedded": np.array([0, 1, 3])},
        {"n_terms": 3.5},
    ],
)
def test_rejects_lists_that_do_not_fit_the_words(tmp_path, damage):
    dataclasses.replace(find_term_neighbors(np.eye(3), 2), **damage).save(tmp_path / "n.npz")
    with pytest.raises(InputError, match=r"n\.npz: damaged"):
        TermNeighbors.load(tmp_path / "n.npz")
