"""Rows to choose on, rows to test on, and the scores of the latter."""

from typing import Any

import numpy as np
from scipy.special import betaincinv

from termwise.datasets.splits import Split, stratified_split

HELD_OUT_SHARE = 0.15


def distinct_rows(labels: np.ndarray, originals: np.ndarray) -> np.ndarray:
    """The first of each set of rows with the same words and label: a copy is no test."""
    keys = originals * (int(labels.max()) + 1) + labels
    return np.sort(np.unique(keys, return_index=True)[1])


def hold_out(rows: np.ndarray, labels: np.ndarray, originals: np.ndarray, seed: int) -> Split:
    """A text under several labels stays in one part, and every class keeps a training row."""
    firsts = np.unique(originals[rows])
    split = stratified_split(labels[firsts], seed, HELD_OUT_SHARE)
    trained = rows[np.isin(originals[rows], firsts[split["train"]])]
    needed = originals[rows[~np.isin(labels[rows], labels[trained])]]
    valid, test = (
        rows[np.isin(originals[rows], np.setdiff1d(firsts[split[part]], needed))]
        for part in ("valid", "test")
    )
    return {"train": np.setdiff1d(rows, np.append(valid, test)), "valid": valid, "test": test}


def at_most(size: int, rows: np.ndarray, labels: np.ndarray, seed: int) -> np.ndarray:
    """About `size` of the rows, in which every class keeps its share and at least one row."""
    if len(rows) <= size:
        return rows
    shuffled = np.random.default_rng(seed).permutation(rows)
    members = (shuffled[labels[shuffled] == label] for label in np.unique(labels[rows]))
    return np.sort(np.concatenate([own[: max(1, len(own) * size // len(rows))] for own in members]))


def scores(truth: np.ndarray, predicted: np.ndarray) -> dict[str, Any]:
    """Accuracy with its exact 95% interval, and F1 averaged over the classes that occur."""
    size = max(truth.max(), predicted.max()) + 1
    hits = np.bincount(truth[truth == predicted], minlength=size)
    mentions = np.bincount(truth, minlength=size) + np.bincount(predicted, minlength=size)
    right, wrong = int(hits.sum()), int(len(truth) - hits.sum())
    return {
        "accuracy": right / len(truth),
        "low": float(betaincinv(right, wrong + 1, 0.025)) if right else 0.0,
        "high": float(betaincinv(right + 1, wrong, 0.975)) if wrong else 1.0,
        "macro_f1": float(np.mean(2 * hits[mentions > 0] / mentions[mentions > 0])),
    }
