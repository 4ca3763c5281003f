"""Scores and thresholds where a text can have several labels. Arrays are texts × labels."""

from typing import Any

import numpy as np


def set_metrics(predicted: np.ndarray, truth: np.ndarray, weights: Any = None) -> dict[str, float]:
    """`accuracy` is the share of texts with the very set. F1 averages the labels in either."""
    weights = np.ones(len(truth)) if weights is None else weights
    hits, mentions = weights @ (predicted & truth), weights @ predicted + weights @ truth
    used = mentions > 0
    return {
        "accuracy": float(weights @ (predicted == truth).all(axis=1) / weights.sum()),
        "macro_f1": float(np.mean(2 * hits[used] / mentions[used])) if used.any() else 1.0,
        "micro_f1": float(2 * hits.sum() / mentions.sum()) if used.any() else 1.0,
    }


def best_cuts(scores: np.ndarray, truth: np.ndarray, weights: Any = None) -> tuple[Any, Any]:
    """For each label, the score from which on giving it has the best F1, and that F1."""
    weights = np.ones(len(truth)) if weights is None else weights
    cuts, reached = np.empty((2, truth.shape[1]))
    for label, (own, has) in enumerate(zip(scores.T, truth.T, strict=True)):
        lowered, places = np.unique(-own, return_inverse=True)
        given, hits = (np.bincount(places, w).cumsum() for w in (weights, weights * has))
        f1 = 2 * hits / (given + hits[-1])
        best = f1.argmax()
        # A label that none of these texts has is never given.
        cuts[label] = -lowered[best : best + 2].mean() if hits[-1] else np.inf
        reached[label] = f1[best]
    return cuts, reached
