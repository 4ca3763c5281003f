"""Unlabelled text for the SVD, made by hiding the labels of training documents."""

from dataclasses import replace

import numpy as np

from termwise.methods.pending.weighted import Weighted, weigh
from termwise.text.corpus import Corpus

LABELLED_SHARE = 0.25


def labelled_rows(labels: np.ndarray, seed: int) -> np.ndarray:
    """A share of each class, and at least one document of it."""
    rng = np.random.default_rng(seed)
    classes = [rng.permutation(np.flatnonzero(labels == label)) for label in np.unique(labels)]
    kept = [rows[: max(1, round(LABELLED_SHARE * len(rows)))] for rows in classes]
    return np.sort(np.concatenate(kept))


def weigh_labelled_only(corpus: Corpus, seed: int) -> Weighted:
    return weigh(corpus.subset(labelled_rows(corpus.labels, seed)))


def weigh_with_unlabelled(corpus: Corpus, seed: int) -> Weighted:
    """The same labelled rows. The others give terms, document frequencies and rows of the SVD."""
    rows, whole = labelled_rows(corpus.labels, seed), weigh(corpus)
    hidden = np.setdiff1d(np.arange(len(corpus)), rows)
    return replace(whole, M=whole.M[rows], labels=whole.labels[rows], unlabelled=whole.M[hidden])
