"""What eLSA's word weights look like, and whether they mean anything."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from termwise.algorithms.logistic import predict_classes
from termwise.experiments.linear.weighted_splits import WeightedSplit
from termwise.experiments.results import Results

TOP = 10
# A weight nearer to 1 than this has not moved, as far as a histogram shows.
MOVED = 0.1
# Rarer words barely move, and would correlate through their ties.
_LEAST_DOCUMENTS = 5
_FREQUENCY_NEIGHBOURS = 10


@dataclass(frozen=True)
class Fit:
    split: WeightedSplit
    weights: np.ndarray
    coef: Any = None
    intercept: Any = None


def probe_fit(
    results: Results, columns: Mapping[str, Any], fit: Fit, settings: Mapping[str, Any]
) -> None:
    if "spectrum" in settings["record"]:
        for stage, weights in (("before", np.ones_like(fit.weights)), ("after", fit.weights)):
            values = exact_spectrum(fit.split.parts()["train"][0], weights)[: columns["dim"]]
            results.add("spectrum", **columns, stage=stage, largest=values[0], smallest=values[-1])
    if "rank" in settings["record"]:
        results.add("rank", **columns, dims_found=dimensions_by_gensim(fit, columns["dim"]))
    for word in settings["watch"]:
        if word in (terms := fit.split.terms()):
            results.add("watched", **columns, word=word, **effect(fit, terms.index(word)))


def compare_fits(
    results: Results, setting: Mapping[str, Any], learned: list[Any], record: list[str]
) -> None:
    """`learned` has each split of one setting, with its word weights."""
    fits = [Fit(*own) for own in learned]
    for fit, other in zip(fits, [*fits[1:], fits[0]], strict=True):
        columns = {**setting, "seed": fit.split.seed}
        if "weights" in record and fit is fits[0]:
            for word, weight in zip(fit.split.terms(), fit.weights.round(4).tolist(), strict=True):
                results.add("word_weights", **columns, word=word, weight=weight)
        if "stability" in record and other is not fit:
            results.add("stability", **columns, **stability(fit, other))


def stability(fit: Fit, other: Fit) -> dict[str, float]:
    """How far two splits agree on the weights, and how the first one's are spread."""
    ids = fit.split.term_ids
    top = np.argsort(-fit.weights)[:TOP]
    in_other_top = np.isin(ids, other.split.term_ids[np.argsort(-other.weights)[:TOP]])

    # What the overlap would be if frequency alone chose the top words.
    documents = fit.split.parts()["train"][0].count_nonzero(axis=0)
    by_frequency = np.argsort(-documents, kind="stable")
    rank = np.argsort(by_frequency)
    by_chance = 0.0
    for word in top:
        nearest = np.argsort(np.abs(rank - rank[word]), kind="stable")
        by_chance += in_other_top[nearest[1 : 1 + _FREQUENCY_NEIGHBOURS]].mean()

    _, here, there = np.intersect1d(ids, other.split.term_ids, return_indices=True)
    common = documents[here] >= _LEAST_DOCUMENTS
    ranks = [w[common].argsort().argsort() for w in (fit.weights[here], other.weights[there])]
    return {
        "top_overlap": float(in_other_top[top].sum()),
        "frequency_matched_overlap": float(by_chance),
        "rank_correlation": float(np.corrcoef(*ranks)[0, 1]) if common.sum() > 1 else np.nan,
        "share_below_1": float(np.mean(fit.weights < 1)),
        "share_above_1": float(np.mean(fit.weights > 1)),
        "share_low": float(np.mean(fit.weights < 1 - MOVED)),
        "share_high": float(np.mean(fit.weights > 1 + MOVED)),
    }


def effect(fit: Fit, word: int) -> dict[str, float]:
    """Test accuracy with one word's weight as learned, back at 1, and at 0; all else is frozen."""
    M, y = fit.split.parts()["test"]
    accuracies = {}
    for name, weight in (("learned", fit.weights[word]), ("reset", 1.0), ("removed", 0.0)):
        coef = fit.coef.copy()
        coef[word] *= weight / fit.weights[word]
        accuracies[name] = float(np.mean(predict_classes(M @ coef + fit.intercept) == y))
    return {"weight": float(fit.weights[word]), **accuracies}


def dimensions_by_gensim(fit: Fit, asked: int) -> int:
    """Return how many dimensions the thesis's solver finds under the fit's word weights."""
    from termwise.algorithms.elsa.cold import ColdSolver  # brings in gensim

    matrix, labels = fit.split.parts()["train"]
    solver = ColdSolver(matrix, labels, asked, fit.split.seed)
    solver.decompose(fit.weights)
    return len(solver.singular_values)


def exact_spectrum(M: Any, weights: np.ndarray) -> np.ndarray:
    """All singular values of M diag(weights), falling, by a dense method."""
    Z = M.multiply(weights).tocsr()
    gram = Z @ Z.T if Z.shape[0] < Z.shape[1] else Z.T @ Z
    return np.sqrt(np.linalg.eigvalsh(gram.toarray()).clip(0))[::-1]
