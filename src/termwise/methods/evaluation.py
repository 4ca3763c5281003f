"""How good a model's answers are on labelled texts. docs/your-data.md describes the result."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, compress, product
from operator import eq
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from termwise.core.errors import InputError
from termwise.datasets.labels import class_names
from termwise.methods.changes import LabelLists, changes
from termwise.models.text_model import Decisions, TextModel, each_text
from termwise.statistics.bootstrap import metric_interval
from termwise.statistics.by_class import class_counts
from termwise.statistics.proportions import exact_bounds
from termwise.text.wordings import Wordings, read_wordings

if TYPE_CHECKING:
    from termwise.methods.text_classifier import TextClassifier

_CONFUSIONS, _EXAMPLES, _EXAMPLE_LETTERS = 10, 3, 300
_BINS = 10
_NAMED = 10
_RARELY, _ROWS_TO_TELL = 0.1, 5
_THRESHOLDS = (0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


def evaluate(
    model: "TextModel | TextClassifier",
    texts: Iterable[str],
    labels: Iterable[Any],
    against: "TextModel | TextClassifier | None" = None,
) -> dict[str, Any]:
    """Return what `termwise evaluate --json` prints: the scores on the texts new to the model.

    A model is a fitted `TextClassifier`, or one from `load_model`. Several labels a text are lists
    of labels, or a matrix of 0 and 1. With `against`, an older model, the key of that name holds
    the differences.
    """
    model, texts = _text_model(model), list(each_text(texts))
    labels = _label_names(labels, model)
    if len(texts) != len(labels) or not texts:
        raise InputError(f"there are {len(texts)} texts and {len(labels)} labels")
    wordings = read_wordings(texts)
    is_seen = _are_seen(model, wordings)
    new_rows, seen_rows = (
        (list(compress(texts, mask)), list(compress(labels, mask))) for mask in (~is_seen, is_seen)
    )
    evaluation = {
        "format": "evaluation",
        "version": 2,
        "method": model.method,
        "rows": len(new_rows[0]),
        **(_no_scores(model) if is_seen.all() else _scores(model, *new_rows)),
        "seen": None if model._training_texts is None else _of_seen(model, *seen_rows),
    }
    if against is not None:
        old = _text_model(against)
        rows = np.flatnonzero(~is_seen & ~_are_seen(old, wordings)).tolist()
        evaluation["against"] = _against(model, old, texts, labels, rows)
    return evaluation


def _text_model(model: object) -> TextModel:
    fitted = getattr(model, "model_", model)
    if not isinstance(fitted, TextModel):
        raise InputError(f"expected a fitted TextClassifier or a loaded model, not {model!r:.60}")
    return fitted


def _label_names(labels: Any, model: TextModel) -> list[Any]:
    """Return each text's label as text or, for a model of several labels, a tuple of them."""
    names = list(map(str, getattr(labels, "columns", model.classes_)))
    labels = labels.toarray() if sparse.issparse(labels) else labels
    rows = np.asarray(labels).tolist() if hasattr(labels, "shape") else list(labels)
    several = model.thresholds_ is not None
    for number, row in enumerate(rows):
        if row is None or (not isinstance(row, str) and str(row) in ("nan", "<NA>")):
            raise InputError(f"label {number} is missing")
        if isinstance(row, list | tuple | set | np.ndarray) != several:
            wanted = "a list of labels" if several else "one label"
            raise InputError(f"the model gives a text {wanted}, but label {number} is {row!r:.60}")
    if not several:
        return list(map(str, rows))
    if all(len(row) == len(names) and set(row) <= {0, 1} for row in rows):
        return [tuple(compress(names, row)) for row in rows]
    return [tuple(map(str, row)) for row in rows]


def _are_seen(model: TextModel, wordings: Wordings) -> np.ndarray:
    """Return for each text whether the model is known to have been fitted on it."""
    if model._training_texts is None:
        return np.zeros(len(wordings.raw), bool)
    return np.isin(wordings.hashes(model._tokenizer.shared), model._training_texts)


def _against(
    model: TextModel, old: TextModel, texts: Sequence[str], labels: Sequence[Any], rows: list[int]
) -> dict[str, Any]:
    """Return how the two models differ on these `rows`, which neither was fitted on."""
    several = model.thresholds_ is not None
    if several != (old.thresholds_ is not None):
        raise InputError("--against: one model gives a text several labels, and the other one")
    about = {"method": old.method, "rows": len(rows)}
    about["knows_its_texts"] = old._training_texts is not None
    if not rows:
        return about
    texts, columns = [texts[row] for row in rows], {"label": [labels[row] for row in rows]}
    for name, answering in ("old", old), ("new", model):
        columns[name] = answering._decide(texts, False, threshold=None if several else 0).labels
    lists: list[LabelLists] = [c if several else list(zip(c)) for c in columns.values()]
    differences = changes(lists[0], lists[1], lists[2], model.classes_.tolist())
    for kind in ("mended", "broken"):
        differences[kind] = [
            {"index": rows[at]}
            | {name: list(cells[at]) if several else cells[at] for name, cells in columns.items()}
            | {"text": _excerpt(texts[at])}
            for at in differences[kind]
        ]
    whole = {"exact_match" if several else "accuracy": differences.pop("accuracy")}
    return about | whole | differences


def _of_seen(model: TextModel, texts: Sequence[str], labels: Sequence[Any]) -> dict[str, Any]:
    if model.thresholds_ is None:
        answers = model._decide(texts, explain=False, threshold=0).labels
        name, right = "accuracy", sum(map(eq, answers, labels))
    else:
        name, right = "exact_match", sum(map(eq, map(set, model.predict(texts)), map(set, labels)))
    return {"rows": len(texts), name: right / len(texts) if texts else None}


def _no_scores(model: TextModel) -> dict[str, Any]:
    """Return the keys that `_scores` gives, with nothing in them."""
    if model.thresholds_ is None:
        shares = _share("accuracy", 0, 0) | {"majority_accuracy": None}
    else:
        shares = _share("exact_match", 0, 0) | _share("micro_f1", 0, 0)
    return shares | {
        **_share("macro_f1", 0, 0),
        "classes": {},
        "unknown_labels": [],
        "rarely_found": {},
        "confusions": [],
        "calibration": None,
        "threshold": model.info.get("threshold"),
        "coverage": [],
    }


def _scores(model: TextModel, texts: Sequence[str], labels: Sequence[Any]) -> dict[str, Any]:
    """A label that the model never learned counts as a class that it always misses."""
    several = model.thresholds_ is not None
    decisions = model._decide(texts, explain=False, threshold=None if several else 0)
    class_of = class_names(chain.from_iterable(labels) if several else labels, model.classes_)
    labels, decisions = _as_classes(class_of, labels, decisions, several)
    learned = list(dict.fromkeys(class_of[name] for name in model.classes_))
    unknown = sorted({*class_of.values()} - {*learned})
    names = [*learned, *unknown]
    truth, predicted = (_numbered(own, names, several) for own in (labels, decisions.labels))
    further_scores = (
        _of_label_sets if several else partial(_of_classes, model.info.get("threshold"))
    )
    return {
        **_f1("macro_f1", truth, predicted),
        "classes": _by_class(truth, predicted, names),
        "unknown_labels": unknown,
        "rarely_found": rarely_found(truth, predicted, learned, len(names)),
        "confusions": _confusions(labels, decisions, texts, several),
        **further_scores(truth, predicted, decisions, labels),
    }


def _as_classes(
    class_of: dict[str, str], labels: Sequence[Any], decisions: Decisions, several: bool
) -> tuple[list[Any], Decisions]:
    """Return the labels and the answers under their classes' names.

    A model may have learned two spellings of a class, and either is then right.
    """
    if not several:
        answers = [class_of[label] for label in decisions.labels]
        return [class_of[label] for label in labels], replace(decisions, labels=answers)
    merged = replace(decisions, labels=[], probabilities=[])
    for answers, probabilities in zip(decisions.labels, decisions.probabilities, strict=True):
        likeliest: dict[str, float] = {}
        for label, probability in zip(answers, probabilities, strict=True):
            likeliest.setdefault(class_of[label], probability)
        merged.labels.append(list(likeliest))
        merged.probabilities.append(list(likeliest.values()))
    return [sorted({class_of[label] for label in row}) for row in labels], merged


def _numbered(labels: Sequence[Any], names: Sequence[str], several: bool) -> np.ndarray:
    index = {name: at for at, name in enumerate(names)}
    if not several:
        return np.array([index[name] for name in labels])
    sets = np.zeros((len(labels), len(names)), bool)
    for row, own in enumerate(labels):
        sets[row, [index[name] for name in own]] = True
    return sets


def _of_classes(
    threshold: float | None, truth: np.ndarray, predicted: np.ndarray, decisions: Decisions, _: Any
) -> dict[str, Any]:
    shares, right = np.array(decisions.probabilities), truth == predicted
    confidence = shares * decisions.known
    return {
        **_share("accuracy", right.sum(), len(right)),
        "majority_accuracy": float(np.bincount(truth).max() / len(truth)),
        "calibration": _calibration(shares, right),
        "threshold": threshold,
        "coverage": [
            answered(own, confidence, right)
            for own in sorted({*_THRESHOLDS, threshold or 0})
            if own in (0, threshold) or shares.min() < own <= confidence.max()
        ],
    }


def _of_label_sets(
    truth: np.ndarray, predicted: np.ndarray, decisions: Decisions, labels: Sequence[Any]
) -> dict[str, Any]:
    """Calibration is that of the labels that are given."""
    right = [one in has for has, own in zip(labels, decisions.labels, strict=True) for one in own]
    confidence = np.fromiter(chain.from_iterable(decisions.probabilities), float)
    return {
        **_share("exact_match", (truth == predicted).all(axis=1).sum(), len(truth)),
        **_f1("micro_f1", truth, predicted),
        "calibration": _calibration(confidence, np.array(right, bool)) if right else None,
        "threshold": None,
        "coverage": [],
    }


def _f1(name: str, truth: np.ndarray, predicted: np.ndarray) -> dict[str, Any]:
    own = metric_interval(truth, predicted, name).if_spread()
    interval = None if np.isnan(own.low) else [own.low, own.high]
    return {name: own.value, f"{name}_interval": interval}


def _share(name: str, count: float, total: int) -> dict[str, Any]:
    """With its exact 95% interval. None of nothing."""
    interval = [float(bound) for bound in exact_bounds(count, total)] if total else None
    return {name: float(count / total) if total else None, f"{name}_interval": interval}


def answered(threshold: float, confidence: np.ndarray, right: np.ndarray) -> dict[str, Any]:
    """What is left if rows below `threshold` go to a person."""
    sure = right[confidence >= threshold]
    own = {"threshold": threshold, "rows": len(sure), "coverage": len(sure) / len(right)}
    return own | _share("accuracy", sure.sum(), len(sure))


def rarely_found(
    truth: np.ndarray, predicted: np.ndarray, names: Sequence[str], classes: int = 0
) -> dict[str, Any]:
    """How many rows of each such class were found, of how many. `classes` counts unnamed ones."""
    rows, _, hits = class_counts(truth, predicted, classes or len(names))
    return {
        name: [found, total]
        for name, found, total in zip(names, hits, rows, strict=False)
        if total >= _ROWS_TO_TELL and found <= _RARELY * total
    }


def _by_class(truth: np.ndarray, predicted: np.ndarray, names: Sequence[str]) -> dict[str, Any]:
    """Of the classes that occur among the labels or the answers."""
    return {
        name: {"rows": rows, "predicted": given, "right": hits, "f1": 2 * hits / (rows + given)}
        | _share("precision", hits, given)
        | _share("recall", hits, rows)
        for name, rows, given, hits in zip(
            names, *class_counts(truth, predicted, len(names)), strict=True
        )
        if rows + given
    }


def _confusions(
    labels: Sequence[Any], decisions: Decisions, texts: Sequence[str], several: bool
) -> list[dict[str, Any]]:
    """The commonest pairs of a missed and a wrong label, each with the surest cases' texts."""
    cases = defaultdict(list)
    for row, own in enumerate(zip(labels, decisions.labels, decisions.probabilities, strict=True)):
        has, given, sure = own if several else ([one] for one in own)
        for missed, (wrong, probability) in product(has, zip(given, sure, strict=True)):
            if missed not in given and wrong not in has:
                cases[missed, wrong].append((-probability, row))
    return [
        {
            "label": label,
            "predicted": predicted,
            "rows": len(own),
            "examples": [_excerpt(texts[row]) for _, row in sorted(own)[:_EXAMPLES]],
        }
        for (label, predicted), own in sorted(cases.items(), key=lambda c: (-len(c[1]), c[0]))[
            :_CONFUSIONS
        ]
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
