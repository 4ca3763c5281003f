"""The pruned search for one query's nearest documents.

A table holds the rough cost from each query word to each of the documents' words. From it, every
document gets a lower bound on its distance. The lowest bound is tightened, and if it stays lowest
that document's distance is solved exactly. The search ends when every bound left exceeds the k-th
distance found.
"""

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

# The most for one thread's tables. A query that needs more meets the training documents in parts.
_MAX_BYTES = 2**28
# A distance is rounded to so many bits.
_SIGNIFICANT_BITS = 32
# The potentials of about so many documents are averaged into a start for all.
_PILOTS = 8
# Each round's smoothing (relative to the spread of the costs), Sinkhorn steps and over-relaxation.
_SCHEDULE = np.array([(0, 0, 0), (0.08, 3, 1.4), (0.035, 6, 1.6), (0.015, 12, 1.7)], np.float32)
# Relative to the same spread: arcs this near a row's cheapest enter the simplex together.
_BAND = 0.04


class _Part:
    """Some training documents, none empty, with their words numbered afresh as a table's rows."""

    def __init__(self, space: WordSpace, documents: sparse.csr_array, members: np.ndarray) -> None:
        self._space = space
        self._documents = documents
        self.members = members  # their rows in `documents`
        chosen = documents[members]
        is_used = np.bincount(chosen.indices, minlength=documents.shape[1]) > 0
        is_used[ORIGIN] = True
        self.words = np.flatnonzero(is_used)  # the word of each row of the table
        # The members as a CSR matrix over those rows, with integer masses or with shares of 1.
        self.starts = chosen.indptr.astype(np.int64)
        self.terms = (np.cumsum(is_used) - 1).astype(np.int32)[chosen.indices]
        self.mass = chosen.data
        self.shares = (chosen.data / TOTAL_MASS).astype(np.float32)
        self.longest = int(np.diff(self.starts).max())
        # How many rows of floats the table (two costs to a float), the potentials, the scratch per
        # query word and the plan take.
        self.heights = padded(len(self.words)) // 2, len(members), 6, self.longest + 1

    @cached_property
    def grid(self) -> Grid:
        """Return the words on the integer grid, from which each query's table is filled."""
        return self._space.on_grid(self.words)

    @cached_property
    def halves(self) -> list["_Part"]:
        """Return two parts with about half of the entries each."""
        cut = min(np.searchsorted(self.starts, self.starts[-1] / 2), len(self.members) - 1)
        return [_Part(self._space, self._documents, half) for half in np.split(self.members, [cut])]

    def pieces(self, width: int) -> list["_Part"]:
        """Return this part, halved until each piece's tables for `width` query words fit."""
        if len(self.members) == 1 or 4 * sum(self.heights) * width <= _MAX_BYTES:
            return [self]
        return [piece for half in self.halves for piece in half.pieces(width)]


class WmdSearch:
    """Finds the k nearest of some training documents, for queries from any number of threads.

    `documents` holds integer masses over the words of `space`, as documents × words.
    """

    def __init__(self, space: WordSpace, documents: sparse.csr_array, k: int) -> None:
        self._space = space
        self._documents = documents
        self._k = k
        lengths = np.diff(documents.indptr)
        self._empty = np.flatnonzero(lengths == 0)[:k]  # they tie, so no later one can be nearer
        # Only long queries need parts, and long documents tend to be their neighbours.
        longest_first = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
        self._whole = _Part(space, documents, longest_first) if lengths.any() else None
        self._memory = threading.local()

    def nearest(self, query: Bag) -> list[tuple[float, int]]:
        """Return the distance and index of each of the query's k nearest, nearest first."""
        words, _ = query
        if not len(words):
            return self._nearest_to_empty
        neighbors = []
        if len(self._empty):
            distance = self._distance_to_empty(query)
            neighbors = [(distance, index) for index in self._empty]
        if self._whole:
            for part in self._whole.pieces(padded(len(words))):
                self._search_part(query, part, neighbors)
        return neighbors

    def _distance_to_empty(self, document: Bag) -> float:
        """Return the distance between the document's two most distant words, or else infinity."""
        words, _ = document
        return _rounded(self._space.diameter(words.astype(np.int64))) if len(words) else math.inf

    @cached_property
    def _nearest_to_empty(self) -> list[tuple[float, int]]:
        """Return the distance and index of the k documents nearest to an empty query."""
        neighbors = [
            (self._distance_to_empty(bag(self._documents, index)), index)
            for index in range(self._documents.shape[0])
        ]
        return sorted(neighbors)[: self._k]

    def _search_part(self, query: Bag, part: _Part, neighbors: list[tuple[float, int]]) -> None:
        """Merge the part's documents into `neighbors`, the sorted k best (distance, index)."""
        space = self._space
        words, mass = query
        width = padded(len(words))
        table, potentials, per_word, plan = self._tables(width, part.heights)

        # The query's words are the table's columns. Its last word, without mass, pads them.
        columns = np.full(width, words[-1])
        columns[: len(words)] = words
        query_mass = np.zeros(width + 1, np.int64)
        query_mass[: len(words)] = mass
        table = table.view(np.uint16).reshape(-1, width)[: len(part.words)]
        space.fill_table(part.grid, columns, table)
        column_of = _match_words(part.words, words, table)

        shares = (query_mass / TOTAL_MASS).astype(np.float32)
        problem = Problem(width, table, shares, column_of, part.starts, part.terms, part.shares)
        bounds = np.zeros(len(part.members))
        rounds = np.zeros(len(part.members), np.int64)
        demand = np.empty(len(plan), np.float32)
        offsets = np.empty(len(plan), np.int64)
        progress = Progress(bounds, rounds, potentials, demand, offsets, per_word, plan)

        # One set of potentials gives every document its first bound.
        start, schedule, spread = _starting_point(problem, progress, len(words), space.slack)
        linear_bounds(problem, start, np.empty((len(table), 3), np.float32), bounds)
        bounds += shares[:width] @ start.astype(np.float64)
        heap = np.argsort(bounds)

        band = max(_BAND * spread, space.slack)
        transport = Transport(
            space, table, (part.words, columns), column_of, query_mass, part.longest, band
        )
        limit = math.inf
        while True:
            if len(neighbors) == self._k:
                # Bounds are in the table's steps, and may be too high by the slack.
                kth_distance, _ = neighbors[-1]
                limit = kth_distance / space.unit / space.step + space.slack
            member = next_candidate(problem, progress, schedule, start, heap, limit)
            if member < 0:
                return
            entries = slice(part.starts[member], part.starts[member + 1])
            cost = transport.cost(part.terms[entries], part.mass[entries], potentials[member])
            insort(neighbors, (_rounded(space.unit * cost), part.members[member]))
            del neighbors[self._k :]
            bounds[member] = math.inf  # so that it is not offered again

    def _tables(self, width: int, heights: tuple[int, ...]) -> list[np.ndarray]:
        """Return an uninitialized float32 array of height × `width` for each of the `heights`.

        They reuse this thread's memory: fresh pages would cost as much as filling them.
        """
        cells = width * sum(heights)
        if len(getattr(self._memory, "cells", ())) < cells:
            self._memory.cells = aligned_empty((cells,), np.float32)
        return np.split(self._memory.cells[:cells].reshape(-1, width), np.cumsum(heights[:-1]))


def _rounded(value: float) -> float:
    """Return a distance without the low bits that integer masses disturb, so that equals tie."""
    if value == math.inf:
        raise InputError("vectors are too long: a distance between them overflows")
    mantissa, exponent = math.frexp(value)
    return math.ldexp(round(mantissa * 2**_SIGNIFICANT_BITS), exponent - _SIGNIFICANT_BITS)


def _match_words(row_words: np.ndarray, words: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Bar each word's move to itself in `table`, and return the column of each row's word.

    The rows are the sorted `row_words`, and the columns the query's `words`. A row whose word the
    query lacks gets the table's width.
    """
    rows = np.searchsorted(row_words[:-1], words)  # leaving out the last keeps these in range
    columns = np.flatnonzero(row_words[rows] == words)
    column_of = np.full(len(table), table.shape[1], np.int32)
    column_of[rows[columns]] = columns
    table[rows[columns], columns] = BARRED
    return column_of


def _starting_point(
    problem: Problem, progress: Progress, n_words: int, least_spread: float
) -> tuple[np.ndarray, np.ndarray, float]:
    """Return the potentials that all documents start from, the schedule, and the costs' spread.

    There is a potential for each column of the table, averaged over a few pilot documents. The
    spread is how far a row's cheapest cost typically lies below its mean. It scales the smoothing
    in each round of the schedule.
    """
    sampled_terms = problem.terms[:: len(problem.terms) // 128 + 1]
    sample = problem.table[sampled_terms, :n_words].astype(np.float32)
    # A barred cost would swamp the means, so a typical one takes its place.
    same_word = sample == BARRED
    sample[same_word] = 0
    sample[same_word] = sample.mean()
    column_means = sample.mean(axis=0)
    sample -= column_means
    spread = max(float((sample.mean(axis=1) - sample.min(axis=1)).mean()), least_spread)
    schedule = _SCHEDULE * np.array([spread, 1, 1], np.float32)
    start = np.full(problem.width, -FAR)
    start[:n_words] = column_means - column_means.mean()
    stride = len(progress.bounds) // _PILOTS + 1
    pilots = np.arange(stride // 2, len(progress.bounds), stride)
    for pilot in pilots[:, None]:  # each is a heap of one document
        next_candidate(problem, progress, schedule[1:3], start, pilot, math.inf)
    start[:n_words] = progress.potentials[pilots, :n_words].mean(axis=0)
    progress.rounds[pilots] = 0
    return start, schedule, spread
