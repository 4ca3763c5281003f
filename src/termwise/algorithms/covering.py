"""Choose the few texts that stand best for many."""

import heapq

import numpy as np


def covering(similarities: np.ndarray, weights: np.ndarray, count: int) -> list[int]:
    """Return `count` rows of a square matrix, the most useful first.

    Each raises the most the weighted sum of all texts' similarities to their nearest chosen one.
    """
    nearest = np.zeros(len(weights), similarities.dtype)

    def entry(row: int) -> tuple[float, int]:
        """Return the row's gain, negated for the heap, and the row."""
        return -float(np.maximum(similarities[row] - nearest, 0) @ weights), row

    # A row's gain only falls as others are chosen, so most need no second look.
    waiting = sorted(map(entry, range(len(weights))))
    chosen: list[int] = []
    while len(chosen) < count:
        _, row = heapq.heappop(waiting)
        fresh = entry(row)
        if waiting and fresh > waiting[0]:
            heapq.heappush(waiting, fresh)
        else:
            chosen.append(row)
            np.maximum(nearest, similarities[row], out=nearest)
    return chosen
