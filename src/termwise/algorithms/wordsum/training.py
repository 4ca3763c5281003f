"""Train wordsum: fit the views, learn their mix, and add them up into one table."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy import sparse

from termwise.algorithms.wordsum.features import find_features, piece_columns
from termwise.algorithms.wordsum.mixing import held_out_folds, learn_mix
from termwise.algorithms.wordsum.table import WeightTable, per_class
from termwise.algorithms.wordsum.views import (
    Sample,
    View,
    document_frequency,
    guided_svm,
    naive_bayes,
    piece_svm,
    vector_view,
)
from termwise.text.corpus import Corpus

# Past this many pairs or pieces, the rarest go, which keeps a model of long texts small.
MOST_FEATURES = 200_000
_FEWEST_HELD_OUT = 5
_HALF_PRECISION = np.finfo(np.float16)

Mixer = Callable[[np.ndarray, np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True, eq=False)
class Design:
    """Labelled texts as matrices: texts × (words and pairs), and words × pieces."""

    corpus: Corpus
    X: sparse.csr_array
    pairs: np.ndarray
    pieces: list[str]
    piece_basis: sparse.csr_array

    @property
    def words(self) -> sparse.csr_array:
        return self.X[:, : len(self.corpus.terms)]


@dataclass(frozen=True, eq=False)
class Trained:
    table: WeightTable
    shares: dict[str, float]  # each view's part in the mix


def make_design(corpus: Corpus, most_pairs: int = MOST_FEATURES) -> Design:
    """Every class must occur. A term that no text holds gets its pieces' and vector's weight."""
    features = find_features(corpus)
    matrix = features.matrix.tocsr()
    words = len(corpus.terms)
    frequency = document_frequency(matrix)
    pairs = _most_frequent(frequency[words:], most_pairs)
    X = matrix[:, np.append(np.arange(words), words + pairs)]

    column_of: dict[str, int] = defaultdict(count().__next__)
    found, ends = piece_columns(corpus.terms, column_of.__getitem__)
    basis = sparse.csr_array(
        (np.ones(len(found), np.float32), found, ends), (words, len(column_of))
    )
    kept, pieces = _most_frequent(basis.T @ frequency[:words], MOST_FEATURES), list(column_of)
    return Design(corpus, X, features.pairs[pairs], [pieces[at] for at in kept], basis[:, kept])


def usual_views(design: Design, vectors: np.ndarray | None) -> dict[str, View]:
    words = design.words
    views = {
        "svm": View(design.X, guided_svm),
        "bayes": View(design.X, naive_bayes),
        "pieces": View(words @ design.piece_basis, piece_svm, design.piece_basis),
    }
    return views if vectors is None else views | {"vectors": vector_view(words, vectors)}


def mix_views(
    design: Design, views: Mapping[str, View], seed: int, threads: int, mix: Mixer = learn_mix
) -> Trained:
    corpus, labels = design.corpus, design.corpus.labels
    folds = _folds(corpus, seed)
    margins = np.concatenate(
        [_margins(views, Sample(rows, labels, seed, threads), held) for rows, held in folds]
    )
    centre = margins.mean(axis=0)
    # Views that tell no held-out rows apart keep their own scale.
    spread = np.sqrt(np.mean((margins - centre) ** 2, axis=(0, 1)))
    silent = spread < 0.01
    spread[silent] = 1
    truth = np.concatenate([labels[held] for _, held in folds])
    log_prior = np.log(np.bincount(labels) / len(labels))
    weights, intercept = mix((margins - centre) / spread, truth, log_prior)

    factors = dict(zip(views, (weights / spread).tolist(), strict=True))
    sample = Sample(np.arange(len(labels)), labels, seed, threads)
    table = _added_up(design, views, factors, sample, intercept - centre @ (weights / spread))
    voiced = weights if silent.all() else weights * ~silent
    shares = voiced / voiced.sum()
    return Trained(table, dict(zip(views, shares.tolist(), strict=True)))


def _folds(corpus: Corpus, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Rows to fit and rows to score. If too few can be held out to tell anything, all do both."""
    rows, originals = np.arange(len(corpus)), corpus.originals()
    masks = list(held_out_folds(corpus.labels, originals, seed))
    held = np.any([np.zeros(len(rows), bool), *masks], axis=0)
    if len(set(originals[held])) < _FEWEST_HELD_OUT or len(set(corpus.labels[held])) < 2:
        return [(rows, rows)]
    return [(rows[~mask], rows[mask]) for mask in masks]


def _margins(views: Mapping[str, View], sample: Sample, held: np.ndarray) -> np.ndarray:
    """Rows × classes × views, centred over the classes, as a softmax sees them."""
    found = []
    for view in views.values():
        coef, intercept = view.fit(view.X, sample)
        margins = per_class(view.X[held] @ coef + intercept)
        found.append(margins - margins.mean(axis=1, keepdims=True))
    return np.stack(found, axis=2)


def _added_up(
    design: Design,
    views: Mapping[str, View],
    factors: Mapping[str, float],
    sample: Sample,
    intercept: np.ndarray,
) -> WeightTable:
    words, listed = len(design.corpus.terms), design.X.shape[1]
    weights = np.zeros((listed + len(design.pieces), len(sample.outputs)), np.float32)
    for name, view in views.items():
        coef, own_intercept = view.fit(view.X, sample)
        coef *= factors[name]
        intercept = intercept + factors[name] * per_class(own_intercept)
        if view.basis is None:
            weights[:listed] += coef
        else:
            weights[:words] += view.basis @ coef
        if view.basis is design.piece_basis:
            weights[listed:] += coef
    if weights.shape[1] > 1:
        weights -= weights.mean(axis=1, keepdims=True)
    rounded = weights.clip(_HALF_PRECISION.min, _HALF_PRECISION.max, out=weights).astype(np.float16)
    return WeightTable(
        design.corpus.terms, design.pairs, design.pieces, rounded, intercept - intercept.mean()
    )


def _most_frequent(frequency: np.ndarray, most: int) -> np.ndarray:
    """Indices of at most `most` that occur. Equally frequent ones stay or go together."""
    too_rare = np.sort(frequency)[-most - 1] if len(frequency) > most else 0
    return np.flatnonzero(frequency > too_rare)
