import numpy as np
import pytest

from termwise import similarity_matrix
from termwise.algorithms.similarity.cholesky import permuted_cholesky
from termwise.core.errors import InputError


def dominant_matrix(seed, **settings):
    vectors = np.random.default_rng(seed).normal(size=(120, 200))
    vectors /= np.linalg.norm(vectors, axis=1)[:, None]
    return vectors, similarity_matrix(vectors, threshold=-1, exponent=1, dominant=True, **settings)


@pytest.mark.parametrize("overflow", ["gensim", "paper"])
@pytest.mark.parametrize("limit", [3, 20, 200])
def test_the_factor_is_orthogonalized_from_the_vectors(limit, overflow):
    vectors, S = dominant_matrix(limit, limit=limit, overflow=overflow)
    lower, rows = permuted_cholesky(S)
    factor = lower[rows]
    products = (factor @ factor.T).toarray()
    np.testing.assert_allclose(products, S.toarray(), atol=1e-12)
    kept = np.abs(products) > 1e-12
    assert kept.sum() > 2 * len(vectors)
    np.testing.assert_allclose(products[kept], (vectors @ vectors.T)[kept], atol=1e-6)


def test_omitting_the_permutation_fails():
    _, S = dominant_matrix(0, limit=10)
    lower = permuted_cholesky(S)[0].toarray()
    assert not np.triu(lower, 1).any()
    assert np.abs(lower @ lower.T - S.toarray()).max() > 0.1


@pytest.mark.parametrize(
    ("S", "message"),
    [
        ([[1, 2], [2, 1]], "not positive definite"),
        ([[1, 1], [1, 1]], "not positive definite"),
        ([[0, 1], [1, 0]], "not positive definite"),
        ([[1, 0.5], [0, 1]], "not symmetric"),
        ([[1, np.nan], [np.nan, 1]], "NaN"),
        ([[1, 0]], "terms × terms"),
    ],
)
def test_matrices_without_a_factor(S, message):
    with pytest.raises(InputError, match=message):
        permuted_cholesky(S)
