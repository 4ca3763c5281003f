import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from termwise.algorithms.elsa.gram import DocumentGram
from termwise.algorithms.elsa.subspace import TrackedSVD


def assert_near_exact(svd, M, weights, k, tolerance=0.01):
    Z = M.toarray() * weights
    _, values, vectors = np.linalg.svd(Z, full_matrices=False)
    U = svd.to_words(np.eye(k))
    assert_allclose(svd.singular_values, values[:k], rtol=tolerance)
    assert_allclose(U.T @ U, np.eye(k), atol=tolerance)
    assert_allclose(Z @ U / svd.singular_values, svd.left_vectors, atol=tolerance)
    assert np.sum((vectors[:k] @ U) ** 2) > 0.95 * k


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-5), (np.float64, 1e-13)])
def test_gram_product(corpus, dtype, tolerance):
    M, _ = corpus()
    rng = np.random.default_rng(0)
    weights, block = rng.normal(size=400), rng.random((300, 19)).astype(dtype)
    Z = M.toarray() * weights
    assert_allclose(DocumentGram(M).multiply(weights, block), Z @ Z.T @ block, rtol=tolerance)


@pytest.mark.parametrize(("size", "steps"), [(0.02, 10), (1, 2)])
def test_follows_small_and_large_steps(corpus, size, steps):
    M, _ = corpus()
    rng = np.random.default_rng(0)
    svd, weights = TrackedSVD(M, 20, rng), np.ones(400)
    for _ in range(steps + 1):
        svd.update(weights)
        assert_near_exact(svd, M, weights, 20)
        weights = weights + size * rng.normal(size=400)


@pytest.mark.parametrize("heavy", [1e2, 1e3, 3e3, 1e5])
def test_bad_conditioning(corpus, heavy):
    M, _ = corpus()
    svd, weights = TrackedSVD(M, 20, np.random.default_rng(0)), np.ones(400)
    for factor in (1, heavy, 1.01, 1.01):
        weights = weights * np.where(np.arange(400) < 2, factor, 1)
        svd.update(weights)
        assert_near_exact(svd, M, weights, 20)


@pytest.mark.parametrize("scale", [1e-14, 1e12])
def test_scales_beyond_float32(corpus, scale):
    M, _ = corpus()
    svd = TrackedSVD(M, 20, np.random.default_rng(0))
    svd.update(np.full(400, scale))
    assert_near_exact(svd, M, np.full(400, scale), 20)


def test_rank_can_fall_and_return():
    rng = np.random.default_rng(0)
    M = sparse.csr_array(np.tile(rng.poisson(1, (60, 7)), 5), dtype=float)
    svd = TrackedSVD(M, 20, rng)
    for weights, rank in [(np.ones(35), 7), (1.0 * (np.arange(35) < 3), 3), (np.ones(35), 7)]:
        svd.update(weights)
        assert_near_exact(svd, M, weights, rank, tolerance=1e-5)
