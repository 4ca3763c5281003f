"""Lower bounds on the distances from one query, tightened only where they are lowest.

Mass that two documents share on a word stays in place, so each word either supplies (the query has
more of it) or demands. Potentials u of the suppliers and v of the demanders with u + v <= cost
bound the distance by their sum, weighted by mass. Any u gives such a pair: v is the least of
cost - u, and u can then rise to the least of cost - v. So rough arithmetic may choose u freely.
"""

from typing import NamedTuple

import numpy as np

from termwise.algorithms.similarity.wmd_lanes import (
    higher,
    lower,
    rough_exp2,
    rough_log2,
    smallest,
    total,
)
from termwise.core.jit import kernel
from termwise.core.simd import LANES, load, prefetch, repeat, store

FAR = np.float32(1e15)
_ZERO = np.float32(0)
_LEAST_EXPONENT = np.float32(-40)
_LARGEST_STEP = np.float32(20)


class Problem(NamedTuple):
    """One query against many documents. The query's words are padded to whole lanes."""

    table: np.ndarray  # terms x query words: costs, with FAR from a word to itself
    query_mass: np.ndarray  # has one more zero at the end, for terms that the query lacks
    column_of: np.ndarray  # each term's place in query_mass
    starts: np.ndarray  # the documents, as a CSR matrix over the table's terms
    terms: np.ndarray
    mass: np.ndarray
    reach: np.float32  # potentials stay within this, which limits their rounding errors


class Scratch(NamedTuple):
    supply: np.ndarray  # like query_mass
    demand: np.ndarray  # as long as the longest document
    offsets: np.ndarray  # of the demanders' rows in the table
    per_word: np.ndarray  # 4 x query words
    plan: np.ndarray  # longest document x query words


@kernel(reorder=True)
def linear_bounds(problem: Problem, potential: np.ndarray) -> np.ndarray:
    """Bound all documents with the same u, at one look-up for each of their words."""
    table, query_mass, column_of, starts, terms, mass, _ = problem
    count, width = table.shape
    values = np.empty((count, 3), np.float32)
    for term in range(count):
        least = repeat(FAR)
        for i in range(0, width, LANES):
            least = lower(load(table, term * width + i) - load(potential, i), least)
        column = column_of[term]
        values[term, 0] = min(smallest(least), problem.reach)
        values[term, 1] = query_mass[column]
        values[term, 2] = values[term, 0] + potential[min(column, width - 1)]
    unshared = 0.0
    for i in range(width):
        unshared += np.float64(query_mass[i]) * potential[i]
    bounds = np.empty(len(starts) - 1)
    for document in range(len(bounds)):
        bound = unshared
        for entry in range(starts[document], starts[document + 1]):
            term, own = terms[np.uint64(entry)], mass[np.uint64(entry)]
            bound += own * values[term, 0] - min(own, values[term, 1]) * values[term, 2]
        bounds[document] = bound
    return bounds


@kernel()
def next_candidate(
    problem: Problem,
    scratch: Scratch,
    schedule: np.ndarray,
    start: np.ndarray,
    potentials: np.ndarray,
    rounds: np.ndarray,
    bounds: np.ndarray,
    heap: np.ndarray,
    limit: float,
) -> int:
    """Tighten the lowest bound until it has had all rounds, and return its document.

    Returns -1 once every bound exceeds `limit`. `heap` orders the documents by bound, except that
    its first may have risen. A row of `schedule` is a round's smoothing, steps and over-relaxation.
    """
    while True:
        document, place = heap[0], 0
        while 2 * place + 1 < len(heap):
            child = 2 * place + 1
            if child + 1 < len(heap):
                child += bounds[heap[child + 1]] < bounds[heap[child]]
            if bounds[heap[child]] >= bounds[document]:
                break
            heap[place], place = heap[child], child
        heap[place] = document

        document = heap[0]
        if bounds[document] > limit or bounds[document] == np.inf:
            return -1
        done = rounds[document]
        if done == len(schedule):
            return document
        potential = potentials[document]
        if done == 0:
            for i in range(0, len(start), LANES):
                store(potential, i, load(start, i))
        bound = tighten(problem, scratch, document, potential, schedule[done])
        bounds[document] = max(bounds[document], bound)
        rounds[document] += 1


@kernel()
def tighten(
    problem: Problem, scratch: Scratch, document: int, potential: np.ndarray, setting: np.ndarray
) -> float:
    """Improve `potential` for one document by one round of the schedule, and return its bound."""
    table, query_mass, column_of, starts, terms, mass, reach = problem
    supply, demand, offsets, per_word, _ = scratch
    active, raised = per_word[0], per_word[1]
    width = table.shape[1]
    for i in range(0, width, LANES):
        store(supply, i, load(query_mass, i))
    count = 0
    for entry in range(starts[document], starts[document + 1]):
        term = terms[np.uint64(entry)]
        column = column_of[term]
        excess = mass[np.uint64(entry)] - query_mass[column]
        supply[column] = max(-excess, _ZERO)
        demand[np.uint64(count)], offsets[np.uint64(count)] = excess, term * width
        count += excess > 0
    suppliers = 0
    for i in range(width):
        active[i] = potential[i] if supply[i] > 0 else -FAR
        suppliers += supply[i] > 0
    if count == 0 or suppliers == 0:
        return 0.0
    for j in range(count):
        for i in range(0, width, LANES):
            prefetch(table, offsets[j] + i)
    if setting[1] > 0:
        _sinkhorn(table, scratch, count, setting, reach)

    for i in range(0, width, LANES):
        store(raised, i, repeat(FAR))
    bound = 0.0
    for j in range(0, count, 2):
        partner = min(j + 1, count - 1)
        first, second = offsets[j], offsets[partner]
        least, other = repeat(FAR), repeat(FAR)
        for i in range(0, width, LANES):
            least = lower(load(table, first + i) - load(active, i), least)
            other = lower(load(table, second + i) - load(active, i), other)
        v, w = smallest(least), smallest(other)
        bound += demand[j] * v + (demand[partner] * w if partner > j else _ZERO)
        for i in range(0, width, LANES):
            room = lower(load(table, first + i) - repeat(v), load(table, second + i) - repeat(w))
            store(raised, i, lower(room, load(raised, i)))
    return bound + _keep(potential, active if setting[1] > 0 else raised, supply, raised)


@kernel(reorder=True)
def _keep(
    potential: np.ndarray, better: np.ndarray, supply: np.ndarray, raised: np.ndarray
) -> float:
    """Copy the suppliers' better potentials, and return their part of the bound."""
    bound = 0.0
    for i in range(len(potential)):
        potential[i] = better[i] if supply[i] > 0 else potential[i]
        bound += np.float64(supply[i]) * raised[i]
    return bound


@kernel()
def _sinkhorn(
    table: np.ndarray, scratch: Scratch, count: int, setting: np.ndarray, reach: np.float32
) -> None:
    """Move the active potentials towards the optimum of the entropy-smoothed problem."""
    supply, demand, offsets, per_word, plan = scratch
    active, exponents, factors, sums = per_word[0], per_word[1], per_word[2], per_word[3]
    width = table.shape[1]
    smoothing, steps, relaxation = setting[0], int(setting[1]), setting[2]
    sharpness = repeat(np.float32(1) / smoothing)
    for j in range(count):
        least = repeat(FAR)
        for i in range(0, width, LANES):
            least = lower(load(table, offsets[j] + i) - load(active, i), least)
        v = repeat(smallest(least))
        for i in range(0, width, LANES):
            exponent = (v - (load(table, offsets[j] + i) - load(active, i))) * sharpness
            store(plan, j * width + i, rough_exp2(higher(exponent, repeat(_LEAST_EXPONENT))))
    for i in range(0, width, LANES):
        store(exponents, i, repeat(_ZERO))
    for _ in range(steps):
        for i in range(0, width, LANES):
            store(factors, i, rough_exp2(load(exponents, i)))
            store(sums, i, repeat(_ZERO))
        for j in range(0, count, 2):
            partner = min(j + 1, count - 1)
            first, second = j * width, partner * width
            received, other = repeat(_ZERO), repeat(_ZERO)
            for i in range(0, width, LANES):
                received = received + load(plan, first + i) * load(factors, i)
                other = other + load(plan, second + i) * load(factors, i)
            y = repeat(demand[j] / total(received))
            z = repeat((demand[partner] if partner > j else _ZERO) / total(other))
            for i in range(0, width, LANES):
                sent = load(sums, i) + load(plan, first + i) * y + load(plan, second + i) * z
                store(sums, i, sent)
        for i in range(0, width, LANES):
            shortfall = rough_log2(load(supply, i)) - rough_log2(load(sums, i) * load(factors, i))
            exponent = load(exponents, i) + shortfall * repeat(relaxation)
            exponent = lower(higher(exponent, repeat(-_LARGEST_STEP)), repeat(_LARGEST_STEP))
            store(exponents, i, exponent)
    for i in range(width):
        moved = min(max(active[i] + smoothing * exponents[i], -reach), reach)
        active[i] = moved if supply[i] > 0 else -FAR
