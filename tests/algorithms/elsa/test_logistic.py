import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from termwise.algorithms.logistic import fit_logistic, minimize_log_loss


def liblinear(C):
    return LogisticRegression(C=C, solver="liblinear", tol=1e-10, max_iter=1000)


@pytest.mark.parametrize("C", [0.01, 1, 1000])
@pytest.mark.parametrize("dense", [False, True])
def test_equals_liblinear(corpus, C, dense):
    X, y = corpus()
    coef, intercept = fit_logistic(X.toarray() if dense else X, y, C)
    peer = liblinear(C).fit(X, y)
    assert_allclose(coef.T, peer.coef_, atol=2e-3)
    assert_allclose(intercept, peer.intercept_, atol=2e-3)


def test_many_classes_are_one_against_the_rest(corpus):
    X, y = corpus(3)
    coef, intercept = fit_logistic(X, y)
    expected = OneVsRestClassifier(liblinear(1)).fit(X, y).decision_function(X)
    assert_allclose(X @ coef + intercept, expected, atol=1e-3)


def test_a_saturated_start_still_converges():
    X, y = np.array([[30.0], [-30], [1], [-2]]), np.array([1, 0, 0, 1])
    peer = liblinear(1).fit(X, y)
    for start in ([0.6, 0], [-50, 9]):
        theta = minimize_log_loss(X, y, 1, (X**2).sum(0), tolerance=1e-14, start=np.array(start))
        assert_allclose(theta, [peer.coef_[0, 0], peer.intercept_[0]], atol=1e-5)
