import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import LinearSVC

from termwise.algorithms.wordsum.svm import INTERCEPT_VARIANCE, fit_svm


@pytest.mark.parametrize("C", [0.1, 2.0])
@pytest.mark.parametrize("index_type", [np.int32, np.int64])
def test_it_is_liblinear_on_rescaled_columns(C, index_type):
    random = np.random.default_rng(0)
    X = sparse.csr_array(sparse.random(400, 60, 0.15, "csr", np.float32, random))
    y = X @ random.normal(size=60) + random.normal(0, 0.3, 400) > 0.5
    variances, rows = random.uniform(0, 3, 60), random.permutation(400)[:300]
    variances[:3] = 0
    scales = np.sqrt(variances / (X[rows].power(2) @ variances).mean())
    oracle = LinearSVC(C=C, tol=1e-9, intercept_scaling=INTERCEPT_VARIANCE**0.5)
    oracle.fit(X[rows] @ sparse.diags_array(scales), y[rows])

    X.indices, X.indptr = X.indices.astype(index_type), X.indptr.astype(index_type)
    weights, intercept = fit_svm(X, rows, y[rows], variances, C, 0, tolerance=1e-5)
    np.testing.assert_allclose(weights, oracle.coef_[0] * scales, atol=1e-3)
    assert intercept == pytest.approx(oracle.intercept_[0], abs=1e-3)
    usual = fit_svm(X, rows, y[rows], variances, C, 0)[0]
    assert np.linalg.norm(usual - weights) < 0.03 * np.linalg.norm(weights)


def test_empty_rows_leave_only_the_intercept():
    X = sparse.csr_array((4, 2), dtype=np.float32)
    weights, intercept = fit_svm(X, np.arange(4), np.arange(4) > 0, np.ones(2), 1.0, 0)
    assert not weights.any()
    assert intercept > 0
