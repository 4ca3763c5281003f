"""A grid of term similarity matrices, all built from the same neighbour lists."""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from termwise.algorithms.similarity.dataset_terms import DatasetTerms, RestrictedMatrix
from termwise.algorithms.similarity.term_matrix import MatrixBuilder
from termwise.algorithms.similarity.term_neighbors import TermNeighbors
from termwise.core.files import PathLike, load_arrays, save_arrays

# One matrix's keywords of `similarity_matrix`: `limit`, the greedy options, and a boolean `idf`.
Setting = Mapping[str, Any]

_FORMAT = ("orthogonalized matrices", 1)
_GREEDY_OPTIONS = ("threshold", "exponent", "symmetric", "dominant", "overflow")


def distinct_settings(grid: Iterable[Setting], neighbors: TermNeighbors) -> list[Setting]:
    """Return the grid without the settings that provably repeat an earlier one's matrix.

    Thresholds below every candidate's cosine cut nothing, and only dominance can overflow.
    """
    distinct: dict[tuple[object, ...], Setting] = {}
    lowest_cosine_by_rank = neighbors.cosines.min(axis=0, initial=1)
    for setting in grid:
        effective = dict(setting)
        if setting["threshold"] < float(lowest_cosine_by_rank[: setting["limit"]].min(initial=1)):
            effective["threshold"] = None
        if not setting["dominant"]:
            effective["overflow"] = None
        distinct.setdefault(tuple(effective.values()), setting)
    return list(distinct.values())


class Matrices:
    """Builds the matrix of a setting, keeping what the next setting can reuse."""

    def __init__(self, neighbors: TermNeighbors, idf: np.ndarray) -> None:
        self._neighbors = neighbors
        self._idf = idf
        self._builders: dict[tuple[int, bool], MatrixBuilder] = {}

    def build(self, setting: Setting) -> sparse.csc_array:
        """Return the setting's terms × terms matrix, over the whole vocabulary."""
        return self.builder(setting).build(**_greedy_options(setting))

    def builder(self, setting: Setting) -> MatrixBuilder:
        """Return the builder for the setting's `limit` and `idf`. Only the last one is kept."""
        limit, by_idf = setting["limit"], setting["idf"]
        if (limit, by_idf) not in self._builders:
            self._builders.clear()  # frees the memory first
            idf = self._idf if by_idf else None
            self._builders[limit, by_idf] = MatrixBuilder(self._neighbors, limit, idf)
        return self._builders[limit, by_idf]


def _greedy_options(setting: Setting) -> dict[str, Any]:
    """Return the part of a setting that `MatrixBuilder.build` takes as keywords."""
    return {name: setting[name] for name in _GREEDY_OPTIONS}


@dataclass(frozen=True, eq=False)
class KeptNeighbors:
    """Which neighbours each matrix of a grid keeps: a bit for each, compressed."""

    by_choice: Mapping[str, np.ndarray]  # zlib's bytes, by the settings that decide what is kept

    @classmethod
    def of(cls, neighbors: TermNeighbors, idf: np.ndarray, grid: Iterable[Setting]) -> Self:
        """Return the choices of all the grid's matrices, making each distinct one once."""
        matrices = Matrices(neighbors, idf)
        by_choice = {}
        for setting in distinct_settings(grid, neighbors):
            name = _name_of_choice(setting)
            if name not in by_choice:
                bits = matrices.builder(setting).kept_bits(**_greedy_options(setting))
                by_choice[name] = np.frombuffer(zlib.compress(bits.tobytes(), 1), np.uint8)
        return cls(by_choice)

    def kept_bits(self, setting: Setting) -> np.ndarray:
        """Return a bit for each candidate of each word, set if the setting's matrix keeps it.

        They come as flat bytes, which `MatrixBuilder.rebuild` takes.
        """
        packed = self.by_choice[_name_of_choice(setting)]
        return np.frombuffer(zlib.decompress(packed.data), np.uint8).copy()

    def save(self, path: PathLike) -> None:
        """Write the choices to a file that `load` reads."""
        save_arrays(path, *_FORMAT, {}, self.by_choice)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Return the choices that `save` wrote."""
        _, by_choice = load_arrays(path, *_FORMAT)
        return cls(by_choice)


def _name_of_choice(setting: Setting) -> str:
    """Return a name that is the same for settings that must keep the same neighbours.

    Without dominance, neither the exponent nor the overflow rule changes what is kept.
    """
    ignored = () if setting["dominant"] else ("exponent", "overflow")
    return ",".join(f"{name}={setting[name]}" for name in sorted(setting) if name not in ignored)


class DatasetMatrices:
    """A grid's matrices on the terms of `documents`. Splits that take a setting in turn share it.

    `kept` saves the greedy passes over the vocabulary, and changes no bit of a matrix.
    """

    def __init__(
        self,
        neighbors: TermNeighbors,
        idf: np.ndarray,
        documents: sparse.csr_array,
        kept: KeptNeighbors | None = None,
    ) -> None:
        self.terms = DatasetTerms(documents)
        self._matrices = Matrices(neighbors, idf)
        self._neighbors = neighbors
        self._kept = kept
        self._last: dict[tuple[object, ...], RestrictedMatrix] = {}

    def build(self, setting: Setting) -> RestrictedMatrix:
        """Return the setting's matrix on the documents' terms. Only the last one is kept."""
        key = tuple(setting.items())
        if key not in self._last:
            self._last.clear()
            self._last[key] = self.terms.restrict(self._over_vocabulary(setting))
        return self._last[key]

    def _over_vocabulary(self, setting: Setting) -> sparse.csc_array:
        """Return a vocabulary × vocabulary matrix that is complete among the documents' terms."""
        if self._kept is None:
            return self._matrices.build(setting)
        return self._matrices.builder(setting).rebuild(
            self._kept.kept_bits(setting),
            self.terms.terms,
            exponent=setting["exponent"],
            symmetric=setting["symmetric"],
        )

    def distinct(self, grid: Iterable[Setting]) -> list[Setting]:
        """Return the grid without the settings that provably repeat an earlier one's matrix."""
        return distinct_settings(grid, self._neighbors)

    def forget(self) -> None:
        """Make the next matrix come from the neighbour lists, so that its cost can be timed."""
        self._kept = None
        self._last.clear()
