"""wordsum as a contender, with each part left out and each rejected idea put in."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from termwise.algorithms.wordsum.features import find_features
from termwise.algorithms.wordsum.mixing import learn_mix
from termwise.algorithms.wordsum.rejected_views import lsa_view, soft_cosine_view, tfidf_svm
from termwise.algorithms.wordsum.training import (
    MOST_FEATURES,
    Design,
    Mixer,
    make_design,
    mix_views,
    usual_views,
)
from termwise.algorithms.wordsum.views import PIECE_C, WORD_C, View
from termwise.methods.pending.contender import Contender, Predictor, Setting, Training
from termwise.text.corpus import Corpus

Views = Mapping[str, View]
Change = Callable[[Views, Design, Training], Views]


def _contender(
    change: Change = lambda views, design, training: views,
    *,
    vectors: bool = False,
    most_pairs: int = MOST_FEATURES,
    mix: Mixer = learn_mix,
) -> Contender:
    def fit(training: Training, setting: Setting) -> Predictor:
        # wordsum needs every class to occur, which a rare one may not.
        present, labels = np.unique(training.corpus.labels, return_inverse=True)
        design = make_design(replace(training.corpus, labels=labels), most_pairs)
        views = usual_views(design, training.vectors if vectors else None)
        table = mix_views(design, change(views, design, training), training.seed, 1, mix).table

        def predict(corpus: Corpus) -> np.ndarray:
            features = find_features(corpus.terms, corpus.tokens, corpus.offsets)
            return present[table.margins(features).argmax(axis=1)]

        return predict

    return Contender([{}], lambda training: partial(fit, training))


def _without(name: str) -> Change:
    return lambda views, design, training: {key: views[key] for key in views if key != name}


def _with(make: Callable[[Design, Training], View]) -> Change:
    return lambda views, design, training: {**views, "added": make(design, training)}


def _unguided(views: Views, design: Design, training: Training) -> Views:
    penalties = {"svm": WORD_C, "pieces": PIECE_C}
    plain = {key: replace(views[key], fit=partial(tfidf_svm, C=C)) for key, C in penalties.items()}
    return {**views, **plain}


def _equal_mix(
    margins: np.ndarray, labels: np.ndarray, log_prior: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """One weight for all views. It and the intercepts are still learned."""
    views = margins.shape[2]
    (weight,), intercept = learn_mix(margins.sum(axis=2, keepdims=True), labels, log_prior)
    return np.full(views, weight), intercept


CONTENDERS = {
    "wordsum": _contender(),
    "wordsum_vectors": _contender(vectors=True),
    "wordsum_no_pairs": _contender(most_pairs=0),
    "wordsum_no_pieces": _contender(_without("pieces")),
    "wordsum_no_bayes": _contender(_without("bayes")),
    "wordsum_no_svm": _contender(_without("svm")),
    "wordsum_no_ratios": _contender(_unguided),
    "wordsum_no_mix": _contender(mix=_equal_mix),
    "wordsum_with_tfidf": _contender(_with(lambda design, _: View(design.X, tfidf_svm))),
    "wordsum_with_lsa": _contender(_with(lambda design, t: lsa_view(design.words, t.seed))),
    "wordsum_vectors_with_soft_cosine": _contender(
        _with(lambda design, t: soft_cosine_view(design.words, t.vectors)), vectors=True
    ),
}
