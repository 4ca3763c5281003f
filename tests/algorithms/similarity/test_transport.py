import numpy as np
import ot
import pytest
from scipy.spatial.distance import cdist

from termwise.algorithms.similarity import transport
from termwise.algorithms.similarity.transport import TOTAL_MASS, Transport
from termwise.algorithms.similarity.wmd_costs import RADIUS, WordSpace
from termwise.core.errors import InputError
from termwise.core.simd import padded


def random_problem(rng, rows, columns, kind):
    """The vectors of the rows and then the columns, and the masses of each."""
    if kind == "degenerate":
        unit = TOTAL_MASS // (rows * columns)
        masses = np.full(rows, unit * columns), np.full(columns, unit * rows)
        return rng.integers(0, 3, (rows + columns, 2)).astype(float), *masses
    cuts = (np.sort(rng.integers(1, TOTAL_MASS, size - 1)) for size in (rows, columns))
    masses = (np.diff(cut, prepend=0, append=TOTAL_MASS) for cut in cuts)
    # Far from the origin, rough costs hardly tell the arcs apart.
    return rng.random((rows + columns, 5)) + 500 * (kind == "far"), *masses


def solver(vectors, row_mass, column_mass, band):
    space, rows = WordSpace(vectors, np.arange(len(vectors))), np.arange(len(row_mass) + 1)
    width = padded(len(column_mass))
    columns = np.minimum(len(rows) + np.arange(width), len(vectors))
    table = np.empty((padded(len(rows)), width), np.uint16)[: len(rows)]
    space.fill_table(space.on_grid(rows), columns, table)
    query_mass = np.pad(column_mass, (0, width + 1 - len(column_mass)))
    column_of = np.full(len(rows), width, np.int32)
    problem = Transport(space, table, (rows, columns), column_of, query_mass, len(rows), band)
    terms = rows[1:].astype(np.int32)
    return lambda hint: space.unit * problem.cost(terms, row_mass, np.float32(hint))


@pytest.mark.parametrize("kind", ["random", "degenerate", "far"])
@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (2, 2), (7, 30), (32, 32), (150, 70)])
def test_equals_pot_whatever_the_hint_and_the_band(shape, kind):
    rng = np.random.default_rng(shape)
    for _ in range(5):
        vectors, supply, demand = random_problem(rng, *shape, kind)
        hints = [size * rng.normal(size=padded(shape[1])) for size in (0, RADIUS, 1e12)]
        solvers = [solver(vectors, supply, demand, band) for band in (0, 300)]
        results = {solve(hint) for solve in solvers for hint in hints}
        assert len(results) == 1
        costs = cdist(vectors[: shape[0]], vectors[shape[0] :])
        expected = ot.emd2(supply / TOTAL_MASS, demand / TOTAL_MASS, costs)
        assert results.pop() == pytest.approx(expected, abs=1e-11)


def test_free_transport_costs_nothing():
    halves = np.full(2, TOTAL_MASS // 2)
    assert solver(np.tile([1.0, 2.0], (4, 1)), halves, halves, 0)(np.zeros(16)) == 0


def test_running_out_of_pivots_is_an_error(monkeypatch):
    monkeypatch.setattr(transport, "_PIVOTS_PER_NODE", 0)
    solve = solver(*random_problem(np.random.default_rng(0), 20, 20, "random"), 0)
    with pytest.raises(RuntimeError, match="no optimum"):
        solve(np.zeros(32))


def test_a_problem_too_large_for_the_integers_is_refused():
    with pytest.raises(InputError, match="the limit is"):
        Transport(None, np.empty((1, 16)), None, None, None, 2**20, 0)
