"""Weigh the words of each split. Only its training part decides the vocabulary and weights."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from termwise.algorithms.weighting.schemes import fit_weighting, scheme_of
from termwise.core.errors import InputError
from termwise.datasets.splits import Split, Splits
from termwise.experiments.linear.settings import WeightingSettings
from termwise.experiments.linear.weighted_splits import WeightedSplit
from termwise.text.corpus import Corpus, tokenize
from termwise.text.documents import Documents


def weight_splits(
    corpus: Corpus, splits: Splits, settings: WeightingSettings
) -> list[WeightedSplit]:
    """Return each split's matrix under the scheme and controls in `settings`."""
    if settings["terms"] != "words":
        corpus = _with_bigrams(corpus, keep_words=settings["terms"] == "both")
    counts = corpus.counts()
    labels = splits.labels
    if settings["shuffle_labels"]:
        # One shuffle for all splits: like real labels, these repeat where splits overlap.
        labels = np.random.default_rng(min(splits.by_seed)).permutation(labels)
    return [
        _weighted_split(seed, split, counts, labels, corpus.terms, settings)
        for seed, split in splits.by_seed.items()
    ]


def _weighted_split(
    seed: int,
    split: Split,
    counts: sparse.csr_array,
    labels: np.ndarray,
    terms: list[str],
    settings: WeightingSettings,
) -> WeightedSplit:
    """Return one split's weighted rows, over the terms of its labelled training documents."""
    shuffled = np.random.default_rng(seed).permutation(split["train"])
    train, unlabelled = np.split(shuffled, [round(settings["labelled_share"] * len(shuffled))])
    train.sort()
    term_ids = np.unique(counts[train].indices)
    if not len(term_ids):
        raise InputError(f"the training part of split {seed} holds no term")
    rows = np.concatenate([train, split["valid"], split["test"], unlabelled])
    split_counts = counts[rows][:, term_ids]
    normalize = True if settings["unit_rows"] else None  # None leaves it to the scheme
    name = settings["scheme"]
    if name == "tfgr" and len(np.unique(labels[train])) == 2:
        # With two classes, tfgr is tfig times a constant, which scaling rows to length 1 cancels.
        # Computing both as tfig gives identical matrices, so their fits are stored and run once.
        name = "tfig"
    scheme = scheme_of(name, settings.get("folder", "."))
    weighting = fit_weighting(
        scheme, split_counts[: len(train)], labels[train], normalize=normalize
    )
    bounds = np.cumsum([0, len(train), len(split["valid"]), len(split["test"])])
    return WeightedSplit(seed, weighting.weigh(split_counts), labels[rows], bounds, term_ids, terms)


def _with_bigrams(corpus: Corpus, keep_words: bool) -> Corpus:
    """Return the texts with each pair of adjacent words as a term, and without their labels."""

    def terms(text: str) -> list[str]:
        words = text.split()
        return (words if keep_words else []) + [" ".join(pair) for pair in pairwise(words)]

    documents = Documents()
    for words in corpus:
        documents.add(" ".join(words))
    return tokenize(documents, terms)
