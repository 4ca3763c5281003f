"""The vote of each query's nearest training documents."""

import numpy as np


def vote(nearest: np.ndarray, labels: np.ndarray, classes: int) -> np.ndarray:
    """Each class's share. -1 casts no vote, and without any the shares are the training set's."""
    cells = np.arange(len(nearest))[:, None] * classes + labels[nearest]
    votes = np.bincount(cells[nearest >= 0], minlength=len(nearest) * classes).reshape(-1, classes)
    votes[~votes.any(axis=1)] = np.bincount(labels, minlength=classes)
    return votes / votes.sum(axis=1, keepdims=True)
