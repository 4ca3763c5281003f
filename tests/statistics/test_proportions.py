import numpy as np
import pytest
from scipy import stats

from termwise.statistics.proportions import (
    agresti_coull,
    benjamini_hochberg,
    mcnemar,
    over_splits,
    paper_t_test,
)


def test_agresti_coull_equals_the_textbook_example():
    estimate = agresti_coull(15, 50)
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx(
        (0.3, 0.1903, 0.4383), abs=1e-4
    )
    assert (agresti_coull(0, 10).low, agresti_coull(10, 10).high) == (0, 1)


@pytest.mark.parametrize(("only_first", "only_second"), [(1, 9), (30, 12), (5, 5), (0, 1)])
def test_mcnemar_is_a_binomial_test_of_the_disagreements(only_first, only_second):
    counts = [only_first, only_second, 40, 100]
    first, second = np.repeat([1, 0, 1, 0], counts), np.repeat([0, 1, 1, 0], counts)
    expected = stats.binomtest(only_first, only_first + only_second).pvalue
    assert mcnemar(first, second) == pytest.approx(expected)


def test_equal_predictions_are_no_evidence():
    assert mcnemar([0, 1], [0, 1]) == 1
    assert paper_t_test(0, 0, 10) == 0.5


def test_the_papers_test_finds_two_tweets_significant():
    n, first, second = 932, 289 / 932, 291 / 932
    deviations = [np.sqrt(p * (1 - p) / n) for p in (first, second)]
    expected = stats.ttest_ind_from_stats(first, deviations[0], n, second, deviations[1], n).pvalue
    assert paper_t_test(first, second, n) == pytest.approx(expected / 2)
    assert paper_t_test(first, second, n) < 0.025


def test_benjamini_hochberg_steps_up():
    assert benjamini_hochberg([0.04, 0.01, 0.03, 0.5]) == pytest.approx(
        [0.16 / 3, 0.04, 0.16 / 3, 0.5]
    )


def test_an_interval_over_splits_counts_the_test_size():
    assert over_splits([200 / 3] * 2, 3, 1 / 8).text(1, "") == "66.7 [20.2, 94.4]"
    small, large = (over_splits([80] * 5, size, 1 / 8) for size in (20, 2000))
    assert small.low < large.low < 80 < large.high < small.high
