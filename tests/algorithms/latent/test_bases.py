import numpy as np
import pytest
from scipy import sparse

from termwise.algorithms.latent.sprinkling import sprinkled_basis
from termwise.algorithms.latent.supervised_lsi import supervised_basis
from termwise.methods.weighted import weigh


def test_sprinkling_equals_a_dense_svd_with_repeated_class_terms(topics):
    data = weigh(topics(90, 3))
    class_terms = np.tile(0.25 * np.eye(3)[data.labels], 4)
    right = np.linalg.svd(np.hstack([data.M.toarray(), class_terms]))[2]
    expected = right[:5, : data.M.shape[1]].T
    basis = sprinkled_basis(data.M, data.labels, 5, 0.25 * np.sqrt(4), 0)
    np.testing.assert_allclose(basis @ basis.T, expected @ expected.T, atol=5e-3)


def dense_supervised_basis(M, y, k):
    chosen = []
    for _ in range(k):
        parts = [M[y == label] for label in np.unique(y)]
        means = np.array([part.mean(axis=0) for part in parts])
        candidates = [np.linalg.svd(part)[2][0] for part in parts]
        chosen.append(max(candidates, key=lambda v: np.ptp(means @ v)))
        M = M - np.outer(M @ chosen[-1], chosen[-1])
    return np.array(chosen).T


@pytest.mark.parametrize("n_classes", [2, 4])
def test_supervised_lsi_equals_dense_deflation_when_no_class_is_cut(topics, n_classes):
    data = weigh(topics(12 * n_classes, n_classes))
    basis = supervised_basis(data.M, data.labels, 12, 0)
    expected = dense_supervised_basis(data.M.toarray(), data.labels, 12)
    np.testing.assert_allclose(np.abs(basis.T @ expected), np.eye(12), atol=1e-4)


def test_supervised_lsi_stays_close_when_classes_are_cut(topics):
    data = weigh(topics(200))
    basis = supervised_basis(data.M, data.labels, 30, 0)
    np.testing.assert_allclose(basis.T @ basis, np.eye(30), atol=1e-8)
    expected = dense_supervised_basis(data.M.toarray(), data.labels, 5)
    assert np.abs(np.sum(basis[:, :5] * expected, axis=0)).min() > 0.99


def test_supervised_lsi_stops_at_the_rank_and_passes_over_an_empty_class():
    M = sparse.csr_array([[1.0, 0, 0], [2, 0, 0], [0, 1, 1], [0, 0, 0]])
    basis = supervised_basis(M, np.array([0, 0, 1, 2]), 10, 0)
    np.testing.assert_allclose(basis**2, [[1, 0], [0, 0.5], [0, 0.5]], atol=1e-6)
