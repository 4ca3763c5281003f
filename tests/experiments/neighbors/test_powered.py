import numpy as np
import pytest

from termwise.algorithms.similarity import powered
from termwise.algorithms.similarity.inputs import unit_rows
from termwise.algorithms.similarity.scm import soft_cosine


@pytest.mark.parametrize(("threshold", "exponent"), [(-1, 1), (-1, 4), (0, 2), (0.5, 3)])
def test_blocks_give_the_neighbours_of_the_full_matrix(
    task, weighted, vectors, threshold, exponent, monkeypatch
):
    monkeypatch.setattr(powered, "_TABLE_CELLS", 2000)
    monkeypatch.setattr(powered, "_TERMS_AT_ONCE", 16)
    units = unit_rows(vectors[task.ids])
    cosines = units @ units.T
    S = np.where(cosines > threshold, cosines**exponent, 0)
    np.fill_diagonal(S, 1)
    queries, train = weighted(0, "test", "dtb")
    scores = soft_cosine(queries, train, S)
    cosines, nearest = powered.powered_neighbors(queries, train, units, 5, threshold, exponent)
    found = np.take_along_axis(scores, nearest, axis=1)
    assert found == pytest.approx(-np.sort(-scores)[:, :5], abs=1e-5)
    assert cosines == pytest.approx(found, abs=1e-5)


def test_an_empty_query_gets_the_first_documents():
    cosines, nearest = powered.powered_neighbors(
        np.zeros((1, 3)), np.eye(3), np.eye(3, dtype="f"), 9, -1, 2
    )
    assert nearest.tolist() == [[0, 1, 2]] and not cosines.any()
