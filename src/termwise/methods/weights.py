"""How much each training row counts."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from termwise.core.errors import InputError, unknown_choice
from termwise.text.corpus import Corpus

BALANCED = "balanced"
# Beyond it, a row is lost to rounding beside the heaviest.
_WIDEST_RATIO = 1e9


def weighted(corpus: Corpus, of_rows: Any, of_classes: str | Mapping[str, float] | None) -> Corpus:
    """A row counts its own weight times its class's. Only the weights' ratios matter."""
    if of_rows is None and of_classes is None:
        return corpus
    weights = np.ones(len(corpus)) if of_rows is None else _checked("row", of_rows)
    if of_classes is not None:
        weights = weights * _of_classes(corpus, weights, of_classes)[corpus.labels]
    totals = np.bincount(corpus.labels, weights, len(corpus.classes))
    if not weights.any() or (corpus.label_sets is None and not totals.all()):
        raise InputError(f"every row of the class {corpus.classes[totals.argmin()]!r} has weight 0")
    return replace(
        corpus, weights=np.where(weights, (weights / weights.max()).clip(1 / _WIDEST_RATIO), 0)
    )


def _of_classes(corpus: Corpus, of_rows: np.ndarray, given: Any) -> np.ndarray:
    if corpus.label_sets is not None:
        raise InputError("class weights need one label a text; several each get a threshold")
    if given == BALANCED:
        totals = np.bincount(corpus.labels, of_rows, len(corpus.classes))
        return 1 / np.where(totals, totals, 1)
    if not isinstance(given, Mapping):
        raise InputError(f"class weights are {BALANCED!r} or a weight by label, not {given!r}")
    for name in sorted(given.keys() - set(corpus.classes)):
        raise InputError(f"class weights: {unknown_choice('label', name, corpus.classes)}")
    return _checked("class", [given.get(name, 1) for name in corpus.classes])


def _checked(kind: str, values: Any) -> np.ndarray:
    try:
        weights = np.asarray(values, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{kind} weights must be numbers: {error}") from None
    for at in np.flatnonzero(~(np.isfinite(weights) & (weights >= 0))):
        raise InputError(f"the weight of {kind} {at} is {weights[at]}, but must be 0 or more")
    return weights
