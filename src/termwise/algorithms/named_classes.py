"""Find classes among encoded texts, starting from nothing but their encoded names."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

_ROUNDS = 4
# A direction along which the texts vary this share of the mean variance is kept by half.
_DAMPING = 0.5
# Times the squared cosine of a text and its nearest name: how much texts count against a name.
_TRUST = 25.0
# Of the softmax, as shares of the texts' variance: while the classes move, and for the result.
_MOVING_TEMPERATURE, _TEMPERATURE = 0.035, 0.06
# What a labelled text counts for, against its class's name.
_LABEL_WEIGHT = 0.2


def margins_by_name(
    names: np.ndarray, texts: np.ndarray, labelled: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    """Return margins, texts × classes. `names`, `texts` and `labelled` are rows of unit vectors.

    Each class starts at its name, and moves towards its `labelled` rows and the texts nearest to
    it. Nothing makes the classes equally large.
    """
    centred = texts - texts.mean(axis=0)
    covariance = centred.T @ centred / len(texts)
    variance = max(np.trace(covariance), 1e-6)
    # What a name says along a direction in which these texts hardly differ is noise.
    damped = covariance + _DAMPING * variance * np.eye(len(covariance), dtype="f") / len(covariance)
    start = _unit(np.linalg.solve(damped, covariance @ names.T).T)
    # Texts cluster by topic. Where names are far from them, as "negative" is, clusters mislead.
    trust = _TRUST * np.mean((texts @ names.T).max(axis=1)) ** 2
    members = sparse.csr_array(
        (np.ones(len(labels), np.float32), (labels, range(len(labels)))), (len(names), len(labels))
    )
    start += _LABEL_WEIGHT * (members @ labelled)
    directions = _unit(start)
    for _ in range(_ROUNDS):
        shares = softmax(texts @ directions.T / (_MOVING_TEMPERATURE * variance), axis=1)
        directions = _unit(start + trust * shares.T @ texts / (shares.sum(axis=0)[:, None] + 1))
    return texts @ directions.T / (_TEMPERATURE * variance)


def _unit(rows: np.ndarray) -> np.ndarray:
    """Return the rows scaled to length 1. A row of zeros stays."""
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12)
