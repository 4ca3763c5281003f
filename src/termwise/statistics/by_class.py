"""Counts for each class, and macro F1 as a mean over texts, with one label a text or several."""

import numpy as np
from scipy import sparse


def marks(answers: np.ndarray, classes: int) -> sparse.csr_array:
    """Return a texts × classes matrix of 0 and 1, from class indices or from a dense such mask."""
    if answers.ndim == 2:
        return sparse.csr_array(answers, dtype=np.int64)
    entries = np.ones(len(answers), np.int64), answers, np.arange(len(answers) + 1)
    return sparse.csr_array(entries, (len(answers), classes))


def class_counts(truth: np.ndarray, predicted: np.ndarray, classes: int) -> list[list[int]]:
    """Return three counts of texts by class: truly in it, predicted to be in it, and both."""
    true_marks, predicted_marks = marks(truth, classes), marks(predicted, classes)
    matrices = true_marks, predicted_marks, true_marks * predicted_marks
    return [matrix.sum(axis=0).tolist() for matrix in matrices]


def balanced_accuracy_by_text(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Return a value for each text. Their mean is balanced accuracy.

    Their spread gives that score's variance, so it can be compared as a plain mean is.
    """
    _, class_of, sizes = np.unique(truth, return_inverse=True, return_counts=True)
    is_right = truth == predicted
    recalls = np.bincount(class_of, is_right) / sizes
    weights = len(truth) / (len(sizes) * sizes)
    return recalls.mean() + weights[class_of] * (is_right - recalls[class_of])


def f1_by_text(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Return a value for each text. Their mean is macro F1, and their spread gives its variance.

    A text's value is macro F1 plus the text's first-order effect on it (the delta method). The
    arguments may also be sparse texts × classes masks.
    """
    classes = int(max(truth.max(), predicted.max())) + 1
    true_marks, predicted_marks = marks(truth, classes), marks(predicted, classes)
    # A class's F1 is its column's sum in `hits` over that in `mentions`.
    hits = 2 * (true_marks * predicted_marks)
    mentions = true_marks + predicted_marks
    totals = mentions.sum(axis=0)
    classes_in_use = max(1, np.count_nonzero(totals))
    scale = 1 / totals.clip(1)
    f1 = hits.sum(axis=0) * scale
    effects = hits @ scale - mentions @ (f1 * scale)
    return (f1.sum() + truth.shape[0] * effects) / classes_in_use
