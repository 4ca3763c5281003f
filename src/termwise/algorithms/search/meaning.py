"""Word vectors whose weighted sum stands in for an encoder, fitted on a collection's passages."""

from __future__ import annotations

import numpy as np

from termwise.algorithms.search.ranking import Rows
from termwise.algorithms.similarity.inputs import unit_rows
from termwise.core.jit import kernel
from termwise.core.lazy import sparse

# A word starts from this share of its own vector, and the ridge holds it near there.
_START, _RIDGE, _SWEEPS = 0.7, 0.3, 2
# The mean is shrunk as if so many more passages lay at the origin.
_PASSAGES_OF_DOUBT = 10


def centred(passages: np.ndarray) -> np.ndarray:
    """Return the passages × dimensions vectors less their mean, scaled to length 1.

    The mean is what all passages share. Of a few passages it is uncertain, so less is taken off.
    """
    return unit_rows(passages - passages.sum(axis=0) / (len(passages) + _PASSAGES_OF_DOUBT))


def fitted_words(words: np.ndarray, weights: sparse.csr_array, passages: np.ndarray) -> np.ndarray:
    """Return the `words` moved so that each passage's weighted sum of them nears its own vector.

    `words` is words × dimensions, `weights` is passages × words, and `passages` is passages ×
    dimensions. It is ridge regression by coordinate descent, a word at a time.
    """
    sums = weights @ words
    scales = 1 / np.linalg.norm(sums, axis=1).clip(1)
    residuals = passages - _START * scales[:, None] * sums
    by_word = Rows.of_matrix(weights.multiply(scales[:, None]).T)
    moves = np.zeros_like(words)
    for _ in range(_SWEEPS):
        _sweep(*by_word, np.float32(_RIDGE), residuals, moves)
    return _START * words + moves


@kernel(reorder=True)
def _sweep(
    starts: np.ndarray,
    passages: np.ndarray,
    weights: np.ndarray,
    ridge: float,
    residuals: np.ndarray,
    moves: np.ndarray,
) -> None:
    """Give each word in turn its best move, and update `moves` and `residuals` in place.

    The objective is |residuals|^2 + ridge * |moves|^2. `starts`, `passages` and `weights` are a CSR
    matrix of words × passages. `residuals` (passages × dimensions) is what each passage's vector
    exceeds its weighted sum by, and `moves` is words × dimensions.
    """
    step = np.empty(moves.shape[1], np.float32)
    for word in range(len(moves)):
        curvature = ridge
        for dimension in range(len(step)):
            step[dimension] = -ridge * moves[word, dimension]
        for entry in range(starts[word], starts[word + 1]):
            weight, residual = weights[entry], residuals[passages[entry]]
            curvature += weight * weight
            for dimension in range(len(step)):
                step[dimension] += weight * residual[dimension]
        for dimension in range(len(step)):
            step[dimension] /= curvature
            moves[word, dimension] += step[dimension]
        for entry in range(starts[word], starts[word + 1]):
            weight, residual = weights[entry], residuals[passages[entry]]
            for dimension in range(len(step)):
                residual[dimension] -= weight * step[dimension]
