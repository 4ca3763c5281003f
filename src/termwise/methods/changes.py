"""How a model's answers differ from an older model's, on the same labelled texts."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from termwise.datasets.labels import class_names
from termwise.statistics.by_class import f1_by_text
from termwise.statistics.difference import Sample, holm, paired_difference

# For each text, the names of its labels. Where classes exclude each other, there is one.
LabelLists = Sequence[Sequence[str]]


def changes(
    labels: LabelLists, old: LabelLists, new: LabelLists, classes: Sequence[str]
) -> dict[str, Any]:
    """Return the paired differences of the new answers, and the rows that they mend and break."""
    class_of = class_names(chain.from_iterable([*labels, *old]), classes)
    index_of = {name: index for index, name in enumerate(dict.fromkeys(class_of.values()))}
    column_of = {label: index_of[name] for label, name in class_of.items()}
    truth = _marks(labels, column_of)
    before = _marks(old, column_of)
    after = _marks(new, column_of)
    was_right = (before != truth).sum(axis=1) == 0
    is_right = (after != truth).sum(axis=1) == 0
    return {
        "accuracy": _compared(was_right, is_right, answers=len(labels)),
        "macro_f1": _compared(
            f1_by_text(truth, before), f1_by_text(truth, after), answers=len(labels)
        ),
        "classes": _by_class(list(index_of), truth.tocsc(), before.tocsc(), after.tocsc()),
        "mended": np.flatnonzero(is_right & ~was_right).tolist(),
        "broken": np.flatnonzero(was_right & ~is_right).tolist(),
    }


def _marks(lists: LabelLists, column_of: dict[str, int]) -> sparse.csr_array:
    """Return a texts × classes mask of the labels in the lists."""
    rows = np.repeat(np.arange(len(lists)), list(map(len, lists)))
    columns = np.fromiter(map(column_of.__getitem__, chain.from_iterable(lists)), int)
    shape = len(lists), max(column_of.values()) + 1
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape)


def _by_class(
    names: Sequence[str], truth: sparse.csc_array, before: sparse.csc_array, after: sparse.csc_array
) -> dict[str, Any]:
    """Return the change in F1 of each class that a row has or gets, with Holm's p-values."""
    by_class = {}
    for column, name in enumerate(names):
        true_rows = truth[:, [column]].indices
        old_rows = before[:, [column]].indices
        new_rows = after[:, [column]].indices
        rows = np.unique(np.concatenate([true_rows, old_rows, new_rows]))
        if not len(rows):
            continue
        is_true = np.isin(rows, true_rows)[:, None]
        old_f1 = f1_by_text(is_true, np.isin(rows, old_rows)[:, None])
        new_f1 = f1_by_text(is_true, np.isin(rows, new_rows)[:, None])
        by_class[name] = {"rows": len(true_rows), **_compared(old_f1, new_f1, answers=len(rows))}
    p_values = [change["p"] for change in by_class.values()]
    corrected = holm([np.nan if p_value is None else p_value for p_value in p_values])
    for change, p_value in zip(by_class.values(), corrected, strict=True):
        change["p"] = _if_known(p_value)
    return by_class


def _compared(old: np.ndarray, new: np.ndarray, answers: int) -> dict[str, Any]:
    """Return the means of old and new values by text, and their paired difference as fractions."""
    points = 100 * (new.astype(float) - old)
    sample = Sample("", points.mean(keepdims=True), None, [points], answers)
    difference = paired_difference([sample])
    estimate = difference.estimate().scaled(1 / 100).if_spread()
    interval = None if np.isnan(estimate.low) else [max(estimate.low, -1), min(estimate.high, 1)]
    return {
        "old": float(old.mean()),
        "new": float(new.mean()),
        "difference": estimate.value,
        "difference_interval": interval,
        "p": _if_known(difference.p_value),
    }


def _if_known(number: float) -> float | None:
    """Return the number, or None for NaN, which JSON cannot hold."""
    return None if np.isnan(number) else float(number)
