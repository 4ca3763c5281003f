import numpy as np
import pytest

from termwise.statistics.bootstrap import paired_bootstrap


def test_the_interval_matches_the_normal_one_and_datasets_count_equally():
    random = np.random.default_rng(0)
    datasets = [random.random((size, 2)) < [0.4, 0.2] for size in (400, 4000)]
    differences = [one[:, 0] * 1.0 - one[:, 1] for one in datasets]
    error = np.sqrt(sum(one.var() / len(one) for one in differences)) / 2
    for comparisons, z in ((1, 1.96), (5, 2.576)):
        estimate = paired_bootstrap(datasets, np.subtract, comparisons)
        assert estimate.value == pytest.approx(np.mean([one.mean() for one in differences]))
        assert estimate.high - estimate.low == pytest.approx(2 * z * error, rel=0.04)


def test_documents_stay_paired():
    wrong = np.arange(50) % 2
    estimate = paired_bootstrap([np.column_stack([wrong, wrong])], np.subtract)
    assert (estimate.low, estimate.high) == (0, 0)
