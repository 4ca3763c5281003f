"""Scores and thresholds where a text can have several labels. Arrays are texts × labels."""

import numpy as np


def set_metrics(
    predicted: np.ndarray, truth: np.ndarray, weights: np.ndarray | None = None
) -> dict[str, float]:
    """Return `accuracy`, `macro_f1` and `micro_f1` of two masks, with any weight for each text.

    Accuracy is the share of texts whose whole set of labels is right. Macro F1 averages the labels
    that occur in either mask.
    """
    weights = np.ones(len(truth)) if weights is None else weights
    hits = weights @ (predicted & truth)
    mentions = weights @ predicted + weights @ truth
    occurs = mentions > 0
    return {
        "accuracy": float(weights @ (predicted == truth).all(axis=1) / weights.sum()),
        "macro_f1": float(np.mean(2 * hits[occurs] / mentions[occurs])) if occurs.any() else 1.0,
        "micro_f1": float(2 * hits.sum() / mentions.sum()) if occurs.any() else 1.0,
    }


def best_cuts(
    scores: np.ndarray, truth: np.ndarray, weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each label, the threshold on its scores that gives the best F1, and that F1."""
    weights = np.ones(len(truth)) if weights is None else weights
    cuts, best_f1 = np.empty((2, truth.shape[1]))
    for label, (label_scores, has_label) in enumerate(zip(scores.T, truth.T, strict=True)):
        # Negated, the scores sort from the highest down, so the sums count who reaches each one.
        negated, ranks = np.unique(-label_scores, return_inverse=True)
        predictions = np.bincount(ranks, weights).cumsum()
        hits = np.bincount(ranks, weights * has_label).cumsum()
        positives = hits[-1]
        f1 = 2 * hits / (predictions + positives)
        best = f1.argmax()
        # The cut lies halfway to the next score. A label that no text here has is never predicted.
        cuts[label] = -negated[best : best + 2].mean() if positives else np.inf
        best_f1[label] = f1[best]
    return cuts, best_f1
