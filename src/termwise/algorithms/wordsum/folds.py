"""Fit every view in every fold and on all rows."""

from collections.abc import Mapping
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
# Weights are kept in half precision, in which a larger one would be infinite.
LARGEST_HALF = np.finfo(np.float16).max


@dataclass(frozen=True, eq=False)
class Fits:
    """Each view's margins on rows that it was not fitted on, and its fit on all rows."""

    rows: np.ndarray  # the texts that have margins
    are_held_out: bool  # False where too few rows could be held out to tell anything
    margins: np.ndarray  # views × rows × outputs
    coefs: dict[str, np.ndarray]  # outputs × columns
    intercepts: np.ndarray  # views × outputs


def fit_views(
    corpus: Corpus, views: Mapping[str, View], recipe: Recipe, seed: int, threads: int
) -> Fits:
    """Return the fits of all views, from as many folds as the mix needs and from all rows."""
    masks = _held_out_masks(corpus, recipe, seed)
    everything = np.ones(len(corpus), bool)
    weights = np.column_stack([*(~mask for mask in masks), everything]).astype(np.float32)
    weights *= corpus.relative_weights()[:, None]
    # A row is scored by the fold that left it out or, failing folds, by the fit on all rows.
    rows_by_fold = [np.flatnonzero(mask) for mask in masks or [everything]]
    rows = np.concatenate(rows_by_fold)
    fold_of_row = np.repeat(np.arange(len(rows_by_fold)), list(map(len, rows_by_fold)))

    outputs = len(corpus.outputs)
    margins = np.empty((len(views), len(rows), outputs), np.float32)
    coefs = [
        np.empty((outputs, view.X.shape[1]), np.float16 if sparse.issparse(view.X) else np.float32)
        for view in views.values()
    ]
    intercepts = np.empty((len(views), outputs))

    def fit_block(problems: Problems) -> None:
        for at, view in enumerate(views.values()):
            coef, intercept = view.fit(view.X, problems)
            is_sparse = sparse.issparse(view.X)
            products = product(view.X, coef, rows=rows) if is_sparse else view.X[rows] @ coef
            lanes = zip(problems.outputs[: problems.count], problems.folds, strict=False)
            for lane, (output, fold) in enumerate(lanes):
                in_fold = fold_of_row == fold
                margins[at, in_fold, output] = products[in_fold, lane] + intercept[lane]
                if fold == len(masks):  # the fit on all rows
                    coefs[at][output] = coef[:, lane].clip(-LARGEST_HALF, LARGEST_HALF)
                    intercepts[at, output] = intercept[lane]
        problems.forget()

    run_each(fit_block, Folds(corpus, weights, seed, recipe.passes).blocks(), threads)
    return Fits(rows, bool(masks), margins, dict(zip(views, coefs, strict=True)), intercepts)


def _held_out_masks(corpus: Corpus, recipe: Recipe, seed: int) -> list[np.ndarray]:
    """Return which rows each fold holds out. There is no fold if these rows would tell nothing."""
    originals = corpus.originals()
    has_several_labels = corpus.label_sets is not None
    wanted = recipe.mixing_rows
    if has_several_labels:
        wanted = max(wanted, _FOR_THRESHOLDS // len(corpus.classes))
    masks = []
    for mask in held_out_folds(corpus.labels, originals, seed):
        if wanted > 0:
            wanted -= mask.sum()
            masks.append(mask)

    is_held = np.any([np.zeros(len(corpus), bool), *masks], axis=0)
    has_enough_texts = len(np.unique(originals[is_held])) >= _FEWEST_HELD_OUT
    has_contrast = has_several_labels or len(np.unique(corpus.labels[is_held])) > 1
    return masks if has_enough_texts and has_contrast else []
