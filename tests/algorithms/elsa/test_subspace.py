import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from termwise.algorithms.elsa.eigen import orthonormalize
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
@pytest.mark.parametrize(("documents", "width"), [(300, 64), (1500, 19), (1500, 64), (1500, 75)])
def test_gram_product(corpus, dtype, tolerance, documents, width):
    M, _ = corpus(n_documents=documents, n_terms=2000)
    rng = np.random.default_rng(0)
    weights, block = rng.normal(size=2000), rng.random((documents, width)).astype(dtype)
    Z = M.toarray() * weights
    assert_allclose(DocumentGram(M).multiply(weights, block), Z @ (Z.T @ block), rtol=tolerance)


@pytest.mark.parametrize("documents", [300, 1500])
def test_a_document_apart_does_not_fade_to_subnormal_numbers(corpus, documents):
    M = sparse.block_diag([corpus(n_documents=documents)[0], sparse.eye_array(1)], format="csr")
    block = np.full((documents + 1, 32), 1e-40, np.float32)
    assert DocumentGram(M).multiply(np.ones(401), block)[-1].min() ** 2 > np.finfo(np.float32).tiny


@pytest.mark.parametrize("edges", [[], [5], [3, 8]])
def test_bands_are_orthonormal_and_span_what_qr_does(edges):
    block = np.random.default_rng(0).normal(size=(50, 12))
    found, expected = orthonormalize(block.T @ block, edges).apply(block), np.linalg.qr(block)[0]
    assert_allclose(found.T @ found, np.eye(12), atol=1e-12)
    for stop in [*edges, 12]:
        assert np.sum((found[:, :stop].T @ expected[:, :stop]) ** 2) == pytest.approx(stop)


@pytest.mark.parametrize("size", [0.01, 1])
def test_bands_follow_the_exact_subspace(corpus, size):
    M, _ = corpus(n_documents=900, n_terms=900)
    rng = np.random.default_rng(0)
    svd, weights = TrackedSVD(M, 300, rng), np.ones(900)
    svd.update(weights)
    for _ in range(4):
        weights, before = weights + size * rng.normal(size=900), svd.left_vectors
        rotations = svd.update(weights, in_bands=True)
    Z, U = M.toarray() * weights, svd.to_words(np.eye(300))
    assert_allclose(U.T @ U, np.eye(300), atol=0.02)
    assert_allclose(Z @ U / svd.singular_values, svd.left_vectors, atol=1e-3)
    best = np.sum(np.linalg.svd(Z, compute_uv=False)[:300] ** 2)
    assert np.sum((Z @ np.linalg.qr(U)[0]) ** 2) > 0.999 * best
    if size < 1:
        (rotation,) = rotations
        assert not rotation[:64, -64:].any()  # there were bands
        assert np.sum(before @ rotation * svd.left_vectors) > 0.98 * 300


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
