from dataclasses import replace

import numpy as np
import pytest

from termwise.algorithms.embeddings.store import Embedding
from termwise.algorithms.embeddings.transforms import vocabulary_neighbors
from termwise.algorithms.similarity import matrix_grid
from termwise.algorithms.similarity.scm import soft_cosine
from termwise.algorithms.similarity.term_matrix import similarity_matrix
from termwise.algorithms.similarity.term_neighbors import find_term_neighbors
from termwise.methods.contract import grid_of
from termwise.methods.orthogonalized import PLAIN

GRID = {
    "limit": [2, 4, 8, 16],
    "idf": [True, False],
    "symmetric": [True, False],
    "dominant": [True, False],
    "overflow": ["paper"],
    "threshold": [-1, -0.5, 0, 0.5],
    "exponent": [1, 2, 3, 4],
}


def distinct_settings(grid, neighbors):
    return matrix_grid.distinct_settings(grid_of(**grid), neighbors)


def test_positive_cosines_leave_256_matrices_and_the_dropped_ones_repeat_them(vectors):
    neighbors = find_term_neighbors(vectors, 16)
    assert 0 < neighbors.cosines.min() < neighbors.cosines[:, :2].min() < 0.5
    settings = distinct_settings(GRID, neighbors)
    assert len(settings) == 256
    assert {setting["threshold"] for setting in settings} == {-1, 0.5}
    first, *others = (similarity_matrix(vectors, limit=16, threshold=t) for t in (-1, -0.5, 0))
    assert all((first != other).nnz == 0 for other in others)


def test_a_threshold_that_cuts_a_negative_cosine_is_kept(vectors):
    settings = distinct_settings(GRID | {"limit": [200]}, find_term_neighbors(vectors, 200))
    assert {setting["threshold"] for setting in settings} == {-1, -0.5, 0, 0.5}


def test_overflow_rules_differ_only_under_dominance(vectors):
    grid = GRID | {"overflow": ["paper", "gensim"]}
    settings = distinct_settings(grid, find_term_neighbors(vectors, 16))
    assert {one["dominant"] for one in settings if one["overflow"] == "gensim"} == {True}
    assert len(settings) == 384


def test_every_setting_searches_with_its_matrix_over_the_whole_vocabulary(task, vectors, weighted):
    known = np.flatnonzero(vectors.any(axis=1))
    embedding = Embedding([task.vocabulary.terms[row] for row in known], vectors[known])
    neighbors = vocabulary_neighbors(embedding, task.vocabulary, 8)
    grid = GRID | {"limit": [3, 8], "threshold": [-1], "exponent": [1, 2]}
    documents = task.vocabulary.columns.counts(task.data.corpus)
    matrices = matrix_grid.DatasetMatrices(neighbors, task.vocabulary.idf, documents)
    build = PLAIN.prepare(task.texts(1, "train"), replace(task.context(1), matrices=matrices))
    queries, train = weighted(1, "valid", "dtb")
    for setting in grid_of(**grid):
        idf = task.vocabulary.idf if setting["idf"] else None
        S = similarity_matrix(vectors, **setting | {"idf": idf}).toarray()
        scores = soft_cosine(train, queries, S[np.ix_(task.ids, task.ids)]).T
        found = np.take_along_axis(
            scores, build(setting).search(task.texts(1, "valid"), 3)[1], axis=1
        )
        assert found == pytest.approx(-np.sort(-scores)[:, :3], abs=1e-5)


@pytest.mark.parametrize("limits", [[3, 8], [13, 200]])
def test_stored_choices_give_the_same_matrices_bit_for_bit(task, vectors, limits, tmp_path):
    neighbors, idf = find_term_neighbors(vectors, max(limits)), task.vocabulary.idf
    grid = distinct_settings(GRID | {"limit": limits, "overflow": ["paper", "gensim"]}, neighbors)
    matrix_grid.KeptNeighbors.of(neighbors, idf, grid).save(tmp_path / "kept.npz")
    kept = matrix_grid.KeptNeighbors.load(tmp_path / "kept.npz")
    documents = task.vocabulary.columns.counts(task.data.corpus)[:6]
    built, rebuilt = (
        matrix_grid.DatasetMatrices(neighbors, idf, documents, saving) for saving in (None, kept)
    )
    assert 10 < len(built.terms.terms) < 60
    for setting in grid:
        columns = zip(built.build(setting).columns, rebuilt.build(setting).columns, strict=True)
        assert all(np.array_equal(*pair) for pair in columns), setting
