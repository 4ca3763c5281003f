"""The metrics of the linear methods and the contests."""

import numpy as np

METRICS = ("accuracy", "balanced_accuracy")


def accuracies(part: str, predicted: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """`<part>_<metric>` from class indices. The balanced one averages the classes in `truth`."""
    correct = predicted == truth
    sizes = np.bincount(truth)
    recalls = np.bincount(truth, correct)[sizes > 0] / sizes[sizes > 0]
    return {
        f"{part}_accuracy": float(correct.mean()),
        f"{part}_balanced_accuracy": float(recalls.mean()),
    }
