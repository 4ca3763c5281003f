"""A grid of term similarity matrices, each built in memory from the same neighbour lists."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.similarity.dataset_terms import DatasetTerms, RestrictedMatrix
from termwise.algorithms.similarity.term_matrix import MatrixBuilder
from termwise.algorithms.similarity.term_neighbors import TermNeighbors

Setting = Mapping[str, Any]


def distinct_settings(grid: Iterable[Setting], neighbors: TermNeighbors) -> list[Setting]:
    """The grid without settings that provably repeat an earlier one's matrix.

    Thresholds below every candidate's cosine cut nothing, and only dominance can overflow.
    """
    distinct: dict[tuple[Any, ...], Setting] = {}
    lowest = neighbors.cosines.min(axis=0, initial=1)
    for setting in grid:
        effective = dict(setting)
        if setting["threshold"] < float(lowest[: setting["limit"]].min(initial=1)):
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


class DatasetMatrices:
    """The same on the terms of `documents`. Splits that take a setting in turn share it."""

    def __init__(self, neighbors: TermNeighbors, idf: np.ndarray, documents: Any) -> None:
        self.terms, self._matrices = DatasetTerms(documents), Matrices(neighbors, idf)
        self._neighbors = neighbors
        self._last: dict[tuple[Any, ...], RestrictedMatrix] = {}

    def build(self, setting: Setting) -> RestrictedMatrix:
        if (key := tuple(setting.items())) not in self._last:
            self.forget()
            self._last[key] = self.terms.restrict(self._matrices.build(setting))
        return self._last[key]

    def distinct(self, grid: Iterable[Setting]) -> list[Setting]:
        return distinct_settings(grid, self._neighbors)

    def forget(self) -> None:
        self._last.clear()
