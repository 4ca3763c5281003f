"""How much each training row counts."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from termwise.core.errors import InputError, unknown_choice
from termwise.text.corpus import Corpus

BALANCED = "balanced"
# Either `BALANCED`, or a weight by the class's name.
ClassWeights = str | Mapping[str, float]
# Beyond it, a row is lost to rounding beside the heaviest.
_WIDEST_RATIO = 1e9


def weighted(
    corpus: Corpus, row_weights: ArrayLike | None, class_weights: ClassWeights | None
) -> Corpus:
    """Return the corpus with `weights`: each row's weight times its class's, the largest as 1."""
    if row_weights is None and class_weights is None:
        return corpus
    weights = np.ones(len(corpus)) if row_weights is None else _checked("row", row_weights)
    if class_weights is not None:
        weights = weights * _weight_by_class(corpus, weights, class_weights)[corpus.labels]
    totals = np.bincount(corpus.labels, weights, len(corpus.classes))
    if not weights.any() or (corpus.label_sets is None and not totals.all()):
        raise InputError(f"every row of the class {corpus.classes[totals.argmin()]!r} has weight 0")
    relative = (weights / weights.max()).clip(1 / _WIDEST_RATIO)
    return replace(corpus, weights=np.where(weights, relative, 0))


def _weight_by_class(
    corpus: Corpus, row_weights: np.ndarray, class_weights: ClassWeights
) -> np.ndarray:
    if corpus.label_sets is not None:
        raise InputError("class weights need one label a text; several each get a threshold")
    if class_weights == BALANCED:
        totals = np.bincount(corpus.labels, row_weights, len(corpus.classes))
        return 1 / np.where(totals, totals, 1)
    if not isinstance(class_weights, Mapping):
        raise InputError(
            f"class weights are {BALANCED!r} or a weight by label, not {class_weights!r}"
        )
    if unknown := class_weights.keys() - set(corpus.classes):
        raise InputError(f"class weights: {unknown_choice('label', min(unknown), corpus.classes)}")
    return _checked("class", [class_weights.get(name, 1) for name in corpus.classes])


def _checked(kind: str, values: ArrayLike) -> np.ndarray:
    """Return the values as floats, and refuse one that is negative or not finite."""
    try:
        weights = np.asarray(values, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{kind} weights must be numbers: {error}") from None
    invalid = np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))
    if len(invalid):
        first = invalid[0]
        raise InputError(f"the weight of {kind} {first} is {weights[first]}, but must be 0 or more")
    return weights
