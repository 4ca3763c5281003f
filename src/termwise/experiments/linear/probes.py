"""What eLSA's word weights look like, and whether they mean anything."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from termwise.algorithms.logistic import predict_classes
from termwise.experiments.linear.settings import EpochSettings
from termwise.experiments.linear.weighted_splits import WeightedSplit
from termwise.experiments.results import Results, Row
from termwise.methods.contract import Setting

TOP = 10  # how many of the most heavily weighted words are compared and shown
# A weight nearer to 1 than this has not moved, as far as a histogram shows.
MOVED = 0.1
# Rarer words barely move, and would correlate through their ties.
_LEAST_DOCUMENTS = 5
_FREQUENCY_NEIGHBOURS = 10


@dataclass(frozen=True)
class LearnedWeights:
    """The weight that eLSA learned for each column of a split's matrix."""

    split: WeightedSplit
    weights: np.ndarray


@dataclass(frozen=True)
class LearnedModel(LearnedWeights):
    """The weights with their classifier, whose margins are `X @ coef + intercept`."""

    coef: np.ndarray
    intercept: np.ndarray


def probe_fit(results: Results, columns: Row, fit: LearnedModel, settings: EpochSettings) -> None:
    """Add the rows that `record` and `watch` ask of one fit, whose `columns` include its `dim`."""
    if "spectrum" in settings["record"]:
        X_train, _ = fit.split.parts()["train"]
        for stage, weights in (("before", np.ones_like(fit.weights)), ("after", fit.weights)):
            values = exact_spectrum(X_train, weights)[: columns["dim"]]
            results.add("spectrum", **columns, stage=stage, largest=values[0], smallest=values[-1])
    if "rank" in settings["record"]:
        results.add("rank", **columns, dims_found=dimensions_by_gensim(fit, columns["dim"]))
    for word in settings["watch"]:
        terms = fit.split.terms()
        if word in terms:
            results.add("watched", **columns, word=word, **effect(fit, terms.index(word)))


def compare_fits(
    results: Results, setting: Setting, fits: Sequence[LearnedWeights], record: Sequence[str]
) -> None:
    """Add the first split's word weights, and each split's agreement with the next, if recorded.

    `fits` has one setting's weights on each split. The last is compared with the first.
    """
    first = fits[0]
    if "weights" in record:
        for word, weight in zip(first.split.terms(), first.weights.round(4).tolist(), strict=True):
            results.add("word_weights", **setting, seed=first.split.seed, word=word, weight=weight)
    if "stability" in record and len(fits) > 1:
        for fit, next_fit in pairwise([*fits, first]):
            results.add("stability", **setting, seed=fit.split.seed, **stability(fit, next_fit))


def stability(first: LearnedWeights, second: LearnedWeights) -> dict[str, float]:
    """Return how far two splits agree on the weights, and how the first one's are spread."""
    first_ids = first.split.term_ids
    second_ids = second.split.term_ids
    first_top = np.argsort(-first.weights)[:TOP]
    is_in_second_top = np.isin(first_ids, second_ids[np.argsort(-second.weights)[:TOP]])

    # What the overlap would be if frequency alone chose the top words.
    X_train, _ = first.split.parts()["train"]
    document_counts = X_train.count_nonzero(axis=0)
    frequency_rank = np.argsort(np.argsort(-document_counts, kind="stable"))
    by_chance = 0.0
    for word in first_top:
        nearest = np.argsort(np.abs(frequency_rank - frequency_rank[word]), kind="stable")
        by_chance += is_in_second_top[nearest[1 : 1 + _FREQUENCY_NEIGHBOURS]].mean()

    _, first_columns, second_columns = np.intersect1d(first_ids, second_ids, return_indices=True)
    is_common = document_counts[first_columns] >= _LEAST_DOCUMENTS
    first_ranks = first.weights[first_columns][is_common].argsort().argsort()
    second_ranks = second.weights[second_columns][is_common].argsort().argsort()
    correlation = np.corrcoef(first_ranks, second_ranks)[0, 1] if is_common.sum() > 1 else np.nan
    return {
        "top_overlap": float(is_in_second_top[first_top].sum()),
        "frequency_matched_overlap": float(by_chance),
        "rank_correlation": float(correlation),
        "share_below_1": float(np.mean(first.weights < 1)),
        "share_above_1": float(np.mean(first.weights > 1)),
        "share_low": float(np.mean(first.weights < 1 - MOVED)),
        "share_high": float(np.mean(first.weights > 1 + MOVED)),
    }


def effect(fit: LearnedModel, column: int) -> dict[str, float]:
    """Return one word's weight, and the test accuracy with it as learned, back at 1, and at 0.

    Nothing is refitted: all other weights and the classifier stay as they are.
    """
    X, y = fit.split.parts()["test"]
    learned = fit.weights[column]
    accuracies = {}
    for name, weight in (("learned", learned), ("reset", 1.0), ("removed", 0.0)):
        coef = fit.coef.copy()
        coef[column] *= weight / learned
        accuracies[name] = float(np.mean(predict_classes(X @ coef + fit.intercept) == y))
    return {"weight": float(learned), **accuracies}


def dimensions_by_gensim(fit: LearnedWeights, asked: int) -> int:
    """Return how many dimensions the thesis's solver finds under the fit's word weights."""
    from termwise.algorithms.elsa.cold import ColdSolver  # brings in gensim

    matrix, labels = fit.split.parts()["train"]
    solver = ColdSolver(matrix, labels, asked, fit.split.seed)
    solver.decompose(fit.weights)
    return len(solver.singular_values)


def exact_spectrum(X: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
    """Return all singular values of X diag(weights), largest first, by a dense method."""
    Z = X.multiply(weights).tocsr()
    gram = Z @ Z.T if Z.shape[0] < Z.shape[1] else Z.T @ Z
    return np.sqrt(np.linalg.eigvalsh(gram.toarray()).clip(0))[::-1]
