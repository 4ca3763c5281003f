import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.special import expit

from termwise.algorithms.elsa.checks import Diverged
from termwise.algorithms.elsa.learner import Learner
from termwise.algorithms.elsa.stochastic import StochasticLearner, add_rows
from termwise.algorithms.elsa.training import train


def top(matrix, k):
    _, values, vectors = np.linalg.svd(matrix, full_matrices=False)
    return vectors[:k].T, values[:k]


@pytest.mark.parametrize("rank", [4, 50])
def test_adding_rows_equals_a_dense_svd(rank):
    rng = np.random.default_rng(0)
    old, new = rng.random((4, 20)), rng.poisson(0.4, (3, 20)).astype(float)
    U, values = add_rows(*top(old, 4), sparse.csr_array(new), rank)
    expected_U, expected_values = top(np.vstack([old, new]), rank)
    assert_allclose(values, expected_values)
    assert_allclose(U @ U.T, expected_U @ expected_U.T, atol=1e-10)


def test_a_pass_equals_the_algorithm_written_densely():
    M, y = np.random.default_rng(0).poisson(1, (12, 6)).astype(float), np.arange(12) % 2
    start = Learner(M, y, n_components=3, seed=4)
    learner = StochasticLearner(start, classifier_rate=0.05, batch_size=1, seed=4)
    direction, intercept, w = learner.coef[:, 0], learner.intercept[0], np.ones(6)
    U, s = top(M, 3)

    def slope(i):
        p = expit(M[i] * w @ direction + intercept)
        return (p - y[i]) * p * (1 - p)

    for i in np.random.default_rng(4).permutation(12):
        U, s = top(np.vstack([(U * s).T, M[i] * w]), 3)
        direction = U @ U.T @ direction
        change = 0.05 * slope(i)
        direction, intercept = direction - change * U @ U.T @ (M[i] * w), intercept - change
        w = w - 0.5 * slope(i) * M[i] * direction
    learner.step(0.5)
    assert_allclose(learner.word_weights, w, atol=1e-4)
    assert_allclose(learner.coef[:, 0], w * direction, atol=1e-4)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_starts_at_lsa_then_learns_repeatably(corpus, n_classes):
    M, y = corpus(n_classes)
    start = Learner(M, y, n_components=5)
    first, second = StochasticLearner(start), StochasticLearner(start)
    assert_allclose(first.coef, start.coef, atol=1e-6)
    for learner in (first, second):
        history = train(learner, {"valid": (M, y)}, learning_rate=0.1, max_epochs=3)
    assert history[-1]["valid_loss"] < history[0]["valid_loss"]
    assert_array_equal(first.coef, second.coef)


def test_unlabelled_documents_count_in_the_first_svd():
    M = np.random.default_rng(0).poisson(1, (30, 6)).astype(float)
    start = Learner(M[:12], np.arange(12) % 2, n_components=3, unlabelled=M[12:])
    assert_allclose(StochasticLearner(start).singular_values, top(M, 3)[1], rtol=1e-4)


def test_divergence(corpus):
    with pytest.raises(Diverged):
        StochasticLearner(Learner(*corpus(), n_components=5)).step(1e200)
