"""Fit every view in every fold and on all rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from termwise.algorithms.wordsum.problems import Folds, Problems
from termwise.algorithms.wordsum.recipe import Recipe
from termwise.algorithms.wordsum.svm import product
from termwise.algorithms.wordsum.views import View
from termwise.core.threads import run_each
from termwise.datasets.splits import held_out_folds
from termwise.text.corpus import Corpus

# A threshold for a rare label takes more rows than the mix does: up to so many margins.
_FOR_THRESHOLDS = 1_000_000
_FEWEST_HELD_OUT = 5
_HALF = np.finfo(np.float16).max


@dataclass(frozen=True, eq=False)
class Fits:
    """Each view's margins on rows that it was not fitted on, and its fit on all rows."""

    rows: np.ndarray
    are_held_out: bool  # False where too few rows could be held out to tell anything
    margins: np.ndarray  # views × rows × outputs
    coefs: dict[str, np.ndarray]  # outputs × columns
    intercepts: np.ndarray  # views × outputs


def fit_views(
    corpus: Corpus, views: Mapping[str, View], recipe: Recipe, seed: int, threads: int
) -> Fits:
    originals, everything = corpus.originals(), np.ones(len(corpus), bool)
    for_thresholds = 0 if corpus.label_sets is None else _FOR_THRESHOLDS // len(corpus.classes)
    wanted = max(recipe.mixing_rows, for_thresholds)
    masks = list(_enough(held_out_folds(corpus.labels, originals, seed), wanted))
    are_held_out = _tell_something(corpus, originals, masks)
    masks = masks if are_held_out else []
    weights = np.column_stack([*(~mask for mask in masks), everything]).astype(np.float32)
    weights *= corpus.relative_weights()[:, None]
    # A row is scored by the fold that left it out or, failing folds, by the fit on all rows.
    scored = [np.flatnonzero(mask) for mask in masks or [everything]]
    rows, outputs = np.concatenate(scored), len(corpus.outputs)
    fold_of = np.repeat(np.arange(len(scored)), list(map(len, scored)))
    margins = np.empty((len(views), len(rows), outputs), np.float32)
    kinds = [np.float16 if sparse.issparse(view.X) else np.float32 for view in views.values()]
    coefs = [
        np.empty((outputs, v.X.shape[1]), k) for v, k in zip(views.values(), kinds, strict=True)
    ]
    intercepts = np.empty((len(views), outputs))

    def fit_block(problems: Problems) -> None:
        for at, view in enumerate(views.values()):
            coef, intercept = view.fit(view.X, problems)
            is_sparse = sparse.issparse(view.X)
            found = product(view.X, coef, rows=rows) if is_sparse else view.X[rows] @ coef
            places = zip(problems.outputs[: problems.count], problems.folds, strict=False)
            for lane, (output, fold) in enumerate(places):
                own = fold_of == fold
                margins[at, own, output] = found[own, lane] + intercept[lane]
                if fold == len(masks):
                    coefs[at][output] = coef[:, lane].clip(-_HALF, _HALF)
                    intercepts[at, output] = intercept[lane]
        problems.forget()

    run_each(fit_block, Folds(corpus, weights, seed, recipe.passes).blocks(), threads)
    return Fits(rows, are_held_out, margins, dict(zip(views, coefs, strict=True)), intercepts)


def _enough(masks: Iterator[np.ndarray], wanted: int) -> Iterator[np.ndarray]:
    for held in masks:
        if wanted > 0:
            wanted -= held.sum()
            yield held


def _tell_something(corpus: Corpus, originals: np.ndarray, masks: list[np.ndarray]) -> bool:
    held = np.any([np.zeros(len(corpus), bool), *masks], axis=0)
    texts, classes = (len(np.unique(own[held])) for own in (originals, corpus.labels))
    return texts >= _FEWEST_HELD_OUT and (classes > 1 or corpus.label_sets is not None)
