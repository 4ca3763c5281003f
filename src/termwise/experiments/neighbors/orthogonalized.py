"""The sparse soft cosine over a grid of matrices, each built in memory from neighbour lists."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.similarity.dataset_terms import DatasetTerms
from termwise.algorithms.similarity.scm_search import SoftCosineSearch
from termwise.algorithms.similarity.term_matrix import MatrixBuilder
from termwise.algorithms.similarity.term_neighbors import TermNeighbors
from termwise.experiments.neighbors.parameters import MATRIX_PARAMETERS
from termwise.experiments.neighbors.selection import Measure, Search, Setting
from termwise.experiments.neighbors.task import Task


def distinct_settings(grid: Mapping[str, Sequence[Any]], neighbors: TermNeighbors) -> list[Setting]:
    """The grid without settings that provably repeat an earlier one's matrix.

    Thresholds below every candidate's cosine cut nothing, and only dominance can overflow.
    """
    lowest = {limit: neighbors.cosines[:, :limit].min(initial=1) for limit in grid["limit"]}
    distinct: dict[tuple[Any, ...], Setting] = {}
    for values in product(*(grid[name] for name in MATRIX_PARAMETERS)):
        setting = dict(zip(MATRIX_PARAMETERS, values, strict=True))
        effective = dict(setting)
        if setting["threshold"] < float(lowest[setting["limit"]]):
            effective["threshold"] = None
        if not setting["dominant"]:
            effective["overflow"] = None
        distinct.setdefault(tuple(effective.values()), setting)
    return list(distinct.values())


class Matrices:
    """Builds the matrix of a setting, keeping what the next setting can reuse."""

    def __init__(self, neighbors: TermNeighbors, idf: np.ndarray) -> None:
        self._neighbors, self._idf = neighbors, idf
        self._builders: dict[tuple[int, bool], MatrixBuilder] = {}

    def build(self, setting: Setting) -> sparse.csc_array:
        options = dict(setting)
        key = limit, by_idf = options.pop("limit"), options.pop("idf")
        if key not in self._builders:
            self._builders.clear()
            idf = self._idf if by_idf else None
            self._builders[key] = MatrixBuilder(self._neighbors, limit, idf)
        return self._builders[key].build(**options)


def orthogonalized(
    task: Task,
    seeds: Sequence[int],
    scheme: str,
    depth: int,
    neighbors: TermNeighbors,
    grid: Mapping[str, Sequence[Any]],
) -> Measure:
    """`scheme` must give no weight to a word outside the training part."""
    matrices = Matrices(neighbors, task.vocabulary.idf)
    rows = np.unique(np.concatenate([task.splits.by_seed[seed]["train"] for seed in seeds]))
    terms = DatasetTerms(task.widened(task.counts[rows]))

    @cache
    def prepared(seed: int, part: str) -> SoftCosineSearch:
        return SoftCosineSearch(*map(task.widened, task.weighted(seed, part, scheme)), terms=terms)

    def build(setting: Setting) -> Search:
        S = terms.restrict(matrices.build(setting))
        return lambda seed, part: prepared(seed, part).neighbors(depth, S)[1]

    return Measure(distinct_settings(grid, neighbors), build)
