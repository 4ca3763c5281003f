"""How good a model's answers are on labelled texts. docs/your-data.md describes the result."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from termwise.models.text_model import TextModel
from termwise.statistics.bootstrap import metric_interval
from termwise.statistics.proportions import exact_bounds

_CONFUSIONS, _EXAMPLES, _EXAMPLE_LETTERS = 10, 3, 300
_BINS = 10
_NAMED = 10
_RARELY, _ROWS_TO_TELL = 0.1, 5
_THRESHOLDS = (0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


def evaluate(model: TextModel, texts: Sequence[str], labels: Sequence[str]) -> dict[str, Any]:
    """A label that the model never learned counts as a class that it always misses."""
    decisions, unknown = model._decide(texts, explain=False), sorted({*labels} - {*model.classes_})
    names = [*model.classes_, *unknown]
    index = {name: at for at, name in enumerate(names)}
    truth, predicted = (np.array([index[n] for n in own]) for own in (labels, decisions.labels))
    confidence, right = np.array(decisions.probabilities), truth == predicted
    f1, threshold = metric_interval(truth, predicted, "macro_f1"), model.info.get("threshold")
    return {
        "format": "evaluation",
        "version": 1,
        "method": model.method,
        "rows": len(truth),
        **_share("accuracy", right.sum(), len(right)),
        "macro_f1": f1.value,
        "macro_f1_interval": [f1.low, f1.high],
        "majority_accuracy": float(np.bincount(truth).max() / len(truth)),
        "classes": _by_class(truth, predicted, names),
        "unknown_labels": unknown,
        "rarely_found": rarely_found(truth, predicted, names[: len(model.classes_)]),
        "confusions": _confusions(truth, predicted, confidence, names, texts),
        "calibration": _calibration(confidence, right),
        "threshold": threshold,
        "coverage": [
            answered(own, confidence, right)
            for own in sorted({*_THRESHOLDS, threshold or 0})
            if own in (0, threshold) or confidence.min() < own <= confidence.max()
        ],
    }


def _share(name: str, count: float, total: int) -> dict[str, Any]:
    """With its exact 95% interval. None of nothing."""
    interval = [float(bound) for bound in exact_bounds(count, total)] if total else None
    return {name: float(count / total) if total else None, f"{name}_interval": interval}


def answered(threshold: float, confidence: np.ndarray, right: np.ndarray) -> dict[str, Any]:
    """What is left if rows below `threshold` go to a person."""
    sure = right[confidence >= threshold]
    own = {"threshold": threshold, "rows": len(sure), "coverage": len(sure) / len(right)}
    return own | _share("accuracy", sure.sum(), len(sure))


def rarely_found(truth: np.ndarray, predicted: np.ndarray, names: Sequence[str]) -> dict[str, Any]:
    """How many rows of each such class were found, and of how many."""
    rows, hits = (
        np.bincount(own, minlength=len(names)) for own in (truth, truth[truth == predicted])
    )
    return {
        name: [int(found), int(total)]
        for name, found, total in zip(names, hits, rows, strict=False)
        if total >= _ROWS_TO_TELL and found <= _RARELY * total
    }


def _by_class(truth: np.ndarray, predicted: np.ndarray, names: Sequence[str]) -> dict[str, Any]:
    """Of the classes that occur among the labels or the answers."""
    counted = (truth, predicted, truth[truth == predicted])
    counts = zip(
        names, *(np.bincount(own, minlength=len(names)).tolist() for own in counted), strict=True
    )
    return {
        name: {"rows": rows, "predicted": given, "right": hits, "f1": 2 * hits / (rows + given)}
        | _share("precision", hits, given)
        | _share("recall", hits, rows)
        for name, rows, given, hits in counts
        if rows + given
    }


def _confusions(
    truth: np.ndarray,
    predicted: np.ndarray,
    confidence: np.ndarray,
    names: Sequence[str],
    texts: Sequence[str],
) -> list[dict[str, Any]]:
    """The commonest, each with the texts on which the model was surest."""
    wrong = np.flatnonzero(truth != predicted)
    wrong = wrong[np.argsort(-confidence[wrong], kind="stable")]
    pairs = truth[wrong] * len(names) + predicted[wrong]
    kinds, counts = np.unique(pairs, return_counts=True)
    return [
        {
            "label": names[kinds[at] // len(names)],
            "predicted": names[kinds[at] % len(names)],
            "rows": int(counts[at]),
            "examples": [_excerpt(texts[row]) for row in wrong[pairs == kinds[at]][:_EXAMPLES]],
        }
        for at in np.argsort(-counts, kind="stable")[:_CONFUSIONS]
    ]


def _excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _EXAMPLE_LETTERS else f"{line[:_EXAMPLE_LETTERS]}..."


def _calibration(confidence: np.ndarray, right: np.ndarray) -> dict[str, Any]:
    """`error` is the mean distance between a bin's confidence and its accuracy, over the rows."""
    places = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    bins = [
        {"rows": int(own.sum()), "confidence": float(confidence[own].mean())}
        | _share("accuracy", right[own].sum(), int(own.sum()))
        for own in (places == place for place in np.unique(places))
    ]
    error = np.abs(np.bincount(places, confidence - right)).sum() / len(right)
    return {"confidence": float(confidence.mean()), "error": float(error), "bins": bins}


def rarely_found_note(classes: dict[str, list[int]]) -> str:
    listed = [f"{name[:60]!r} ({hits} of {rows:,})" for name, (hits, rows) in classes.items()]
    more = f" and {len(listed) - _NAMED} more" * (len(listed) > _NAMED)
    return f"It almost never finds {', '.join(listed[:_NAMED])}{more}. More examples may help."
