from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from termwise.statistics.intervals import mean_of_means, sample_mean

FIRST, SECOND = np.array([1.0, 2.5, 0.5, 3.0]), np.array([0.2, 0.1, 0.6, 0.3, 0.9, 0.4])


def test_two_means_pool_as_in_welchs_test():
    welch = stats.ttest_ind(FIRST, -SECOND, equal_var=False).confidence_interval()
    estimate = mean_of_means([sample_mean(FIRST), sample_mean(SECOND)]).estimate()
    assert (estimate.low, estimate.high) == pytest.approx((welch.low / 2, welch.high / 2))


def test_equal_values_give_a_point_and_one_value_no_interval():
    assert astuple(mean_of_means([sample_mean([2, 2])]).estimate()) == (2, 2, 2)
    assert np.isnan(mean_of_means([sample_mean([2])]).estimate().low)
