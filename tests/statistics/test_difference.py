"""The paired difference against textbook tests, and its coverage where the truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from termwise.statistics.difference import Sample, by_cluster, holm, paired_difference
from termwise.statistics.intervals import Estimate

STUDIES = 400
# The stated 95%, less two standard errors of its measurement.
LEAST_COVERAGE = 0.95 - 2 * (0.95 * 0.05 / STUDIES) ** 0.5


def documents(random, points, count):
    """A new dataset, on a tenth of which the methods disagree."""
    chances = [0.05 + points / 200, 0.05 - points / 200, 0.9]
    return random.choice([100.0, -100.0, 0.0], count, p=chances)


def sample_of(parts, test_to_train, kept=True):
    by_split = np.array([part.mean() for part in parts])
    return Sample("a", by_split, test_to_train, parts if kept else (), len(parts[0]))


def one_test_set(random, points):
    return sample_of([documents(random, points, 300)], None)


def random_splits(count, kept=True):
    def draw(random, points):
        dataset = documents(random, points, 2000)
        return sample_of([random.choice(dataset, 200, False) for _ in range(count)], 1 / 8, kept)

    return draw


def folds(count):
    return lambda random, points: sample_of(
        np.split(documents(random, points, 1000), count), 1 / (count - 1)
    )


def coverage(estimates, truth):
    return np.mean([estimate.low <= truth <= estimate.high for estimate in estimates])


@pytest.mark.parametrize(
    "draw",
    [
        one_test_set,
        random_splits(2),
        random_splits(3),
        random_splits(10, False),
        folds(2),
        folds(10),
    ],
    ids=["one test set", "2 splits", "3 splits", "10 splits, scores alone", "2 folds", "10 folds"],
)
@pytest.mark.parametrize("effects", [[2], [-1, 0, 4]])
def test_the_interval_covers_the_mean_on_these_datasets(draw, effects):
    random = np.random.default_rng(0)
    estimates = [
        paired_difference([draw(random, points) for points in effects]).estimate()
        for _ in range(STUDIES)
    ]
    assert coverage(estimates, np.mean(effects)) >= LEAST_COVERAGE
    assert np.median([estimate.high - estimate.low for estimate in estimates]) < 13


def test_only_the_general_interval_covers_the_mean_of_all_datasets():
    random = np.random.default_rng(0)
    differences = [
        paired_difference(
            [replace(one_test_set(random, x), dataset=str(x)) for x in random.uniform(-6, 8, 5)]
        )
        for _ in range(STUDIES)
    ]
    assert coverage([one.general.estimate() for one in differences], 1) >= LEAST_COVERAGE
    assert coverage([one.estimate() for one in differences], 1) < 0.7


def test_five_tasks_of_four_datasets_are_no_sample():
    random = np.random.default_rng(0)
    samples = [replace(one_test_set(random, 1), dataset=name) for name in "abcdd"]
    assert paired_difference(samples).general is None


def test_on_one_test_set_it_is_the_paired_t_test():
    sample = one_test_set(np.random.default_rng(0), 3)
    difference, expected = (
        paired_difference([sample]),
        stats.ttest_1samp(*sample.by_document, 0),
    )
    estimate = difference.estimate()
    assert (estimate.low, estimate.high) == pytest.approx(expected.confidence_interval())
    assert difference.p_value == pytest.approx(expected.pvalue)


def test_splits_that_agree_by_chance_are_no_certainty():
    small, large = (
        paired_difference([Sample("a", np.zeros(5), 1 / 8, answers=size)]).estimate()
        for size in (20, 2000)
    )
    assert small.low < large.low < 0 < large.high < small.high


def test_one_score_without_its_predictions_has_no_interval():
    difference = paired_difference([Sample("a", np.array([2.0]), 1 / 8, answers=100)])
    assert difference.text() == "+2.00" and np.isnan(difference.p_value)


def test_holm_steps_down_and_skips_what_is_unknown():
    assert holm([0.04, np.nan, 0.01, 0.03, 0.6]) == pytest.approx(
        [0.09, np.nan, 0.04, 0.09, 0.6], nan_ok=True
    )


def test_an_interval_of_points_ends_at_100_and_says_nothing_if_it_holds_all():
    assert Estimate(66, 10, 124).in_points() == Estimate(66, 10, 100)
    assert Estimate(0, -140, 140).in_points().text() == "0.00"
    assert Estimate(5, np.nan, np.nan).in_points().text() == "+5.00"


def test_copies_of_a_question_add_no_certainty():
    values = np.array([1.0, 4.0, -2.0])
    np.testing.assert_allclose(by_cluster(values.repeat(5), np.arange(3).repeat(5)), values)
    assert by_cluster(values, np.array([0, 0, 1])).mean() == pytest.approx(1)
