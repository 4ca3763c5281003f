"""Scores of predicted class indices."""

import numpy as np

from termwise.statistics.label_sets import set_metrics

METRICS = ("accuracy", "balanced_accuracy", "macro_f1")
CHOOSING_METRICS = ("accuracy", "macro_f1")
SEARCH_METRICS = ("ndcg_10", "map", "recall_100")


def metrics(
    predicted: np.ndarray, truth: np.ndarray, weights: np.ndarray | None = None
) -> dict[str, float]:
    """Return `accuracy`, `balanced_accuracy` and `macro_f1`, with any weight for each text.

    As in scikit-learn, balanced accuracy averages the classes in `truth`, and F1 those in either
    array. For texts × labels masks, `micro_f1` takes the place of balanced accuracy.
    """
    if truth.ndim == 2:
        return set_metrics(predicted, truth, weights)
    classes = max(truth.max(), predicted.max()) + 1
    hits = np.bincount(truth, (predicted == truth) * (1 if weights is None else weights), classes)
    sizes = np.bincount(truth, weights, classes)
    mentions = sizes + np.bincount(predicted, weights, classes)
    return {
        "accuracy": float(hits.sum() / sizes.sum()),
        "balanced_accuracy": float(np.mean(hits[sizes > 0] / sizes[sizes > 0])),
        "macro_f1": float(np.mean(2 * hits[mentions > 0] / mentions[mentions > 0])),
    }


def accuracies(part: str, predicted: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """Return the metrics of a split's part, under names such as `test_accuracy`."""
    return {f"{part}_{name}": value for name, value in metrics(predicted, truth).items()}


def soft_targets(labels: np.ndarray, classes: int) -> np.ndarray:
    """Return texts × classes probabilities to calibrate against, a little short of 0 and 1.

    As in Platt's scaling, a few rows that are all right must not make a model certain.
    """
    doubt = 1 / (len(labels) + 2)
    targets = np.full((len(labels), classes), doubt / (classes - 1))
    targets[np.arange(len(labels)), labels] = 1 - doubt
    return targets
