"""Choose the few texts that stand best for many."""

import heapq

import numpy as np


def covering(similarities: np.ndarray, weights: np.ndarray, count: int) -> list[int]:
    """Return `count` rows of a square matrix, the most useful first.

    Each raises the most the weighted sum of all texts' similarities to their nearest chosen one.
    """
    nearest = np.zeros(len(weights), similarities.dtype)

    def entry(row: int) -> tuple[float, int]:
        return -float(np.maximum(similarities[row] - nearest, 0) @ weights), row

    # A row's gain only falls as others are chosen, so most need no second look.
    waiting, chosen = sorted(map(entry, range(len(weights)))), list[int]()
    while len(chosen) < count:
        fresh = entry(heapq.heappop(waiting)[1])
        if waiting and fresh > waiting[0]:
            heapq.heappush(waiting, fresh)
        else:
            chosen.append(fresh[1])
            np.maximum(nearest, similarities[fresh[1]], out=nearest)
    return chosen
