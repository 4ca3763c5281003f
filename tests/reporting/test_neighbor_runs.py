from dataclasses import astuple

import numpy as np
import pytest

from termwise.reporting.neighbors.runs import Run, error_of
from termwise.statistics.intervals import sample_mean
from termwise.statistics.proportions import agresti_coull


def run(wrong):
    return Run(["a", "b"], np.zeros(len(wrong)), np.array(wrong, float), np.ones(len(wrong)), 400)


def test_repeated_splits_get_the_corrected_interval():
    runs = [run(np.arange(100) < errors) for errors in (24, 36, 30)]
    assert astuple(error_of(runs)) == pytest.approx(
        astuple(sample_mean([24, 36, 30], 0.25).estimate())
    )


def test_splits_without_an_error_leave_room_for_one():
    assert error_of([run([0, 0]), run([0, 0])]) == agresti_coull(0, 2).scaled(100)
