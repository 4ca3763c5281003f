"""The transportation problem, solved exactly by a network simplex in integer arithmetic.

Nodes are the columns, then the rows. A basis is a tree in which each node stores the flow on the
arc to its parent. Integers make the optimum the same number whichever pivots led to it.
"""

import math

import numpy as np

from termwise.core.errors import InputError
from termwise.core.jit import kernel

TOTAL_MASS = 2**40
_COST_BITS = 40
_HALF_BITS = _COST_BITS // 2
_CLOSED = 2**61
_NONE = -1
_PIVOTS_PER_NODE = 10_000
_ROWS_PER_PIVOT = 8
_MAX_NODES = 2**20  # Keeps flows and potentials within 63 bits.


def transport_cost(
    costs: np.ndarray, row_mass: np.ndarray, column_mass: np.ndarray, hint: np.ndarray
) -> float:
    """The least cost of moving `row_mass` to `column_mass`, with `TOTAL_MASS` counting as 1.

    Masses are positive int64 with equal sums of at most `TOTAL_MASS`. `costs` is float64 and is
    overwritten; surplus columns are ignored. `hint` guesses the columns' dual potentials: a good
    guess saves pivots, and none changes the result.
    """
    nodes = len(row_mass) + len(column_mass)
    if nodes > _MAX_NODES:
        raise InputError(f"two documents differ in {nodes} words; the limit is {_MAX_NODES}")
    pivot_limit = _PIVOTS_PER_NODE * nodes
    cost = _solve(costs, row_mass, column_mass, hint, pivot_limit)
    if cost < 0:
        raise RuntimeError(f"the transport solver found no optimum in {pivot_limit} pivots")
    return cost


@kernel()
def _solve(
    real_costs: np.ndarray,
    row_mass: np.ndarray,
    column_mass: np.ndarray,
    hint: np.ndarray,
    pivot_limit: int,
) -> float:
    rows, columns = len(row_mass), len(column_mass)
    nodes = rows + columns
    costs = real_costs.view(np.int64)
    largest = 0
    for row in range(rows):
        for column in range(columns):
            largest = max(largest, costs[row, column])  # Floats >= 0 sort like their bits.
    scale = math.ldexp(1.0, _COST_BITS - math.frexp(np.int64(largest).view(np.float64))[1])
    for row in range(rows):
        for column in range(columns):
            costs[row, column] = np.int64(
                np.int64(costs[row, column]).view(np.float64) * scale + 0.5
            )

    # With a crumb more in each row, no basic flow is ever zero, so the simplex cannot cycle.
    crumbs = 2 * rows + 1
    remaining, potential = np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    for column in range(columns):
        remaining[column] = column_mass[column] * crumbs
        potential[column] = np.int64(max(-(2.0**50), min(2.0**50, hint[column] * scale)))
    for row in range(rows):
        remaining[columns + row] = row_mass[row] * crumbs + 1
    remaining[columns - 1] += rows

    parent, flow = _greedy_tree(costs, remaining, potential, rows, columns)
    if not _pivot_to_optimum(costs, parent, flow, potential, rows, columns, pivot_limit):
        return -1.0

    high = low = 0
    for node in range(nodes):
        if parent[node] != _NONE:
            cost = costs[max(node, parent[node]) - columns, min(node, parent[node])]
            mass = (flow[node] + rows) // crumbs
            high += mass * (cost >> _HALF_BITS)
            low += mass * (cost % 2**_HALF_BITS)
    high, low = high + (low >> _HALF_BITS), low % 2**_HALF_BITS
    return (high * 2.0**_HALF_BITS + low) / TOTAL_MASS / scale


@kernel()
def _least(costs: np.ndarray, row: int, potential: np.ndarray, columns: int) -> int:
    least = 2 * _CLOSED
    for column in range(columns):
        least = min(least, costs[row, column] - potential[column])
    return least


@kernel()
def _cheapest(costs: np.ndarray, row: int, potential: np.ndarray, columns: int) -> tuple[int, int]:
    """The row's least cost - potential, and its column. Unlike one loop, two vectorize."""
    least, found = _least(costs, row, potential, columns), 0
    for column in range(columns):
        found = max(found, column if costs[row, column] - potential[column] == least else 0)
    return least, found


@kernel()
def _greedy_tree(
    costs: np.ndarray, remaining: np.ndarray, potential: np.ndarray, rows: int, columns: int
) -> tuple[np.ndarray, np.ndarray]:
    """A first basis, in which each node hangs from the one that used up its mass.

    Rows get their first choice in order of what they would lose without it. After that, the row
    whose next choice is the least worse goes first.
    """
    parent, flow = np.empty(rows + columns, np.int64), np.empty(rows + columns, np.int64)
    best, choice = np.empty(rows, np.int64), np.empty(rows, np.int64)
    urgency, zeros = np.empty(rows, np.int64), np.empty((1, rows), np.int64)
    for row in range(rows):
        best[row], column = _cheapest(costs, row, potential, columns)
        kept, potential[column] = potential[column], -_CLOSED
        urgency[row] = _least(costs, row, potential, columns) - best[row]
        choice[row], potential[column], zeros[0, row] = column, kept, 0
    arcs = 0
    while arcs < rows + columns - 1:
        row = _cheapest(zeros, 0, urgency, rows)[1]
        node, column = columns + row, choice[row]
        moved = min(remaining[node], remaining[column])
        if moved > 0:
            arcs += 1
            remaining[node] -= moved
            remaining[column] -= moved
            if remaining[column] > 0:
                parent[node], flow[node], urgency[row] = column, moved, -_CLOSED
                continue
            parent[column], flow[column], potential[column] = node, moved, -_CLOSED
            parent[node] = _NONE
        least, choice[row] = _cheapest(costs, row, potential, columns)
        urgency[row] = best[row] - least
    return parent, flow


@kernel()
def _pivot_to_optimum(
    costs: np.ndarray,
    parent: np.ndarray,
    flow: np.ndarray,
    potential: np.ndarray,
    rows: int,
    columns: int,
    pivot_limit: int,
) -> bool:
    """Improve the tree until no arc has a negative reduced cost. False if the pivots ran out.

    An arc's reduced cost is its cost, less its column's potential, plus its row's. `order` lists
    the nodes so that each subtree is a slice, which starts at `place` and has `size` nodes.
    """
    nodes = rows + columns
    order, place, size = _preorder(parent)
    potential[order[0]] = 0
    for node in order[1:]:
        above = parent[node]
        cost = costs[max(node, above) - columns, min(node, above)]
        potential[node] = potential[above] + (cost if node < columns else -cost)
    moving = np.empty(nodes, np.uint32)

    row = 0
    for _ in range(pivot_limit):
        gain = best_row = scanned = 0
        while scanned < rows and (gain == 0 or scanned < _ROWS_PER_PIVOT):
            reduced = _least(costs, row, potential, columns) + potential[columns + row]
            if reduced < gain:
                gain, best_row = reduced, row
            row = row + 1 if row + 1 < rows else 0
            scanned += 1
        if gain == 0:
            return True
        source = columns + best_row
        target = _cheapest(costs, best_row, potential, columns)[1]

        # Around the cycle, flow falls above the source's rows and above the target's columns.
        left, right, moved, leaving, on_left = source, target, 2**63 - 1, _NONE, False
        while left != right:
            if size[left] < size[right]:
                if left >= columns and flow[left] < moved:
                    moved, leaving, on_left = flow[left], left, True
                left = parent[left]
            else:
                if right < columns and flow[right] < moved:
                    moved, leaving, on_left = flow[right], right, False
                right = parent[right]
        join = left
        inner, outer = (source, target) if on_left else (target, source)
        change, shift = (moved, -gain) if on_left else (-moved, gain)
        count, start = size[leaving], place[leaving]
        node = outer
        while node != join:
            flow[node] += change if node >= columns else -change
            size[node] += count
            node = parent[node]
        node = parent[leaving]
        while node != join:
            flow[node] -= change if node >= columns else -change
            size[node] -= count
            node = parent[node]

        # Turn the cut subtree over, so that it hangs from the entering arc.
        node, above, carried, filled = inner, outer, moved, 0
        hole = place[inner]
        while above != leaving:
            first, below = place[node], filled
            for position in range(first, hole):
                moving[np.uint64(filled)] = order[np.uint64(position)]
                filled += 1
            for position in range(hole + below, first + size[node]):
                moving[np.uint64(filled)] = order[np.uint64(position)]
                filled += 1
            hole, size[node] = first, count - below
            carried, flow[node] = flow[node] - (change if node >= columns else -change), carried
            following = parent[node]
            parent[node] = above
            above, node = node, following

        anchor = place[outer]
        if anchor < start:
            for position in range(start - 1, anchor, -1):
                member = order[np.uint64(position)]
                order[np.uint64(position + count)], place[member] = member, position + count
            start = anchor + 1
        else:
            for position in range(start, anchor + 1 - count):
                member = order[np.uint64(position + count)]
                order[np.uint64(position)], place[member] = member, position
            start = anchor + 1 - count
        for offset in range(count):
            member = moving[offset]
            order[np.uint64(start + offset)], place[member] = member, start + offset
            potential[member] += shift
    return False


@kernel()
def _preorder(parent: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The nodes in depth-first order, each node's place in it, and the size of its subtree."""
    nodes = len(parent)
    size, place = np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    waiting, upwards = np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    for node in range(nodes):
        size[node], waiting[node] = 1, 0
    for above in parent:
        if above != _NONE:
            waiting[above] += 1
    done = 0
    for leaf in range(nodes):
        node = leaf
        while waiting[node] == 0:
            upwards[done], waiting[node] = node, _NONE
            done += 1
            above = parent[node]
            if above != _NONE:
                place[node] = size[above]  # Counted from the parent's place, for now.
                size[above] += size[node]
                waiting[above] -= 1
                node = above
    order = np.empty(nodes, np.uint32)
    for index in range(nodes - 1, -1, -1):
        node = upwards[index]
        place[node] = 0 if parent[node] == _NONE else place[node] + place[parent[node]]
        order[place[node]] = node
    return order, place, size
