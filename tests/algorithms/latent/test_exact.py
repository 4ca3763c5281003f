import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from termwise.algorithms.elsa.checks import NotConverged
from termwise.algorithms.latent.exact import _discarded_gram, exact_gradient, train_exact
from termwise.algorithms.latent.reweighted import ReweightedLSA
from termwise.algorithms.latent.shifted import solve_shifted
from termwise.algorithms.logistic import class_targets
from termwise.methods.weighted import weigh


def dense_fit(M, weights, targets, k, C):
    Z = M * weights
    features = Z @ np.linalg.svd(Z, full_matrices=False)[2][:k].T
    X = np.column_stack([features, np.ones(len(M))])
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-13)
    p = [model.fit(X, t, np.full(len(X), C)).predict_proba(X)[:, 1] for t in targets.T]
    return features, np.column_stack(p)


@pytest.mark.parametrize(("shape", "n_classes"), [((30, 12), 2), ((12, 18), 2), ((24, 10), 3)])
def test_the_gradient_matches_finite_differences_of_the_whole_fit(shape, n_classes):
    rng = np.random.default_rng(0)
    M = rng.random(shape) * (rng.random(shape) < 0.5)
    targets = class_targets(np.arange(len(M)) % n_classes, n_classes)
    weights = rng.uniform(0.5, 1.5, shape[1])
    weights[:2] = 0, -0.7

    def error(w):
        return np.sum((dense_fit(M, w, targets, 4, 3.0)[1] - targets) ** 2) / 2

    expected = [(error(weights + h) - error(weights - h)) / 2e-5 for h in 1e-5 * np.eye(shape[1])]
    features, p = dense_fit(M, weights, targets, 4, 3.0)
    gradient = exact_gradient(sparse.csr_array(M), weights, features, p, targets, 3.0, 0, 1e-10)
    np.testing.assert_allclose(gradient, expected, rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_training_lowers_the_error(topics, n_classes):
    data = weigh(topics(300, n_classes))
    model, errors = ReweightedLSA(data.M, data.labels, 6, 0), []
    for epochs in (0, 15):
        train_exact(model, 20, 0.1, epochs)
        errors.append(np.sum((expit(data.M @ model.coef + model.intercept) - model.targets) ** 2))
    assert errors[1] < 0.7 * errors[0]


def test_shifted_systems_match_direct_solves():
    rng = np.random.default_rng(0)
    factor = rng.standard_normal((60, 60))
    A = factor @ factor.T
    shifts = np.linalg.eigvalsh(A)[-1] * np.array([1.01, 1.5, 30])
    sides, shares = rng.standard_normal((60, 4)), rng.standard_normal((3, 4))
    sides[:, 1] = 0
    solved = solve_shifted(A.__matmul__, sides, shifts, shares, 1e-10)
    for column, shift, share in zip(solved.T, shifts, shares, strict=True):
        expected = np.linalg.solve(shift * np.eye(60) - A, sides @ share)
        np.testing.assert_allclose(column, expected, atol=1e-9)


def test_an_unsolved_system_is_an_error():
    spectrum = np.linspace(0, 1, 2000)[:, None]
    with pytest.raises(NotConverged):
        solve_shifted(spectrum.__mul__, np.ones((2000, 1)), np.ones(1), np.ones((1, 1)), 1e-6)


def test_the_operator_is_symmetric_even_for_inexact_singular_vectors():
    rng = np.random.default_rng(0)
    M, left = sparse.csr_array(rng.random((9, 7))), np.linalg.qr(rng.random((9, 3)))[0]
    operator = _discarded_gram(M, rng.random(7), left)(np.eye(9))
    np.testing.assert_allclose(operator, operator.T, atol=1e-12)
