"""The vote of each query's nearest training documents."""

import numpy as np


def vote(nearest: np.ndarray, labels: np.ndarray, classes: int) -> np.ndarray:
    """Return each class's share of each query's votes, as queries × classes.

    `nearest` (queries × k) holds indices of training documents, whose classes are `labels`. An
    index of -1 casts no vote. A query without any vote gets the shares of the training set.
    """
    n_queries = len(nearest)
    cells = np.arange(n_queries)[:, None] * classes + labels[nearest]  # of the flattened result
    votes = np.bincount(cells[nearest >= 0], minlength=n_queries * classes).reshape(-1, classes)
    votes[~votes.any(axis=1)] = np.bincount(labels, minlength=classes)
    return votes / votes.sum(axis=1, keepdims=True)
