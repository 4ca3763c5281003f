"""The transportation problem, solved exactly by a network simplex in integer arithmetic.

Mass moves between the query's words, which are the columns of a table of rough costs, and a
document's words, which are some of its rows. Nodes are the table's columns, then those rows. An arc
joins a row to a column.

A basis is a tree in which each node stores the flow on the arc to its parent. Integers make the
optimum the same number whichever pivots led to it. The simplex sees only a list of arcs, with exact
costs. The list grows until the rough costs show that no other arc could lower the total.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from termwise.algorithms.similarity.wmd_bounds import FAR, least_cost
from termwise.algorithms.similarity.wmd_costs import BARRED, WordSpace, exact_cost
from termwise.core.errors import InputError
from termwise.core.jit import kernel
from termwise.core.simd import (
    LANES,
    greater,
    higher,
    load,
    lower,
    lowest_bit,
    padded,
    pointers,
    prefetch,
    repeat,
    shifted,
    singles,
    store,
)

TOTAL_MASS = 2**40  # what the integer masses of one document sum to
_COST_BITS = 40  # exact costs are scaled to integers of so many bits
_HALF_BITS = _COST_BITS // 2
_ALL_LANES = 2**LANES - 1
_NONE = -1
_PIVOTS_PER_NODE = 10_000
_ARCS_PER_PIVOT = 32  # a pivot takes the best of at least so many arcs
_MAX_NODES = 2**20  # Keeps flows and potentials within 63 bits.


class _Costs(NamedTuple):
    """The rough and the exact costs between the nodes of one problem."""

    width: int  # the number of columns; nodes from here on are rows
    table: np.ndarray  # rough costs; listed arcs are barred in it until the optimum is found
    offset: np.ndarray  # where each row node's costs start in the table
    word: np.ndarray  # each node's word
    points: np.ndarray  # words × padded dimensions, for exact costs
    length: int  # the padded dimensions
    arcs: np.ndarray  # the list, as arcs × 3: row node, column and exact integer cost


class Transport:
    """The least costs of moving one query, the columns of a table of rough costs, to documents.

    `words` has the word of each row and of each column. `column_of` has each row's column if the
    query has its word, and else the table's width. `query_mass` has each column's integer mass, and
    one more zero. No document has more than `longest` words. Arcs within `band` of a row's cheapest
    are listed together.
    """

    def __init__(
        self,
        space: WordSpace,
        table: np.ndarray,
        words: tuple[np.ndarray, np.ndarray],
        column_of: np.ndarray,
        query_mass: np.ndarray,
        longest: int,
        band: float,
    ) -> None:
        width = table.shape[1]
        nodes = padded(width + longest)
        if nodes > _MAX_NODES:
            raise InputError(f"two documents have {nodes} words; the limit is {_MAX_NODES}")
        row_words, column_words = words
        # The tree's eight arrays are named where `_solve` unpacks them.
        offset, word, *tree = np.empty((10, nodes), np.int64)
        word[:width] = column_words
        arcs = np.empty((width * longest, 3), np.int64)
        prices = np.empty((2, nodes), np.float32)
        zero_costs = np.zeros(nodes, np.uint16)
        self._arguments = (
            _Costs(width, table, offset, word, space.points, space.points.shape[1], arcs),
            (row_words, column_of, query_mass, prices, zero_costs),
            tuple(tree),
            (space.step, space.slack, float(band), _PIVOTS_PER_NODE * nodes),
        )

    def cost(self, terms: np.ndarray, mass: np.ndarray, hint: np.ndarray) -> float:
        """Return the least cost of moving the query to a document, in the space's units.

        The document has the integer `mass` on these `terms`, which are rows of the table. Each
        side's masses sum to `TOTAL_MASS`, which counts as 1.

        `hint` guesses the columns' dual potentials, in the table's steps and well within `FAR`. A
        good guess saves pivots, and none changes the result.
        """
        cost = _solve(*self._arguments, terms, mass, hint)
        if cost < 0:
            raise RuntimeError("the transport solver found no optimum within its limit of pivots")
        return cost


@kernel()
def _solve(
    all_costs: _Costs, query: Any, arrays: Any, settings: Any, terms: Any, masses: Any, guess: Any
) -> float:
    """Return the least cost of moving the query to one document, or -1 if the pivots run out.

    The document has `masses` on `terms`, and `guess` estimates the columns' potentials. `arrays` is
    scratch for the tree, by node: its parent, the flow to that, its potential, the nodes in
    depth-first order, its place in that order, its subtree's size, its remaining mass, and a row's
    chosen column. The members are the nodes that have mass to move.
    """
    costs, tree, (rows, mass, hint) = pointers((all_costs, arrays, (terms, masses, guess)))
    width, table, offset, word, points, length, arcs = costs
    row_words, column_of, query_mass, price, zeros = pointers(query)
    parent, flow, potential, order, _, size, remaining, _ = tree
    step, slack, band, pivots = settings

    # Under a metric, some optimal plan leaves shared mass where it is.
    for i in range(0, width, LANES):
        store(remaining, i, load(query_mass, i))
    nodes = width
    for entry in range(len(terms)):
        column = column_of[rows[entry]]
        excess = mass[entry] - query_mass[column]
        if column < width:
            remaining[column] = higher(-excess, 0)
        remaining[nodes], offset[nodes] = excess, rows[entry] * width
        word[nodes] = row_words[rows[entry]]
        for i in range(0, length, LANES):
            prefetch(points, word[nodes] * length + i)
        nodes += excess > 0
    # With a crumb more in each row, no basic flow is ever zero, so the simplex cannot cycle.
    # The first column takes them all. Prices are potentials in the table's steps.
    spare, crumbs, members = nodes - width, 2 * (nodes - width) + 1, np.int64(0)
    for node in range(nodes):
        price[node], size[node] = -FAR, 1
        if remaining[node]:
            members += 1
            remaining[node] = remaining[node] * crumbs + (spare if node < width else 1)
            price[node], spare = hint[node] if node < width else -FAR, 0
    ceiling = _ceiling(costs, nodes, price, step, slack)
    if ceiling == 0:
        return 0.0
    scale = 2.0**_COST_BITS / ceiling
    steps_per_cost = 1 / (scale * step)

    _greedy_tree(costs, tree, nodes, members, price, shifted(price, len(query[4])), zeros, scale)
    # The hint chooses the first arcs, and each optimum's potentials the next.
    listed, solved = _list_cheap_arcs(costs, members - 1, nodes, price, scale, slack, band), 0
    while solved < listed:
        solved, pivots = listed, _pivot_to_optimum(tree, arcs, listed, width, pivots)
        if pivots <= 0:
            return -1.0
        for member in range(members):
            price[order[member]] = potential[order[member]] * steps_per_cost
        listed = _list_cheap_arcs(costs, listed, nodes, price, scale, slack, band)
    for arc in range(0, 3 * listed, 3):  # the next document needs the table whole
        table[offset[arcs[arc]] + arcs[arc + 1]] = arcs[arc + 2] * steps_per_cost + 0.5

    # Sum flow times cost over the tree's arcs, without the crumbs. Such a product has up to 80
    # bits, so the costs' upper and lower halves are summed apart.
    high_sum = low_sum = 0
    for member in range(1, members):
        node = order[member]
        cost = abs(potential[node] - potential[parent[node]])
        moved = (flow[node] + nodes - width) // crumbs
        high_sum += moved * (cost >> _HALF_BITS)
        low_sum += moved * (cost & 2**_HALF_BITS - 1)
    high_sum, low_sum = high_sum + (low_sum >> _HALF_BITS), low_sum & 2**_HALF_BITS - 1
    return (high_sum * 2.0**_HALF_BITS + low_sum) / TOTAL_MASS / scale


@kernel()
def _ceiling(costs: _Costs, nodes: int, price: Any, step: float, slack: float) -> float:
    """Return the least power of two above all exact costs, or 0 if they are all 0.

    Only columns with mass count, which are those with a `price` above -`FAR`. An exact cost is
    computed only where the rough one comes within `slack` of the ceiling so far.
    """
    width, table, offset, word, points, length, _ = costs
    ceiling = 0.0
    for node in range(width, nodes):
        for i in range(0, width, LANES):
            bar = repeat(np.float32(ceiling / step - slack))
            hits = greater(singles(load(table, offset[node] + i)), bar)
            hits &= greater(load(price, i), repeat(-FAR))
            while hits:
                cost = exact_cost(points, length, word[node], word[i + lowest_bit(hits)])
                hits &= hits - 1
                if cost > 0:
                    ceiling = higher(ceiling, math.ldexp(1.0, math.frexp(cost)[1]))
    return ceiling


@kernel()
def _list_cheap_arcs(
    costs: _Costs, listed: int, nodes: int, price: Any, scale: float, slack: float, band: float
) -> int:
    """List each row's cheapest arcs whose reduced cost may be negative; return the list's length.

    `listed` is its length so far. `price` holds the nodes' potentials in the table's steps, and a
    rough cost may be off by `slack`. Arcs within `band` of the row's cheapest count as cheapest.
    """
    width, table, offset, _, _, _, _ = costs
    for node in range(width, nodes):
        row = shifted(table, offset[node])
        least = least_cost(row, price, width)
        bar = np.float32(lower(least + band, slack - price[node]))
        for i in range(0, width if least <= bar else 0, LANES):
            hits = greater(singles(load(row, i)) - load(price, i), repeat(bar)) ^ _ALL_LANES
            while hits:
                column = i + lowest_bit(hits)
                hits &= hits - 1
                if row[column] != BARRED:
                    _list_arc(costs, listed, node, column, scale)
                    listed += 1
    return listed


@kernel()
def _list_arc(costs: _Costs, place: int, node: int, column: int, scale: float) -> None:
    """Write an arc and its exact cost, times `scale`, at `place` in the list.

    The arc is barred in the table, so that it is not listed again.
    """
    _, table, offset, word, points, length, arcs = costs
    arcs[3 * place], arcs[3 * place + 1], table[offset[node] + column] = node, column, BARRED
    arcs[3 * place + 2] = exact_cost(points, length, word[node], word[column]) * scale + 0.5


@kernel()
def _cheapest(row: Any, price: Any, width: int) -> tuple[float, int]:
    """Return the least of `row[i] - price[i]` over `width` columns, and a column that has it."""
    least, column = least_cost(row, price, width), 0
    for i in range(0, width, LANES):
        hits = greater(singles(load(row, i)) - load(price, i), repeat(least)) ^ _ALL_LANES
        column = i + lowest_bit(hits) if hits else column
    return least, column


@kernel()
def _greedy_tree(
    costs: _Costs,
    tree: Any,
    nodes: int,
    members: int,
    hint: Any,
    price: Any,
    zeros: Any,
    scale: float,
) -> None:
    """Build a first basis in `tree`, in which each node hangs from the one that used up its mass.

    A row's choice is the column with mass left whose cost less `hint` is lowest. Rows get their
    first choice in order of what they would lose without it. After that, the row whose next choice
    is the least worse goes first. The tree's arcs become the first `members - 1` of the list.
    `price` is scratch, and `zeros` is a row of zero costs, against which the highest price is
    cheapest.
    """
    width, table, offset, _, _, _, arcs = costs
    parent, flow, potential, order, place, size, remaining, choice = tree
    for i in range(0, nodes, LANES):
        store(price, i, load(hint, i) if i < width else repeat(-FAR))
    # A row's price is its urgency, and its potential its least cost.
    for node in range(width, nodes):
        least, column = _cheapest(shifted(table, offset[node]), price, width)
        price[column] = -FAR
        price[node] = least_cost(shifted(table, offset[node]), price, width) - least
        choice[node], potential[node], price[column] = column, least, hint[column]
    listed = top = np.int64(0)
    while listed < members - 1:
        node = width + _cheapest(zeros, shifted(price, width), nodes - width)[1]
        column = choice[node]
        if remaining[column]:
            leaf, top = (node, column) if remaining[node] < remaining[column] else (column, node)
            parent[leaf], flow[leaf], price[leaf] = top, remaining[leaf], -FAR
            remaining[top], remaining[leaf] = remaining[top] - remaining[leaf], 0
            # Counted from the parent's place, for now.
            place[leaf], size[top] = size[top], size[top] + size[leaf]
            _list_arc(costs, listed, node, column, scale)
            listed += 1
        if remaining[node]:
            least, choice[node] = _cheapest(shifted(table, offset[node]), price, width)
            price[node] = potential[node] - least
    # The last node is the root. From it down, fix each node's place and potential.
    order[0], place[top], potential[top], parent[top] = top, 0, 0, _NONE
    for arc in range(3 * listed - 3, -1, -3):
        node, column, cost = arcs[arc], arcs[arc + 1], arcs[arc + 2]
        leaf, top, cost = (node, column, -cost) if parent[node] == column else (column, node, cost)
        place[leaf], potential[leaf] = place[leaf] + place[top], potential[top] + cost
        order[place[leaf]] = leaf


@kernel()
def _pivot_to_optimum(tree: Any, arcs: Any, listed: int, width: int, pivots: int) -> int:
    """Improve the tree until no listed arc has a negative reduced cost; return the pivots left.

    An arc's reduced cost is its cost, less its column's potential, plus its row's. A pivot adds an
    arc where that is negative, sends flow around the cycle which this closes, and drops the arc
    that runs dry. `order` lists the nodes so that each subtree is a slice, which starts at `place`
    and has `size` nodes.
    """
    parent, flow, potential, order, place, size, moving, _ = tree
    arc = 0
    while pivots > 0:
        pivots -= 1
        gain = best = scanned = 0
        while scanned < listed and (scanned < _ARCS_PER_PIVOT or gain == 0):
            arc = (arc if arc else 3 * listed) - 3
            reduced = arcs[arc + 2] - potential[arcs[arc + 1]] + potential[arcs[arc]]
            best, gain, scanned = arc if reduced < gain else best, lower(reduced, gain), scanned + 1
        if gain == 0:
            break
        source, target = arcs[best], arcs[best + 1]

        # Around the cycle, flow falls above the source's rows and above the target's columns.
        left, right, moved, leaving, on_left = source, target, 2**63 - 1, _NONE, False
        while left != right:
            if size[left] < size[right]:
                if left >= width and flow[left] < moved:
                    moved, leaving, on_left = flow[left], left, True
                left = parent[left]
            else:
                if right < width and flow[right] < moved:
                    moved, leaving, on_left = flow[right], right, False
                right = parent[right]
        join = left
        inner, outer = (source, target) if on_left else (target, source)
        change, shift = (moved, -gain) if on_left else (-moved, gain)
        count, start = size[leaving], place[leaving]
        node = outer
        while node != join:
            flow[node] += change if node >= width else -change
            size[node] += count
            node = parent[node]
        node = parent[leaving]
        while node != join:
            flow[node] -= change if node >= width else -change
            size[node] -= count
            node = parent[node]

        # Turn the cut subtree over, so that it hangs from the entering arc.
        node, above, carried, filled = inner, outer, moved, 0
        hole = place[inner]
        while above != leaving:
            first, below = place[node], filled
            for position in range(first, hole):
                moving[filled] = order[position]
                filled += 1
            for position in range(hole + below, first + size[node]):
                moving[filled] = order[position]
                filled += 1
            hole, size[node] = first, count - below
            carried, flow[node] = flow[node] - (change if node >= width else -change), carried
            following = parent[node]
            parent[node] = above
            above, node = node, following

        # Move the subtree's slice of `order` behind its new parent, and shift its potentials.
        anchor = place[outer]
        if anchor < start:
            for position in range(start - 1, anchor, -1):
                member = order[position]
                order[position + count], place[member] = member, position + count
            start = anchor + 1
        else:
            for position in range(start, anchor + 1 - count):
                member = order[position + count]
                order[position], place[member] = member, position
            start = anchor + 1 - count
        for offset in range(count):
            member = moving[offset]
            order[start + offset], place[member] = member, start + offset
            potential[member] += shift
    return pivots
