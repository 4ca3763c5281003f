"""Lower bounds on the distances from one query, tightened only where they are lowest.

Mass that two documents share on a word stays in place, so each word either supplies (the query has
more of it) or demands. Potentials u of the suppliers and v of the demanders with u + v <= cost
bound the distance by their sum, weighted by mass. Any u gives such a pair: v is the least of
cost - u, and u can then rise to the least of cost - v. So rough arithmetic may choose u freely.
"""

from typing import Any, NamedTuple

import numpy as np

from termwise.algorithms.similarity.wmd_costs import RADIUS
from termwise.core.jit import kernel
from termwise.core.simd import (
    LANES,
    WIDE,
    doubles,
    higher,
    load,
    lower,
    pointers,
    prefetch,
    repeat,
    rough_exp2,
    rough_log2,
    shifted,
    singles,
    smallest,
    store,
    total,
    where_positive,
)

FAR = np.float32(1e15)  # stands in for infinity: a column whose potential is -FAR is never chosen
_PREFETCHED = 256  # costs in a row; the processor sees the rest coming
_ZERO = np.float32(0)
# These keep the powers of two in Sinkhorn's steps within float32.
_LEAST_EXPONENT = np.float32(-40)
_LARGEST_STEP = np.float32(20)
# Potentials stay within this, which limits their rounding errors.
_REACH = np.float32(4 * RADIUS)


class Problem(NamedTuple):
    """One query against many documents. The query's words are padded to whole lanes."""

    width: int  # the padded number of query words
    table: np.ndarray  # terms × query words: rough costs, barred from a word to itself
    query_mass: np.ndarray  # sums to 1; one more zero at the end is for terms that the query lacks
    column_of: np.ndarray  # each term's place in query_mass
    starts: np.ndarray  # the documents, as a CSR matrix over the table's terms
    terms: np.ndarray
    mass: np.ndarray  # sums to 1 in each document


class Progress(NamedTuple):
    """How far each document's bound has been tightened, and scratch for the next round."""

    bounds: np.ndarray  # each document's best lower bound so far
    rounds: np.ndarray  # how many rounds each document has had
    potentials: np.ndarray  # documents × query words: each document's u
    # The rest is scratch for one document at a time.
    demand: np.ndarray  # each demander's mass; as long as the longest document
    offsets: np.ndarray  # where each demander's row starts in the table
    per_word: np.ndarray  # 6 × query words: active potentials, exponents, factors, sums, supply
    plan: np.ndarray  # longest document × query words


@kernel()
def least_cost(costs: Any, potential: Any, width: int) -> float:
    """Return the least of `costs[i] - potential[i]` over the `width` columns of a table's row."""
    least = repeat(FAR)
    for i in range(0, width, LANES):
        least = lower(singles(load(costs, i)) - load(potential, i), least)
    return smallest(least)


@kernel()
def linear_bounds(problem: Problem, start: np.ndarray, values: np.ndarray, out: np.ndarray) -> None:
    """Write a first bound for every document into `out`, with the same potentials `start`.

    The query's own part, its masses times `start`, is left for the caller to add. A word costs one
    look-up in the scratch `values` (terms × 3): the term's potential v, the query's mass on it, and
    u + v, which is taken off again for the mass that the two documents share.
    """
    width, table, query_mass, column_of, starts, terms, mass = pointers(problem)
    potential, value, bounds = pointers((start, values, out))
    for term in range(len(values)):
        least, column = least_cost(shifted(table, term * width), potential, width), column_of[term]
        value[3 * term], value[3 * term + 1] = least, query_mass[column]
        value[3 * term + 2] = least + potential[lower(column, width - 1)]
    for document in range(len(out)):
        bound = 0.0
        for entry in range(starts[document], starts[document + 1]):
            word_mass, at = mass[entry], 3 * terms[entry]
            bound += word_mass * value[at] - lower(word_mass, value[at + 1]) * value[at + 2]
        bounds[document] = bound


@kernel()
def next_candidate(
    problem: Problem,
    progress: Progress,
    schedule: np.ndarray,
    start: np.ndarray,
    queue: np.ndarray,
    limit: float,
) -> int:
    """Tighten the lowest bound until it has had all rounds, and return its document.

    Return -1 once every bound exceeds `limit`. `queue` is a heap of documents by bound, except that
    its first may have risen. A row of `schedule` is a round's smoothing, steps and over-relaxation.
    A document's first round begins from the potentials `start`.
    """
    width, table, query_mass, column_of, starts, terms, mass = pointers(problem)
    bounds, rounds, potentials, demand, offsets, active, plan = pointers(progress)
    heap, size, supply = pointers(queue), len(queue), shifted(active, 4 * width)
    while True:
        # Sink the first document to its place in the heap.
        document, place, child = heap[0], 0, 1
        while child < size:
            child += bounds[heap[lower(child + 1, size - 1)]] < bounds[heap[child]]
            if bounds[heap[child]] >= bounds[document]:
                break
            heap[place], place, child = heap[child], child, 2 * child + 1
        heap[place] = document

        document = heap[0]
        rounds_done, potential = rounds[document], shifted(potentials, document * width)
        if bounds[document] > limit or bounds[document] == np.inf:
            return -1
        if rounds_done == len(schedule):
            return document
        rounds[document] = rounds_done + 1
        before = potential if rounds_done else pointers(start)
        for i in range(0, width, LANES):
            store(supply, i, load(query_mass, i))
            store(potential, i, load(before, i))
        # Shared mass cancels. What the document has more of is demand, and the rest is supply.
        count = np.int64(0)  # of the demanders
        for entry in range(starts[document], starts[document + 1]):
            column, offset = column_of[terms[entry]], terms[entry] * width
            excess = mass[entry] - query_mass[column]
            supply[column], demand[count], offsets[count] = (higher(-excess, _ZERO), excess, offset)
            count += excess > 0
            for i in range(0, lower(width, _PREFETCHED), WIDE):
                prefetch(table, offset + i)
        if count:
            rows = width, table, count, offsets, demand, supply
            bound = _tighten(
                rows, potential, active, plan, shifted(pointers(schedule), 3 * rounds_done)
            )
            bounds[document] = higher(bound, bounds[document])


@kernel()
def _tighten(rows: Any, potential: Any, active: Any, plan: Any, setting: Any) -> float:
    """Improve the suppliers' `potential` in place by one round, and return its lower bound.

    Sinkhorn steps move it towards the optimum of the entropy-smoothed problem. `rows` describes the
    document: the table, and the number, offsets and masses of its demanders, and the supply.
    `setting` is the round's smoothing, steps and over-relaxation. `active` and `plan` are scratch.
    """
    width, table, n_demanders, offsets, demand, supply = rows
    exponents, factors = shifted(active, width), shifted(active, 2 * width)
    sums = raised = shifted(active, 3 * width)
    smoothing, steps, relaxation = setting[0], np.int64(setting[1]), setting[2]
    # Rows go in pairs. An odd one gets a copy that demands nothing.
    offsets[n_demanders], demand[n_demanders] = offsets[n_demanders - 1], _ZERO
    zero, far = repeat(_ZERO), repeat(FAR)
    for i in range(0, width, LANES):
        store(active, i, where_positive(load(supply, i), load(potential, i), zero - far))
        store(exponents, i, zero)
    # The smoothed plan is 2^((u + v - cost) / smoothing), which is 1 at each row's cheapest.
    sharpness = repeat(np.float32(1) / smoothing)
    for j in range(n_demanders + n_demanders % 2 if steps else 0):
        costs = shifted(table, offsets[j])
        v = repeat(least_cost(costs, active, width))
        for i in range(0, width, LANES):
            exponent = (v - (singles(load(costs, i)) - load(active, i))) * sharpness
            store(plan, j * width + i, rough_exp2(higher(exponent, repeat(_LEAST_EXPONENT))))
    # A step scales each row to its demand, then moves each column's factor towards its supply.
    for _ in range(steps):
        for i in range(0, width, LANES):
            store(factors, i, rough_exp2(load(exponents, i)))
            store(sums, i, zero)
        for j in range(0, n_demanders, 2):
            first, second = shifted(plan, j * width), shifted(plan, j * width + width)
            received = next_received = zero
            for i in range(0, width, LANES):
                received = received + load(first, i) * load(factors, i)
                next_received = next_received + load(second, i) * load(factors, i)
            scale, next_scale = (
                repeat(demand[j] / total(received)),
                repeat(demand[j + 1] / total(next_received)),
            )
            for i in range(0, width, LANES):
                store(
                    sums, i, load(sums, i) + load(first, i) * scale + load(second, i) * next_scale
                )
        for i in range(0, width, LANES):
            shortfall = rough_log2(load(supply, i)) - rough_log2(load(sums, i) * load(factors, i))
            exponent = load(exponents, i) + shortfall * repeat(relaxation)
            exponent = lower(higher(exponent, repeat(-_LARGEST_STEP)), repeat(_LARGEST_STEP))
            store(exponents, i, exponent)
    for i in range(0, width, LANES):
        moved = load(active, i) + repeat(smoothing) * load(exponents, i)
        moved = lower(higher(moved, repeat(-_REACH)), repeat(_REACH))
        store(active, i, where_positive(load(supply, i), moved, zero - far))
        store(raised, i, far)

    # Whatever u came out, v = min(cost - u) and then `raised` = min(cost - v) give a valid bound.
    bound = 0.0
    for j in range(0, n_demanders, 2):
        row, next_row = shifted(table, offsets[j]), shifted(table, offsets[j + 1])
        # The cap matters only if rounding left no supplier.
        v = lower(least_cost(row, active, width), _REACH)
        next_v = lower(least_cost(next_row, active, width), _REACH)
        bound += demand[j] * v + demand[j + 1] * next_v
        for i in range(0, width, LANES):
            room = lower(
                singles(load(row, i)) - repeat(v), singles(load(next_row, i)) - repeat(next_v)
            )
            store(raised, i, lower(room, load(raised, i)))
    better, supplied = active if steps else raised, repeat(0.0)
    for i in range(0, width, LANES):
        store(potential, i, where_positive(load(supply, i), load(better, i), load(potential, i)))
        supplied = supplied + doubles(load(supply, i)) * doubles(load(raised, i))
    return bound + total(supplied)
