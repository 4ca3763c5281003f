"""The pruned search for one query's nearest documents."""

import math
import threading
from bisect import insort
from functools import cached_property

import numpy as np
from scipy import sparse

from termwise.algorithms.similarity.transport import TOTAL_MASS, Transport
from termwise.algorithms.similarity.wmd_bounds import (
    FAR,
    Problem,
    Progress,
    linear_bounds,
    next_candidate,
)
from termwise.algorithms.similarity.wmd_costs import BARRED, ORIGIN, Grid, WordSpace
from termwise.algorithms.similarity.wmd_documents import Bag, bag
from termwise.core.errors import InputError
from termwise.core.simd import aligned_empty, padded

# Of one thread's tables. A query that needs more meets the training documents in parts.
_MAX_BYTES = 2**28
_SIGNIFICANT_BITS = 32
_PILOTS = 8
# Each round's smoothing (relative to the spread of the costs), Sinkhorn steps and over-relaxation.
_SCHEDULE = np.array([(0, 0, 0), (0.08, 3, 1.4), (0.035, 6, 1.6), (0.015, 12, 1.7)], np.float32)
# Relative to the same spread: arcs this near a row's cheapest enter the simplex together.
_BAND = 0.04


class _Part:
    """Some training documents, none empty, with their words numbered afresh as a table's rows."""

    def __init__(self, space: WordSpace, documents: sparse.csr_array, members: np.ndarray) -> None:
        self._space, self._documents, self.members = space, documents, members
        chosen = documents[members]
        used = np.bincount(chosen.indices, minlength=documents.shape[1]) > 0
        used[ORIGIN] = True
        self.words = np.flatnonzero(used)
        self.starts = chosen.indptr.astype(np.int64)
        self.terms = (np.cumsum(used) - 1).astype(np.int32)[chosen.indices]
        self.mass, self.shares = chosen.data, (chosen.data / TOTAL_MASS).astype(np.float32)
        self.longest = int(np.diff(self.starts).max())
        # The rows of the table, at two to a float, of the potentials, the scratch and the plan.
        self.heights = padded(len(self.words)) // 2, len(members), 6, self.longest + 1

    @cached_property
    def grid(self) -> Grid:
        return self._space.on_grid(self.words)

    @cached_property
    def halves(self) -> list["_Part"]:
        cut = min(np.searchsorted(self.starts, self.starts[-1] / 2), len(self.members) - 1)
        return [_Part(self._space, self._documents, half) for half in np.split(self.members, [cut])]

    def pieces(self, width: int) -> list["_Part"]:
        if len(self.members) == 1 or 4 * sum(self.heights) * width <= _MAX_BYTES:
            return [self]
        return [piece for half in self.halves for piece in half.pieces(width)]


class WmdSearch:
    """Finds the k nearest of some training documents, for queries from any number of threads."""

    def __init__(self, space: WordSpace, documents: sparse.csr_array, k: int) -> None:
        self._space, self._documents, self._k = space, documents, k
        lengths = np.diff(documents.indptr)
        self._empty = np.flatnonzero(lengths == 0)[:k]
        # Only long queries need parts, and long documents tend to be their neighbours.
        longest_first = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
        self._whole = _Part(space, documents, longest_first) if lengths.any() else None
        self._memory = threading.local()

    def nearest(self, query: Bag) -> list[tuple[float, int]]:
        """The (distance, index) of each neighbour, in order."""
        if not len(query[0]):
            return self._nearest_to_nothing
        value = self._from_nothing(query) if len(self._empty) else math.inf
        found = [(value, index) for index in self._empty]
        if self._whole:
            for part in self._whole.pieces(padded(len(query[0]))):
                self._search_part(query, part, found)
        return found

    def _from_nothing(self, document: Bag) -> float:
        words = document[0].astype(np.int64)
        return _rounded(self._space.diameter(words)) if len(words) else math.inf

    @cached_property
    def _nearest_to_nothing(self) -> list[tuple[float, int]]:
        indices = range(self._documents.shape[0])
        return sorted((self._from_nothing(bag(self._documents, i)), i) for i in indices)[: self._k]

    def _search_part(self, query: Bag, part: _Part, found: list[tuple[float, int]]) -> None:
        space, (words, mass), width = self._space, query, padded(len(query[0]))
        table, potentials, per_word, plan = self._tables(width, part.heights)
        table = table.view(np.uint16).reshape(-1, width)[: len(part.words)]
        columns, query_mass = np.full(width, words[-1]), np.zeros(width + 1, np.int64)
        columns[: len(words)], query_mass[: len(words)] = words, mass
        space.fill_table(part.grid, columns, table)
        column_of = _match_words(part.words, words, table)
        shares = (query_mass / TOTAL_MASS).astype(np.float32)
        problem = Problem(width, table, shares, column_of, part.starts, part.terms, part.shares)
        bounds, rounds = np.zeros(len(potentials)), np.zeros(len(potentials), np.int64)
        demand, offsets = np.empty(len(plan), np.float32), np.empty(len(plan), np.int64)
        progress = Progress(bounds, rounds, potentials, demand, offsets, per_word, plan)

        start, schedule, spread = _starting_point(problem, progress, len(words), space.slack)
        linear_bounds(problem, start, np.empty((len(table), 3), np.float32), bounds)
        bounds += shares[:width] @ start.astype(np.float64)
        heap, limit = np.argsort(bounds), math.inf
        band = max(_BAND * spread, space.slack)
        transport = Transport(
            space, table, (part.words, columns), column_of, query_mass, part.longest, band
        )
        while True:
            if len(found) == self._k:
                limit = found[-1][0] / space.unit / space.step + space.slack
            member = next_candidate(problem, progress, schedule, start, heap, limit)
            if member < 0:
                return
            entries = slice(part.starts[member], part.starts[member + 1])
            cost = transport.cost(part.terms[entries], part.mass[entries], potentials[member])
            insort(found, (_rounded(space.unit * cost), part.members[member]))
            del found[self._k :]
            bounds[member] = math.inf

    def _tables(self, width: int, heights: tuple[int, ...]) -> list[np.ndarray]:
        """Reuse this thread's memory: fresh pages would cost as much as filling them."""
        cells = width * sum(heights)
        if len(getattr(self._memory, "cells", ())) < cells:
            self._memory.cells = aligned_empty((cells,), np.float32)
        return np.split(self._memory.cells[:cells].reshape(-1, width), np.cumsum(heights[:-1]))


def _rounded(value: float) -> float:
    """Drop the bits that the integer masses disturb, so that equal distances tie."""
    if value == math.inf:
        raise InputError("vectors are too long: a distance between them overflows")
    mantissa, exponent = math.frexp(value)
    return math.ldexp(round(mantissa * 2**_SIGNIFICANT_BITS), exponent - _SIGNIFICANT_BITS)


def _match_words(row_words: np.ndarray, words: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Bar each word's move to itself. Return each row's column, or the width if it has none."""
    rows = np.searchsorted(row_words[:-1], words)
    columns = np.flatnonzero(row_words[rows] == words)
    column_of = np.full(len(table), table.shape[1], np.int32)
    table[rows[columns], columns], column_of[rows[columns]] = BARRED, columns
    return column_of


def _starting_point(
    problem: Problem, progress: Progress, words: int, least_spread: float
) -> tuple[np.ndarray, np.ndarray, float]:
    """Potentials averaged over a few pilot documents, the schedule, and the costs' spread."""
    sample = problem.table[problem.terms[:: len(problem.terms) // 128 + 1], :words].astype("f4")
    same_word = sample == BARRED
    sample[same_word] = 0
    sample[same_word] = sample.mean()
    centre = sample.mean(axis=0)
    sample -= centre
    spread = max(float((sample.mean(axis=1) - sample.min(axis=1)).mean()), least_spread)
    schedule = _SCHEDULE * np.array([spread, 1, 1], np.float32)
    start = np.full(problem.width, -FAR)
    start[:words] = centre - centre.mean()
    stride = len(progress.bounds) // _PILOTS + 1
    pilots = np.arange(stride // 2, len(progress.bounds), stride)
    for pilot in pilots[:, None]:
        next_candidate(problem, progress, schedule[1:3], start, pilot, math.inf)
    start[:words] = progress.potentials[pilots, :words].mean(axis=0)
    progress.rounds[pilots] = 0
    return start, schedule, spread
