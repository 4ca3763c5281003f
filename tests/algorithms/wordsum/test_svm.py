import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import LinearSVC

from termwise.algorithms.wordsum.svm import INTERCEPT_VARIANCE, fit_svms
from termwise.core.simd import LANES


@pytest.mark.parametrize("C", [0.1, 2.0])
@pytest.mark.parametrize("index_type", [np.int32, np.int64])
def test_each_problem_is_liblinears_on_its_own_rows_and_rescaled_columns(C, index_type):
    random = np.random.default_rng(0)
    X = sparse.csr_array(sparse.random(400, 60, 0.15, "csr", np.float32, random))
    y = X @ random.normal(size=(60, LANES)) + random.normal(0, 0.3, (400, LANES)) > 0.5
    variances = np.float32(random.uniform(0, 3, (60, LANES)))
    weights = np.float32(random.uniform(0.5, 2, (400, 1)) * (random.random((400, LANES)) < 0.75))
    variances[:3] = 0
    own = X.copy()
    own.indices, own.indptr = X.indices.astype(index_type), X.indptr.astype(index_type)
    coef, intercept = fit_svms(own, y, weights, variances, C, 0, 1000, tolerance=1e-5)
    quick = fit_svms(own, y, weights, variances, C, 0, 100)[0]
    assert np.linalg.norm(quick - coef) < 0.03 * np.linalg.norm(coef)

    for lane in (0, 7, LANES - 1):
        mean = np.average(X.power(2) @ variances[:, lane], weights=weights[:, lane])
        scales = np.sqrt(variances[:, lane] / mean, dtype=float)
        oracle = LinearSVC(C=C, tol=1e-9, intercept_scaling=INTERCEPT_VARIANCE**0.5)
        oracle.fit(X @ sparse.diags_array(scales), y[:, lane], weights[:, lane])
        np.testing.assert_allclose(coef[:, lane], oracle.coef_[0] * scales, atol=1e-3)
        assert intercept[lane] == pytest.approx(oracle.intercept_[0], abs=1e-3)


def test_empty_rows_leave_only_the_intercept():
    X, ones = sparse.csr_array((4, 2), dtype=np.float32), np.ones((4, LANES), np.float32)
    coef, intercept = fit_svms(X, ones.cumsum(axis=0) > 1, ones, ones[:2], 1.0, 0, 10)
    assert not coef.any()
    assert (intercept > 0).all()
