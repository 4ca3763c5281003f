"""The scores, mistakes and calibration of a model's answers, under the keys of an evaluation."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, product
from typing import Self

import numpy as np

from termwise.datasets.labels import class_names
from termwise.methods.changes import LabelLists
from termwise.models.text_model import TextModel
from termwise.statistics.bootstrap import metric_interval
from termwise.statistics.by_class import class_counts
from termwise.statistics.proportions import exact_bounds

_MOST_CONFUSIONS = 10
_EXAMPLES_PER_CONFUSION = 3
_EXCERPT_CHARACTERS = 300
_CALIBRATION_BINS = 10
# A class is rarely found if it has at least so many rows, of which at most this share is found.
_ROWS_TO_TELL = 5
_RARELY = 0.1
_THRESHOLDS = (0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


@dataclass(frozen=True)
class Answers:
    """This holds a model's labels for each text, the likeliest first, and their probabilities."""

    labels: list[list[str]]
    probabilities: list[list[float]]
    known: list[bool]  # whether the model knows a word of the text

    @classmethod
    def of(cls, model: TextModel, texts: Sequence[str]) -> Self:
        """Return the answers. A model of one label a text gives it, whatever its threshold."""
        if model.thresholds_ is not None:
            decisions = model._decide(texts, explain=False)
            return cls(decisions.labels, decisions.probabilities, decisions.known)
        decisions = model._decide(texts, explain=False, threshold=0)
        labels = [[label] for label in decisions.labels]
        probabilities = [[probability] for probability in decisions.probabilities]
        return cls(labels, probabilities, decisions.known)

    def as_classes(self, class_of: Mapping[str, str]) -> Self:
        """Return the answers under their classes' names. Of two spellings, the likelier stays."""
        merged = replace(self, labels=[], probabilities=[])
        for labels, probabilities in zip(self.labels, self.probabilities, strict=True):
            likeliest: dict[str, float] = {}
            for label, probability in zip(labels, probabilities, strict=True):
                likeliest.setdefault(class_of[label], probability)
            merged.labels.append(list(likeliest))
            merged.probabilities.append(list(likeliest.values()))
        return merged


def scores_of(model: TextModel, texts: Sequence[str], labels: LabelLists) -> dict[str, object]:
    """Return the model's scores on these texts.

    A label that the model never learned counts as a class that it always misses. If it has learned
    two spellings of a class, either is right.
    """
    several = model.thresholds_ is not None
    class_of = class_names(chain.from_iterable(labels), model.classes_)
    labels = [sorted({class_of[label] for label in row}) for row in labels]
    answers = Answers.of(model, texts).as_classes(class_of)
    learned = list(dict.fromkeys(class_of[name] for name in model.classes_))
    unknown = sorted({*class_of.values()} - {*learned})
    names = [*learned, *unknown]
    truth = _numbered(labels, names, several)
    predicted = _numbered(answers.labels, names, several)
    scores = {
        **_f1("macro_f1", truth, predicted),
        "classes": _by_class(truth, predicted, names),
        "unknown_labels": unknown,
        "rarely_found": rarely_found(truth, predicted, learned, len(names)),
        "confusions": _confusions(labels, answers, texts),
    }
    if several:
        return scores | _scores_of_several_labels(truth, predicted, answers, labels)
    return scores | _scores_of_one_label(truth, predicted, answers, model.info.get("threshold"))


def no_scores(model: TextModel) -> dict[str, object]:
    """Return the keys that `scores_of` gives, with nothing in them."""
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


def answered(threshold: float, confidence: np.ndarray, is_right: np.ndarray) -> dict[str, object]:
    """Return how many rows reach the threshold, their share of all rows, and their accuracy."""
    right_of_answered = is_right[confidence >= threshold]
    rows = len(right_of_answered)
    return {
        "threshold": threshold,
        "rows": rows,
        "coverage": rows / len(is_right),
        **_share("accuracy", right_of_answered.sum(), rows),
    }


def rarely_found(
    truth: np.ndarray, predicted: np.ndarray, names: Sequence[str], classes: int = 0
) -> dict[str, list[int]]:
    """Return, for each named class that is almost never found, its found rows and all its rows.

    `classes` is the number of classes, if there are more than the `names`.
    """
    class_rows, _, class_hits = class_counts(truth, predicted, classes or len(names))
    return {
        name: [hits, rows]
        for name, hits, rows in zip(names, class_hits, class_rows, strict=False)
        if rows >= _ROWS_TO_TELL and hits <= _RARELY * rows
    }


def excerpt(text: str) -> str:
    """Return the start of a text, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= _EXCERPT_CHARACTERS else f"{line[:_EXCERPT_CHARACTERS]}..."


def _numbered(labels: LabelLists, names: Sequence[str], several: bool) -> np.ndarray:
    """Return each text's index into `names` or, for several labels, a texts × names mask."""
    index_of = {name: index for index, name in enumerate(names)}
    if not several:
        return np.array([index_of[name] for (name,) in labels])
    has_label = np.zeros((len(labels), len(names)), bool)
    for row, row_labels in enumerate(labels):
        has_label[row, [index_of[name] for name in row_labels]] = True
    return has_label


def _scores_of_one_label(
    truth: np.ndarray, predicted: np.ndarray, answers: Answers, model_threshold: float | None
) -> dict[str, object]:
    """Return the accuracy, the calibration, and what is answered from each useful threshold on."""
    probabilities = np.array(answers.probabilities)[:, 0]
    is_right = truth == predicted
    confidence = probabilities * answers.known
    coverage = [
        answered(threshold, confidence, is_right)
        for threshold in sorted({*_THRESHOLDS, model_threshold or 0})
        if threshold in (0, model_threshold) or probabilities.min() < threshold <= confidence.max()
    ]
    return {
        **_share("accuracy", is_right.sum(), len(is_right)),
        "majority_accuracy": float(np.bincount(truth).max() / len(truth)),
        "calibration": _calibration(probabilities, is_right),
        "threshold": model_threshold,
        "coverage": coverage,
    }


def _scores_of_several_labels(
    truth: np.ndarray, predicted: np.ndarray, answers: Answers, labels: LabelLists
) -> dict[str, object]:
    """Return the share of exact matches, micro F1, and the calibration of the labels given."""
    is_right = [
        label in true_labels
        for true_labels, predicted_labels in zip(labels, answers.labels, strict=True)
        for label in predicted_labels
    ]
    probabilities = np.fromiter(chain.from_iterable(answers.probabilities), float)
    return {
        **_share("exact_match", (truth == predicted).all(axis=1).sum(), len(truth)),
        **_f1("micro_f1", truth, predicted),
        "calibration": _calibration(probabilities, np.array(is_right, bool)) if is_right else None,
        "threshold": None,
        "coverage": [],
    }


def _f1(name: str, truth: np.ndarray, predicted: np.ndarray) -> dict[str, object]:
    """Return the F1 score of this name, and its bootstrap interval if the resamples differ."""
    estimate = metric_interval(truth, predicted, name).if_spread()
    interval = None if np.isnan(estimate.low) else [estimate.low, estimate.high]
    return {name: estimate.value, f"{name}_interval": interval}


def _share(name: str, count: float, total: int) -> dict[str, object]:
    """Return count / total under this name, with its exact 95% interval; None of no rows."""
    if not total:
        return {name: None, f"{name}_interval": None}
    interval = [float(bound) for bound in exact_bounds(count, total)]
    return {name: float(count / total), f"{name}_interval": interval}


def _by_class(truth: np.ndarray, predicted: np.ndarray, names: Sequence[str]) -> dict[str, object]:
    """Return the counts and scores of each class that occurs among the labels or the answers."""
    counts = class_counts(truth, predicted, len(names))
    return {
        name: {
            "rows": rows,
            "predicted": predictions,
            "right": hits,
            "f1": 2 * hits / (rows + predictions),
            **_share("precision", hits, predictions),
            **_share("recall", hits, rows),
        }
        for name, rows, predictions, hits in zip(names, *counts, strict=True)
        if rows + predictions
    }


def _confusions(
    labels: LabelLists, answers: Answers, texts: Sequence[str]
) -> list[dict[str, object]]:
    """Return the commonest pairs of a missed and a wrong label, with the surest cases' texts."""
    cases_of = defaultdict(list)
    for row, true_labels in enumerate(labels):
        predicted_labels = answers.labels[row]
        with_probabilities = zip(predicted_labels, answers.probabilities[row], strict=True)
        for missed, (wrong, probability) in product(true_labels, with_probabilities):
            if missed not in predicted_labels and wrong not in true_labels:
                cases_of[missed, wrong].append((-probability, row))
    commonest = sorted(cases_of, key=lambda pair: (-len(cases_of[pair]), pair))
    confusions: list[dict[str, object]] = []
    for missed, wrong in commonest[:_MOST_CONFUSIONS]:
        cases = sorted(cases_of[missed, wrong])
        examples = [excerpt(texts[row]) for _, row in cases[:_EXAMPLES_PER_CONFUSION]]
        confusions.append(
            {"label": missed, "predicted": wrong, "rows": len(cases), "examples": examples}
        )
    return confusions


def _calibration(confidence: np.ndarray, is_right: np.ndarray) -> dict[str, object]:
    """Return the mean confidence, the accuracy in each bin of confidence, and their `error`.

    That is the distance between a bin's confidence and its accuracy, averaged over the rows.
    """
    bin_of = np.minimum((confidence * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    bins = []
    for number in np.unique(bin_of):
        in_bin = bin_of == number
        rows = int(in_bin.sum())
        accuracy = _share("accuracy", is_right[in_bin].sum(), rows)
        bins.append({"rows": rows, "confidence": float(confidence[in_bin].mean()), **accuracy})
    error = np.abs(np.bincount(bin_of, confidence - is_right)).sum() / len(is_right)
    return {"confidence": float(confidence.mean()), "error": float(error), "bins": bins}
