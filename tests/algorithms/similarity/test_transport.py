import numpy as np
import ot
import pytest

from termwise.algorithms.similarity import transport
from termwise.algorithms.similarity.transport import TOTAL_MASS, transport_cost
from termwise.core.errors import InputError


def random_problem(rng, rows, columns, degenerate):
    if degenerate:
        unit = TOTAL_MASS // (rows * columns)
        masses = np.full(rows, unit * columns), np.full(columns, unit * rows)
        return rng.integers(0, 3, (rows, columns)).astype(float), *masses
    cuts = (np.sort(rng.integers(1, TOTAL_MASS, size - 1)) for size in (rows, columns))
    masses = (np.diff(cut, prepend=0, append=TOTAL_MASS) for cut in cuts)
    return rng.random((rows, columns)), *masses


@pytest.mark.parametrize("degenerate", [False, True])
@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (2, 2), (7, 30), (32, 32), (150, 70)])
def test_equals_pot_whatever_the_hint(shape, degenerate):
    rng = np.random.default_rng(shape)
    for _ in range(10):
        costs, supply, demand = random_problem(rng, *shape, degenerate)
        hints = [size * rng.normal(size=shape[1]) for size in (0, 1, 1e30)]
        results = {transport_cost(costs.copy(), supply, demand, hint) for hint in hints}
        assert len(results) == 1
        expected = ot.emd2(supply / TOTAL_MASS, demand / TOTAL_MASS, costs)
        assert results.pop() == pytest.approx(expected, abs=1e-11)


def test_padding_is_ignored_and_free_transport_costs_nothing():
    halves = np.full(2, TOTAL_MASS // 2)
    costs = np.array([[1, 2, np.nan], [2, 7, 1e300]])
    assert transport_cost(costs, halves, halves, np.zeros(2)) == 2
    assert transport_cost(np.zeros((2, 2)), halves, halves, np.zeros(2)) == 0


def test_running_out_of_pivots_is_an_error(monkeypatch):
    monkeypatch.setattr(transport, "_PIVOTS_PER_NODE", 0)
    problem = random_problem(np.random.default_rng(0), 20, 20, degenerate=False)
    with pytest.raises(RuntimeError, match="no optimum"):
        transport_cost(*problem, np.zeros(20))


def test_a_problem_too_large_for_the_integers_is_refused():
    rows = 2**20
    supply = np.full(rows, TOTAL_MASS // rows)
    with pytest.raises(InputError, match="the limit is"):
        transport_cost(np.ones((rows, 1)), supply, np.array([TOTAL_MASS]), np.zeros(1))
