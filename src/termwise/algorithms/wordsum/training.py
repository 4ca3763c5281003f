"""Train wordsum: fit the views, learn their mix, and add them up into one table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import sparse

from termwise.algorithms.wordsum.design import Design
from termwise.algorithms.wordsum.folds import Fits
from termwise.algorithms.wordsum.mixing import Goal, caution, learn_mix
from termwise.algorithms.wordsum.table import WeightTable, per_class, sigmoid
from termwise.algorithms.wordsum.views import (
    CAUTIOUS_C,
    PIECE_C,
    View,
    document_frequency,
    guided_svm,
    naive_bayes,
    vector_view,
)
from termwise.statistics.label_sets import best_cuts
from termwise.statistics.metrics import metrics, soft_targets
from termwise.text.columns import HashedColumns
from termwise.text.corpus import Corpus
from termwise.text.hashes import column_hashes

_HALF = np.finfo(np.float16).max
# From this many outputs on, a byte for each and a scale for their row take less room.
_BYTES_FROM = 5
_ROWS_AT_ONCE = 8192
_FEW_EXAMPLES = 20
_LEAST_HOLDERS = 3
# Where no row could be held out, the views are judged on their own rows, and believed by half.
_TRUST_UNTESTED = 0.5
# With macro F1 as the aim, a class's probability is divided by a power of its size.
_POWERS = (0.5, 0.75, 0.25, 1.0, 0.0)


@dataclass(frozen=True, eq=False)
class Mixed:
    """The margins are the sum of each view's `coefs` on its features times its factor, plus one
    `intercept`."""

    factors: dict[str, float]
    coefs: dict[str, np.ndarray]  # outputs × columns
    intercept: np.ndarray
    shares: dict[str, float]  # each view's part in the mix
    rows: np.ndarray
    margins: np.ndarray  # of those rows, from fits without them


def usual_views(
    design: Design, vectors: np.ndarray | None, exclusive: bool = True, class_ratios: bool = True
) -> dict[str, View]:
    """Naive Bayes ranks a rare one of several labels badly, so a cautious SVM takes its place."""
    svm = partial(guided_svm, class_ratios=class_ratios)
    views = {"svm": View(design.X, svm)}
    if exclusive:
        views["bayes"] = View(design.X, naive_bayes)
    else:
        views["cautious"] = View(design.X, partial(svm, C=CAUTIOUS_C))
    basis = design.piece_basis
    # With an empty row for each pair, the words' columns need no copy.
    padded = basis.copy()
    padded.resize(design.X.shape[1], basis.shape[1])
    views["pieces"] = View(design.X @ padded, partial(svm, C=PIECE_C), basis)
    return views if vectors is None else views | {"vectors": vector_view(design.words(), vectors)}


def mix_views(corpus: Corpus, fits: Fits, targets: np.ndarray | None = None) -> Mixed:
    """`targets` are probabilities for all texts, to stand in for their labels."""
    goal = _goal(corpus, fits.rows, targets)
    spread_out = partial(_per_class, exclusive=goal.exclusive)
    margins = spread_out(fits.margins)
    centre = margins.mean(axis=1, keepdims=True)
    margins -= centre
    # Views that tell no held-out rows apart keep their own scale.
    spread = np.sqrt(np.array([np.mean(own**2, dtype=float) for own in margins]))
    silent = spread < 0.01
    spread[silent] = 1
    margins /= spread[:, None, None]
    weights, intercept = learn_mix(margins, goal)
    found = np.tensordot(weights.astype(np.float32), margins, 1) + intercept
    trust = caution(found, goal) if fits.are_held_out else _TRUST_UNTESTED
    weights, intercept = trust * weights, goal.usual + trust * (intercept - goal.usual)
    factors, voiced = weights / spread, weights if silent.all() else weights * ~silent
    return Mixed(
        dict(zip(fits.coefs, factors.tolist(), strict=True)),
        fits.coefs,
        intercept + factors @ (spread_out(fits.intercepts) - centre[:, 0]),
        dict(zip(fits.coefs, (voiced / voiced.sum()).tolist(), strict=True)),
        fits.rows,
        goal.usual + trust * (found - goal.usual),
    )


def _per_class(outputs: np.ndarray, exclusive: bool) -> np.ndarray:
    """As a softmax sees them, if the classes exclude each other."""
    if not exclusive:
        return outputs
    margins = per_class(outputs)
    return margins - margins.mean(axis=-1, keepdims=True)


def _goal(corpus: Corpus, rows: np.ndarray, targets: np.ndarray | None) -> Goal:
    weights, classes = corpus.relative_weights(), len(corpus.classes)
    if corpus.label_sets is None:
        usual = np.log(np.bincount(corpus.labels, weights) / len(weights))
        own = soft_targets(corpus.labels[rows], classes)
    else:
        sizes = weights @ corpus.label_sets + 0.5
        usual, own = np.log(sizes / (len(weights) + 1 - sizes)), corpus.label_sets[rows]
    own = own if targets is None else targets[rows]
    return Goal(own.astype(np.float32), weights[rows], corpus.label_sets is None, usual)


def for_macro_f1(mixed: Mixed, corpus: Corpus) -> Mixed:
    """With the intercepts shifted towards the small classes, as far as held-out rows reward it."""
    weights = corpus.relative_weights()
    sizes, truth = np.log(np.bincount(corpus.labels, weights)), corpus.labels[mixed.rows]

    def score(power: float) -> float:
        predicted = (mixed.margins - power * sizes).argmax(axis=1)
        return metrics(predicted, truth, weights[mixed.rows])["macro_f1"]

    return replace(mixed, intercept=mixed.intercept - max(_POWERS, key=score) * sizes)


def thresholds_of(mixed: Mixed, corpus: Corpus) -> np.ndarray:
    """Those with the best F1 on held-out rows. A rare label's is drawn towards half of that F1,
    which is best for calibrated probabilities (Lipton et al. 2014)."""
    truth, weights = corpus.truth[mixed.rows], corpus.relative_weights()[mixed.rows]
    cuts, reached = best_cuts(sigmoid(mixed.margins), truth, weights)
    doubt = _FEW_EXAMPLES / (_FEW_EXAMPLES + truth.sum(axis=0))
    return np.where(reached > 0, (1 - doubt) * cuts.clip(0, 1) + doubt * reached / 2, 0.5)


def _shared_pieces(corpus: Corpus, pieces: View | None) -> np.ndarray:
    """Return the indices of the pieces that several different texts hold.

    Only these may be stored. Hashes hide no short piece, and overlapping ones spell out a word.
    """
    if pieces is None:
        return np.empty(0, np.intp)
    copies = np.flatnonzero(corpus.originals() != np.arange(len(corpus)))
    holders = document_frequency(pieces.X) - document_frequency(pieces.X[copies])
    return np.flatnonzero(holders >= _LEAST_HOLDERS)


def _as_stored(design: Design, shared: np.ndarray) -> sparse.csr_array:
    """Return words × pieces, where a word that no text holds has only the `shared` pieces.

    So a held-out word among the terms fares as a new word will.
    """
    basis, is_shared = design.piece_basis.copy(), np.zeros(len(design.pieces), bool)
    is_shared[shared] = True
    is_seen = document_frequency(design.X)[: len(design.terms)] > 0
    basis.data *= np.repeat(is_seen, np.diff(basis.indptr)) | is_shared[basis.indices]
    return basis


def added_up(
    corpus: Corpus, design: Design, views: Mapping[str, View], mixed: Mixed
) -> WeightTable:
    """Return the one table of these views, each of which comes down to weights for features."""
    exclusive, shared = corpus.label_sets is None, _shared_pieces(corpus, views.get("pieces"))
    words, listed = len(design.terms), design.X.shape[1]
    outputs = len(next(iter(mixed.coefs.values())))
    # Each is a first row of the table, and what gives the rows from there on.
    parts: list[tuple[int, int, Callable[[slice], np.ndarray]]] = []
    for name, view in views.items():
        coef, factor = mixed.coefs[name].T, np.float32(mixed.factors[name])
        if view.basis is None:
            parts.append((0, listed, partial(_scaled, coef, factor)))
            continue
        coef = np.ascontiguousarray(factor * coef)
        basis = view.basis
        if basis is design.piece_basis:
            basis = _as_stored(design, shared)
            parts.append((listed, len(shared), coef[shared].__getitem__))
        parts.append((0, words, partial(_through, basis, coef)))

    size, in_bytes = listed + len(shared), outputs >= _BYTES_FROM
    weights = np.empty((size, outputs), np.int8 if in_bytes else np.float16)
    scales = np.empty(size, np.float32) if in_bytes else None
    for start in range(0, size, _ROWS_AT_ONCE):
        stop = min(start + _ROWS_AT_ONCE, size)
        rows = np.zeros((stop - start, outputs), np.float32)
        for first, count, rows_of in parts:
            if (low := max(start, first)) < (high := min(stop, first + count)):
                rows[low - start : high - start] += rows_of(slice(low - first, high - first))
        if exclusive and outputs > 1:
            rows -= rows.mean(axis=1, keepdims=True)
        rows.clip(-_HALF, _HALF, out=rows)
        if scales is not None:
            scales[start:stop] = abs(rows).max(axis=1) / 127
            rows = np.rint(rows / scales[start:stop, None].clip(1e-30))
        weights[start:stop] = rows
    intercept = mixed.intercept - exclusive * mixed.intercept.mean()
    columns = HashedColumns(column_hashes(design.terms, design.pairs), has_pairs=True)
    return WeightTable(
        columns, HashedColumns(design.pieces[shared]), weights, intercept, scales, design.reading
    )


def _scaled(coef: np.ndarray, factor: np.float32, rows: slice) -> np.ndarray:
    return factor * coef[rows]


def _through(basis: np.ndarray, coef: np.ndarray, rows: slice) -> np.ndarray:
    return basis[rows] @ coef
