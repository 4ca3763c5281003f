"""Each split as weighted matrices. Only its training part decides the vocabulary and weights."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.weighting.schemes import fit_weighting, scheme_of
from termwise.core.errors import InputError
from termwise.datasets.splits import PARTS, Split, Splits
from termwise.experiments.fit_store import digest
from termwise.experiments.inputs import TaskData
from termwise.experiments.results import Results
from termwise.methods.weighted import Weighted
from termwise.text.corpus import Corpus, tokenize
from termwise.text.documents import Documents


@dataclass(frozen=True)
class WeightedSplit:
    """The rows of `matrix` are the train, valid and test parts, then any unlabelled documents."""

    seed: int
    matrix: sparse.csr_array
    labels: np.ndarray
    bounds: np.ndarray  # where each part starts, and where the last one ends
    term_ids: np.ndarray  # for each column, its index in `all_terms`
    all_terms: list[str]

    def parts(self) -> dict[str, tuple[sparse.csr_array, np.ndarray]]:
        return {
            part: (self.matrix[start:end], self.labels[start:end])
            for part, (start, end) in zip(PARTS, pairwise(self.bounds), strict=True)
        }

    def training(self, with_unlabelled: bool) -> Weighted:
        unlabelled = self.matrix[self.bounds[-1] :] if with_unlabelled else None
        return Weighted(*self.parts()["train"], unlabelled=unlabelled)

    def key(self) -> list[Any]:
        """What tells this split's fits from any other's."""
        M, terms = self.matrix, np.frombuffer(json.dumps(self.terms()).encode(), np.uint8)
        return [self.seed, digest(M.data, M.indices, M.indptr, self.labels, self.bounds, terms)]

    def terms(self) -> list[str]:
        return [self.all_terms[index] for index in self.term_ids]


def under_each_scheme(
    run: Callable[[list[WeightedSplit]], Results], data: TaskData, settings: Mapping[str, Any]
) -> Results:
    """Weighting takes less time than a job takes to start, so each job does its own."""
    results = Results()
    for weighting in settings["weightings"]:
        for name, rows in run(weight_splits(data.corpus, data.splits, weighting)).tables.items():
            results.tables[name] += [{"scheme": weighting["scheme"], **row} for row in rows]
    return results


def weight_splits(
    corpus: Corpus, splits: Splits, settings: Mapping[str, Any]
) -> list[WeightedSplit]:
    if settings["terms"] != "words":
        corpus = _with_bigrams(corpus, keep_words=settings["terms"] == "both")
    counts, labels = corpus.counts(), splits.labels
    if settings["shuffle_labels"]:
        # One shuffle for all splits: like real labels, these repeat where splits overlap.
        labels = np.random.default_rng(min(splits.by_seed)).permutation(labels)
    return [
        _weight(seed, split, counts, labels, corpus.terms, settings)
        for seed, split in splits.by_seed.items()
    ]


def _weight(
    seed: int,
    split: Split,
    counts: sparse.csr_array,
    labels: np.ndarray,
    terms: list[str],
    settings: Mapping[str, Any],
) -> WeightedSplit:
    shuffled = np.random.default_rng(seed).permutation(split["train"])
    train, unlabelled = np.split(shuffled, [round(settings["labelled_share"] * len(shuffled))])
    train.sort()
    term_ids = np.unique(counts[train].indices)
    if not len(term_ids):
        raise InputError(f"the training part of split {seed} holds no term")
    rows = np.concatenate([train, split["valid"], split["test"], unlabelled])
    known = counts[rows][:, term_ids]
    normalize = True if settings["unit_rows"] else None
    scheme = scheme_of(settings["scheme"], settings.get("folder", "."))
    weighting = fit_weighting(scheme, known[: len(train)], labels[train], normalize=normalize)
    bounds = np.cumsum([0, len(train), len(split["valid"]), len(split["test"])])
    return WeightedSplit(seed, weighting.weigh(known), labels[rows], bounds, term_ids, terms)


def _with_bigrams(corpus: Corpus, keep_words: bool) -> Corpus:
    def terms(text: str) -> list[str]:
        words = text.split()
        return (words if keep_words else []) + [" ".join(pair) for pair in pairwise(words)]

    documents = Documents()
    for words in corpus:
        documents.add(" ".join(words))
    return tokenize(documents, terms)
