import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.utils.estimator_checks import check_estimator

from termwise import TermWeighting


@pytest.mark.parametrize("scheme", ["tfidf", "tfig", "dtb"])
def test_follows_scikit_learn(scheme):
    check_estimator(TermWeighting(scheme), on_skip=None)


def test_label_one_is_the_later_class():
    weighting = TermWeighting("tfrf", normalize=False).fit([[1, 0], [0, 1]], ["spam", "ham"])
    assert_allclose(weighting.weights_, np.log([4, 2.5]))
    assert_allclose(weighting.transform([[2, 0]]).toarray(), [[2 * np.log(4), 0]])
