"""Majority votes of nearest neighbours: one search serves every k."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from termwise.core.checks import check_count


def predict_for_each_k(indices: np.ndarray, labels: Any, ks: Sequence[int]) -> np.ndarray:
    """The winning labels, of shape (len(ks), queries). Tied votes go to the lowest label.

    `indices` lists each query's training documents, nearest first, and `labels` holds the labels
    of all training documents. A k beyond the listed neighbours takes them all.
    """
    for k in ks:
        check_count("k", k, 1)
    classes, codes = np.unique(labels, return_inverse=True)
    votes = codes[indices[:, : max(ks, default=0)].T]
    queries = np.arange(len(indices))
    counts = np.zeros((len(indices), len(classes)), np.int32)
    winner, winners = np.zeros(len(indices), np.intp), np.empty_like(votes)
    for rank, vote in enumerate(votes):
        counts[queries, vote] += 1
        lead = counts[queries, vote] - counts[queries, winner]
        winner = winners[rank] = np.where((lead > 0) | (lead == 0) & (vote < winner), vote, winner)
    return classes[winners[[min(k, len(votes)) - 1 for k in ks]]]


def vote_shares(indices: np.ndarray, labels: Any) -> np.ndarray:
    """Each label's share of all listed neighbours, of shape (queries, sorted distinct labels)."""
    classes, codes = np.unique(labels, return_inverse=True)
    counts = np.zeros((len(indices), len(classes)))
    np.add.at(counts, (np.arange(len(indices))[:, None], codes[indices]), 1)
    return counts / indices.shape[1]
