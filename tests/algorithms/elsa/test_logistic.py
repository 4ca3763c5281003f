import numpy as np
import pytest
from numpy.testing import assert_allclose

from termwise.algorithms.logistic import fit_logistic, minimize_log_loss


@pytest.mark.parametrize("C", [0.01, 1, 1000])
@pytest.mark.parametrize("dense", [False, True])
def test_equals_scikit_learn(corpus, logistic_oracle, C, dense):
    X, y = corpus()
    fitted = fit_logistic(X.toarray() if dense else X, y, C)
    assert_allclose(np.append(*fitted), np.append(*logistic_oracle(X, y, C)), atol=2e-3)


def test_many_classes_are_one_against_the_rest(corpus, logistic_oracle):
    X, y = corpus(3)
    expected = [np.append(*logistic_oracle(X, y == label)) for label in range(3)]
    assert_allclose(np.vstack(fit_logistic(X, y)).T, expected, atol=1e-4)


@pytest.mark.parametrize("start", [[0.6, 0], [-50, 9]])
@pytest.mark.parametrize("inverse", [None, np.float32([[2, 1], [1, 9]])])
def test_a_saturated_start_or_a_poor_preconditioner_still_converges(
    logistic_oracle, start, inverse
):
    X, y = np.array([[30.0], [-30], [1], [-2]]), np.array([1, 0, 0, 1])
    options = {"tolerance": 1e-14, "start": np.array(start), "inverse": inverse}
    theta = minimize_log_loss(X, y, 1, (X**2).sum(0), **options)
    assert_allclose(theta, np.append(*logistic_oracle(X, y)), atol=1e-5)
