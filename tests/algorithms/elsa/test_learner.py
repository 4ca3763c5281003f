import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.special import expit

from termwise.algorithms.elsa.checks import Diverged
from termwise.algorithms.elsa.learner import Learner
from termwise.algorithms.logistic import fit_logistic
from termwise.core.errors import InputError


def probabilities(learner, M):
    return expit(M @ learner.coef + learner.intercept)


def assert_exact_lsa(learner, M, y, k, C=1, extra=None):
    rows = M if extra is None else sparse.vstack([M, extra])
    _, values, vectors = np.linalg.svd(rows.toarray() * learner.word_weights, full_matrices=False)
    X = M.toarray() * learner.word_weights @ vectors[:k].T
    coef, intercept = fit_logistic(X, y, C)
    assert_allclose(learner.singular_values, values[:k], rtol=5e-3)
    assert np.abs(probabilities(learner, M) - expit(X @ coef + intercept)).mean() < 0.005


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("shared_scale", [False, True])
def test_a_step_follows_the_finite_difference_gradient(corpus, n_classes, shared_scale):
    M, y = corpus(n_classes)
    learner = Learner(M, y, n_components=10, shared_scale=shared_scale)
    learner.step(0.1)
    weights, norm = learner.word_weights, learner.gradient_norm
    frozen, intercept = learner.coef / weights[:, None], learner.intercept
    targets = y[:, None] if n_classes == 2 else np.eye(n_classes)[y]

    def error(w):
        return 0.5 * np.sum((expit(M @ (w[:, None] * frozen) + intercept) - targets) ** 2)

    nudges = 1e-5 * (np.ones((1, 400)) if shared_scale else np.eye(400))
    numeric = np.array([error(weights + h) - error(weights - h) for h in nudges]) / 2e-5
    learner.step(0.1)
    assert_allclose(learner.word_weights, weights - 0.1 * numeric, atol=1e-7)
    assert norm == pytest.approx(np.linalg.norm(numeric))


def test_several_steps_recompute_the_error_only(corpus):
    M, y = corpus()
    learner = Learner(M, y, n_components=10)
    direction, weights = learner.coef[:, 0], np.ones(400)
    for _ in range(3):
        p = expit(M @ (weights * direction) + learner.intercept)
        weights = weights - 0.1 * direction * (M.T @ ((p - y) * p * (1 - p)))
    learner.step(0.1, steps=3)
    assert_allclose(learner.word_weights, weights)


@pytest.mark.parametrize("solver", ["warm", "gensim"])
@pytest.mark.parametrize("shared_scale", [False, True])
def test_each_epoch_is_lsa_on_the_reweighted_matrix(corpus, solver, shared_scale):
    M, y = corpus(3)
    learner = Learner(M, y, n_components=10, solver=solver, shared_scale=shared_scale)
    for _ in range(3):
        assert_exact_lsa(learner, M, y, 10)
        learner.step(0.1)


def test_tracking_shortcuts_leave_the_classifier_near_its_optimum(corpus):
    M, y = corpus(3, 600, 600)
    learner = Learner(M, y, n_components=200)
    for _ in range(11):
        learner.step(0.02)
    X = M @ (learner.word_weights[:, None] * np.linalg.qr(learner.right_vectors())[0])
    coef, intercept = fit_logistic(X, y)
    assert np.abs(probabilities(learner, M) - expit(X @ coef + intercept)).mean() < 0.002


def test_warm_and_cold_solvers_learn_the_same_weights(corpus):
    M, y = corpus()
    warm, cold = (Learner(M, y, n_components=10, solver=name) for name in ("warm", "gensim"))
    for _ in range(10):
        warm.step(0.1)
        cold.step(0.1)
    moved = np.linalg.norm(cold.word_weights - 1)
    assert np.linalg.norm(warm.word_weights - cold.word_weights) < 0.05 * moved


@pytest.mark.parametrize("solver", ["warm", "gensim"])
def test_unlabelled_rows_shape_the_svd_only(corpus, solver):
    M, y = corpus()
    learner = Learner(M[:100], y[:100], n_components=10, solver=solver, unlabelled=M[90:])
    assert_exact_lsa(learner, M[:100], y[:100], 10, extra=M[90:])


@pytest.mark.parametrize("solver", ["warm", "gensim"])
def test_the_seed_fixes_the_result(corpus, solver):
    first, second = (Learner(*corpus(), n_components=5, solver=solver, seed=3) for _ in range(2))
    assert_array_equal(first.coef, second.coef)


def test_a_grid_of_c_on_one_svd(corpus):
    M, y = corpus()
    learner = Learner(M, y, n_components=10)
    for C in (1e4, 1e-3, 10):
        learner.refit_classifier(C)
        assert_exact_lsa(learner, M, y, 10, C)


def test_an_empty_matrix_predicts_the_majority():
    learner = Learner(sparse.csr_array((4, 3)), [1, 1, 1, 0])
    learner.step(0.1)
    assert len(learner.singular_values) == 0
    assert not learner.coef.any()
    assert learner.intercept[0] > 0


def test_divergence(corpus):
    with pytest.raises(Diverged):
        Learner(*corpus(), n_components=5).step(1e308)


@pytest.mark.parametrize(
    ("M", "y", "message"),
    [
        (np.eye(2), [1, 1], "two classes"),
        (np.eye(2), ["a", "b"], "class index"),
        (np.eye(2), [0, 1, 1], "each of 2 rows"),
        ([[np.nan], [1]], [0, 1], "NaN"),
    ],
)
def test_bad_input(M, y, message):
    with pytest.raises(InputError, match=message):
        Learner(M, y)


def test_jobs_do_not_pay_for_heavy_imports():
    code = (
        "import sys, termwise.algorithms.elsa.stochastic, termwise.algorithms.elsa.training;"
        "import termwise.algorithms.weighting.schemes;"
        "sys.exit(bool({'sklearn', 'gensim', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
