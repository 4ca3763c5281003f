"""Counts for each class, and macro F1 as a mean over texts, with one label a text or several."""

import numpy as np
from scipy import sparse


def marks(answers: np.ndarray, classes: int) -> sparse.csr_array:
    """Texts × classes, from class indices or from such a matrix."""
    if answers.ndim == 2:
        return sparse.csr_array(answers, dtype=np.int64)
    entries = np.ones(len(answers), np.int64), answers, np.arange(len(answers) + 1)
    return sparse.csr_array(entries, (len(answers), classes))


def class_counts(truth: np.ndarray, predicted: np.ndarray, classes: int) -> list[list[int]]:
    """How many texts have each class, how many are given it, and how many both."""
    has, given = marks(truth, classes), marks(predicted, classes)
    return [own.sum(axis=0).tolist() for own in (has, given, has * given)]


def balanced_accuracy_by_text(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Return values whose mean is balanced accuracy, and whose spread gives its variance."""
    _, class_of, sizes = np.unique(truth, return_inverse=True, return_counts=True)
    is_right = truth == predicted
    recalls = np.bincount(class_of, is_right) / sizes
    weights = len(truth) / (len(sizes) * sizes)
    return recalls.mean() + weights[class_of] * (is_right - recalls[class_of])


def f1_by_text(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Values whose mean is macro F1, and whose spread gives its variance (the delta method)."""
    classes = int(max(truth.max(), predicted.max())) + 1
    has, given = marks(truth, classes), marks(predicted, classes)
    hits, mentions = 2 * (has * given), has + given
    totals = mentions.sum(axis=0)
    used, scale = max(1, np.count_nonzero(totals)), 1 / totals.clip(1)
    f1 = hits.sum(axis=0) * scale
    return (f1.sum() + has.shape[0] * (hits @ scale - mentions @ (f1 * scale))) / used
