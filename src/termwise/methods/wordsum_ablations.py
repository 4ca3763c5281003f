"""wordsum's first recipe with each part left out, and each rejected idea put in."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from termwise.algorithms.wordsum.mixing import Goal, learn_mix
from termwise.algorithms.wordsum.rejected_views import lsa_view, soft_cosine_view, tfidf_svm
from termwise.algorithms.wordsum.views import PIECE_C, WORD_C, View
from termwise.methods.contract import Info
from termwise.methods.wordsum import FIRST, FIRST_RECIPE, FIRST_WITH_VECTORS, Wordsum


def _variant(label: str, base: str = "wordsum_first", **arguments: Any) -> Wordsum:
    info = Info(label, f"An ablation: {base} {label}.", "", "wordsum", base, True)
    return FIRST.but(info=info, with_vectors=None, **arguments)


def _without(name: str) -> Any:
    return lambda views, *_: {key: view for key, view in views.items() if key != name}


def _with(make: Any) -> Any:
    return lambda views, *given: {**views, "added": make(*given)}


def _unguided(views: dict[str, View], *_: Any) -> dict[str, View]:
    penalties = {"svm": WORD_C, "pieces": PIECE_C}
    plain = {key: replace(views[key], fit=partial(tfidf_svm, C=C)) for key, C in penalties.items()}
    return views | plain


def _equal_mix(margins: np.ndarray, goal: Goal) -> tuple[np.ndarray, np.ndarray]:
    """One weight for all classifiers. It and the intercepts are still learned."""
    (weight,), intercept = learn_mix(margins.sum(axis=0, keepdims=True), goal)
    return np.full(len(margins), weight), intercept


NO_PAIRS = _variant("without word pairs", recipe=replace(FIRST_RECIPE, most_pairs=0))
NO_PIECES = _variant("without word pieces", change=_without("pieces"))
NO_BAYES = _variant("without naive Bayes", change=_without("bayes"))
NO_SVM = _variant("without the SVM on words and pairs", change=_without("svm"))
NO_RATIOS = _variant("without class ratios in the SVMs' penalties", change=_unguided)
NO_MIX = _variant("with equal weights for the learned mix", mixing={"mix": _equal_mix})
WITH_TFIDF = _variant(
    "with a tf-idf SVM added", change=_with(lambda design, *_: View(design.X, tfidf_svm))
)
WITH_LSA = _variant(
    "with LSA features added", change=_with(lambda design, _, seed: lsa_view(design.words(), seed))
)
WITH_SOFT_COSINE = _variant(
    "with weights smoothed over a soft cosine matrix added",
    "wordsum_first_vectors",
    needs=FIRST_WITH_VECTORS.needs,
    change=_with(lambda design, vectors, _: soft_cosine_view(design.words(), vectors)),
)
