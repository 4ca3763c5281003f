"""The distance between two documents, and the pruned search for one query's nearest."""

import math
import threading
from bisect import insort
from functools import cached_property

import numpy as np
from scipy import sparse

from termwise.algorithms.similarity.transport import TOTAL_MASS, transport_cost
from termwise.algorithms.similarity.wmd_bounds import (
    FAR,
    Problem,
    Scratch,
    linear_bounds,
    next_candidate,
    tighten,
)
from termwise.algorithms.similarity.wmd_costs import WordSpace, padded
from termwise.algorithms.similarity.wmd_documents import Bag, bag
from termwise.core.jit import kernel
from termwise.core.simd import aligned_empty

# Floats in one thread's tables. A query that needs more meets the training documents in parts.
_MAX_CELLS = 2**26
_SIGNIFICANT_BITS = 32
_PILOTS = 16
# Each round's smoothing (relative to the spread of the costs), Sinkhorn steps and over-relaxation.
_SCHEDULE = np.array(
    [(0, 0, 0), (0.08, 3, 1.4), (0.04, 6, 1.6), (0.02, 10, 1.7), (0.01, 16, 1.7)], np.float32
)


def distance(space: WordSpace, query: Bag, other: Bag, hint: np.ndarray | None = None) -> float:
    """The word mover's distance. `hint` guesses the dual potentials of the query's words."""
    if not len(query[0]) or not len(other[0]):
        words = query[0] if len(query[0]) else other[0]
        return _rounded(space.diameter(words)) if len(words) else math.inf
    supply, demand = _cancel_shared(*query, *other)
    columns, rows = supply.nonzero()[0], demand.nonzero()[0]
    if not len(columns):
        return 0.0
    costs = space.exact_costs(other[0][rows], query[0][columns])
    hint = np.zeros(len(columns)) if hint is None else hint[columns].astype(np.float64)
    hint *= space.unit / space.exact_unit
    return _rounded(space.exact_unit * transport_cost(costs, demand[rows], supply[columns], hint))


def _rounded(value: float) -> float:
    """Drop the bits that the integer masses disturb, so that equal distances tie."""
    mantissa, exponent = math.frexp(value)
    return math.ldexp(round(mantissa * 2**_SIGNIFICANT_BITS), exponent - _SIGNIFICANT_BITS)


@kernel()
def _cancel_shared(
    words: np.ndarray, mass: np.ndarray, other_words: np.ndarray, other_mass: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Under a metric, some optimal plan leaves shared mass where it is."""
    supply, demand = mass.copy(), other_mass.copy()
    j = 0
    for i in range(len(words)):
        while j < len(other_words) and other_words[j] < words[i]:
            j += 1
        if j < len(other_words) and other_words[j] == words[i]:
            shared = min(supply[i], demand[j])
            supply[i] -= shared
            demand[j] -= shared
    return supply, demand


class _Part:
    """Some training documents, none empty, with their words numbered afresh as a table's rows."""

    def __init__(self, documents: sparse.csr_array, members: np.ndarray) -> None:
        self._documents, self.members = documents, members
        chosen = documents[members]
        used = np.bincount(chosen.indices, minlength=documents.shape[1]) > 0
        self.words = np.flatnonzero(used).astype(np.int32)
        self.starts = chosen.indptr.astype(np.int64)
        self.terms = (np.cumsum(used) - 1).astype(np.uint32)[chosen.indices]
        self.mass = (chosen.data / TOTAL_MASS).astype(np.float32)
        self.longest = int(np.diff(self.starts).max(initial=0))
        self.rows = len(self.words) + len(members) + self.longest

    @cached_property
    def halves(self) -> list["_Part"]:
        return [_Part(self._documents, half) for half in np.array_split(self.members, 2)]

    def pieces(self, width: int) -> list["_Part"]:
        if len(self.members) == 1 or self.rows * width <= _MAX_CELLS:
            return [self]
        return [piece for half in self.halves for piece in half.pieces(width)]


class Search:
    """Finds the k nearest of some training documents, for queries from any number of threads."""

    def __init__(self, space: WordSpace, documents: sparse.csr_array, k: int) -> None:
        self._space, self._documents, self._k = space, documents, k
        lengths = np.diff(documents.indptr)
        self._empty = np.flatnonzero(lengths == 0)[:k]
        self._whole = _Part(documents, np.flatnonzero(lengths)) if lengths.any() else None
        self._memory = threading.local()

    def nearest(self, query: Bag) -> list[tuple[float, int]]:
        """The (distance, index) of each neighbour, in order."""
        if not len(query[0]):
            return self._nearest_to_nothing
        found = []
        if len(self._empty):
            value = distance(self._space, query, bag(self._documents, self._empty[0]))
            found = [(value, index) for index in self._empty]
        if self._whole:
            for part in self._whole.pieces(padded(len(query[0]))):
                self._search_part(query, part, found)
        return found

    @cached_property
    def _nearest_to_nothing(self) -> list[tuple[float, int]]:
        nothing = np.empty(0, np.int32), np.empty(0, np.int64)
        bags = (bag(self._documents, index) for index in range(self._documents.shape[0]))
        distances = [distance(self._space, nothing, other) for other in bags]
        return sorted((value, index) for index, value in enumerate(distances))[: self._k]

    def _search_part(self, query: Bag, part: _Part, found: list[tuple[float, int]]) -> None:
        space, width = self._space, padded(len(query[0]))
        table, potentials, plan, small = self._tables(
            width, len(part.words), len(part.members), part.longest, 4
        )
        problem = _problem(space, query, part, table)
        demand, offsets = np.empty(part.longest, np.float32), np.empty(part.longest, np.int64)
        scratch = Scratch(problem.query_mass.copy(), demand, offsets, small, plan)
        start, schedule = _starting_point(problem, scratch, len(query[0]), space.slack)
        bounds = linear_bounds(problem, start)
        heap, rounds = np.argsort(bounds), np.zeros(len(bounds), np.int64)
        while True:
            limit = found[-1][0] / space.unit + space.slack if len(found) == self._k else math.inf
            member = next_candidate(
                problem, scratch, schedule, start, potentials, rounds, bounds, heap, limit
            )
            if member < 0:
                return
            index = part.members[member]
            value = distance(space, query, bag(self._documents, index), potentials[member])
            insort(found, (value, index))
            del found[self._k :]
            bounds[member] = math.inf

    def _tables(self, width: int, *heights: int) -> list[np.ndarray]:
        """Reuse this thread's memory: fresh pages would cost as much as filling them."""
        cells = width * sum(heights)
        if len(getattr(self._memory, "cells", ())) < cells:
            self._memory.cells = aligned_empty((cells,), np.float32)
        return np.split(self._memory.cells[:cells].reshape(-1, width), np.cumsum(heights[:-1]))


def _problem(space: WordSpace, query: Bag, part: _Part, table: np.ndarray) -> Problem:
    words, mass = query
    width = table.shape[1]
    space.fill_table(part.words, words, table)
    rows = np.searchsorted(part.words[:-1], words)
    columns = np.flatnonzero(part.words[rows] == words)
    rows = rows[columns]
    table[rows, columns] = FAR
    column_of = np.full(len(table), width, np.uint32)
    column_of[rows] = columns
    query_mass = np.zeros(width + 1, np.float32)
    query_mass[: len(words)] = mass / TOTAL_MASS
    reach = np.float32(4 * space.radius)
    return Problem(table, query_mass, column_of, part.starts, part.terms, part.mass, reach)


def _starting_point(
    problem: Problem, scratch: Scratch, words: int, least_spread: float
) -> tuple[np.ndarray, np.ndarray]:
    """Potentials averaged over a few pilot documents, and the schedule at the costs' scale."""
    sample = problem.table[problem.terms[:: len(problem.terms) // 128 + 1], :words]
    same_word = sample == FAR
    sample[same_word] = np.where(same_word, 0, sample).mean()
    centre = sample.mean(axis=0)
    sample -= centre
    spread = max(float((sample.mean(axis=1) - sample.min(axis=1)).mean()), least_spread)
    schedule = _SCHEDULE * np.array([spread, 1, 1], np.float32)
    start = np.full(problem.table.shape[1], -FAR)
    start[:words] = centre - centre.mean()
    documents = len(problem.starts) - 1
    pilots = range(0, documents, documents // _PILOTS + 1)
    tried = np.tile(start, (len(pilots), 1))
    for document, potential in zip(pilots, tried, strict=True):
        for setting in schedule[1:3]:
            tighten(problem, scratch, document, potential, setting)
    start[:words] = tried[:, :words].mean(axis=0)
    return start, schedule
