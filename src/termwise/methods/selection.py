"""Choosing a method's setting on validation rows, and fitting it. No method scores itself."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from termwise.algorithms.elsa.checks import Diverged, NotConverged
from termwise.algorithms.wordsum.table import per_class, sigmoid
from termwise.methods.contract import Context, Fit, Method, Setting, Skip
from termwise.methods.dense import Margins
from termwise.models.linear import LinearScorer
from termwise.models.model import Model, answers, known_texts, predictions
from termwise.models.scorer import Scorer
from termwise.statistics.label_sets import best_cuts
from termwise.statistics.metrics import metrics, soft_targets
from termwise.text.corpus import Corpus, Texts

FAILURES = (Diverged, NotConverged)
_SCALES = np.geomspace(1 / 8, 8, 25)
# Margins may be log odds, or several times smaller.
_SHIFTS = (0, 0.03, 0.06, 0.12, 0.2, 0.35, 0.5, 0.75, 1)

# Rows to fit, and rows to score.
Parts = Sequence[tuple[Corpus, Corpus]]


@dataclass(frozen=True)
class Trial:
    """How one setting did on the validation rows."""

    setting: Setting
    scores: dict[str, float] | None = None  # None if its fit failed
    loss: float = 0.0  # settles ties
    scale: float | None = None  # of a linear model's margins, at which its probabilities fit best
    thresholds: Any = 0.5  # of each of several labels, for a model that has none of its own
    shift: float = 0.0  # for macro F1: a class's margin loses this times the log of its size


def prepared(method: Method, train: Corpus, context: Context, settings: Sequence[Setting]) -> Fit:
    """`method.prepare`, which thus never meets one of exclusive classes without a training text."""
    context = replace(context, settings=settings)
    if train.label_sets is not None and not method.several_labels:
        raise Skip("it gives a text one label only")
    present, labels = np.unique(train.labels, return_inverse=True)
    if len(present) == len(train.classes) or train.label_sets is not None:
        return method.prepare(train, context)
    classes = [train.classes[label] for label in present]
    fit = method.prepare(replace(train, classes=classes, labels=labels), context)
    return lambda setting: _Renumbered(fit(setting), present)


@dataclass(frozen=True, eq=False)
class _Renumbered:
    model: Model
    present: np.ndarray

    def predict(self, texts: Texts) -> np.ndarray:
        return self.present[predictions(self.model, texts, len(self.present))]


@dataclass(frozen=True, eq=False)
class _EachAgainstRest:
    model: Any
    thresholds: np.ndarray

    def predict_proba(self, texts: Texts) -> np.ndarray:
        return sigmoid(self.model.margins(texts))

    def predict(self, texts: Texts) -> np.ndarray:
        return (self.predict_proba(texts) >= self.thresholds) & self.knows(texts)[:, None]

    def knows(self, texts: Texts) -> np.ndarray:
        return known_texts(self.model, texts)


def _shifted(model: Any, train: Corpus, shift: float) -> Model:
    if not shift:
        return model
    losses = shift * np.log(np.bincount(train.labels))
    if isinstance(model, LinearScorer):
        return replace(model, intercept=(model.intercept - losses).astype(np.float32))
    return Margins(lambda texts: per_class(model.margins(texts)) - losses)


def _best_shift(models: list[tuple[Any, Texts]], parts: Parts, truth: np.ndarray) -> float:
    margins = np.vstack([per_class(model.margins(texts)) for model, texts in models])
    sizes = np.log(np.bincount(parts[0][0].labels))
    return max(
        _SHIFTS, key=lambda s: metrics((margins - s * sizes).argmax(axis=1), truth)["macro_f1"]
    )


def _lacks_thresholds(model: Model, corpus: Corpus) -> bool:
    return corpus.label_sets is not None and getattr(model, "thresholds", None) is None


def try_settings(
    method: Method, parts: Parts, context: Context, calibrate: bool
) -> Iterator[Trial]:
    """With `calibrate`, a model's probabilities are judged too."""
    fits = [prepared(method, train, context, method.grid) for train, _ in parts]
    texts, like = [valid.unlabelled() for _, valid in parts], parts[0][1]
    truth = np.concatenate([valid.truth for _, valid in parts])
    for setting in method.grid:
        try:
            models: list[Any] = [(fit(setting), own) for fit, own in zip(fits, texts, strict=True)]
        except FAILURES:
            yield Trial(setting)
            continue
        if _lacks_thresholds(models[0][0], like):
            shares = sigmoid(np.vstack([model.margins(own) for model, own in models]))
            cuts = best_cuts(shares, truth)[0]
            yield Trial(setting, metrics(shares >= cuts, truth), thresholds=cuts)
            continue
        is_plain = truth.ndim == 1
        shifts = is_plain and context.metric == "macro_f1" and not method.heeds_metric
        shifts = shifts and all(hasattr(model, "margins") for model, _ in models)
        shift = _best_shift(models, parts, truth) if shifts else 0
        found = [answers(_shifted(model, parts[0][0], shift), own, like) for model, own in models]
        judged = _calibration(models, truth) if calibrate and is_plain else (0.0, None)
        yield Trial(setting, metrics(np.concatenate(found), truth), *judged, shift=shift)


def with_thresholds(
    method: Method, parts: Callable[[], Parts], context: Context, trial: Trial
) -> Trial:
    """One validation part has too few texts of a rare label, so the chosen setting gets more."""
    if np.isscalar(trial.thresholds):
        return trial
    (again,) = try_settings(method.but(grid=[trial.setting]), parts(), context, False)
    return replace(trial, thresholds=again.thresholds)


def best_trial(trials: Sequence[Trial], metric: str) -> Trial:
    """The first of those that do best."""
    ranked = [((t.scores[metric], -t.loss), -at) for at, t in enumerate(trials) if t.scores]
    if not ranked:
        raise NotConverged("no setting could be fitted: each diverged or found no minimum")
    return trials[-max(ranked)[1]]


def default_trial(method: Method) -> Trial:
    return Trial(method.default or method.grid[0])


def fit_chosen(method: Method, train: Corpus, context: Context, trial: Trial) -> Model:
    model = prepared(method, train, context, [trial.setting])(trial.setting)
    if _lacks_thresholds(model, train):
        return _EachAgainstRest(model, np.broadcast_to(trial.thresholds, len(train.classes)))
    model = _shifted(model, train, trial.shift * hasattr(model, "margins"))
    return model.scaled(trial.scale) if trial.scale and isinstance(model, LinearScorer) else model


def _calibration(models: list[tuple[Any, Texts]], labels: np.ndarray) -> tuple[float, float | None]:
    if all(isinstance(model, LinearScorer) for model, _ in models):
        from scipy.special import log_softmax

        margins = np.vstack([model.margins(texts) for model, texts in models])
        targets = soft_targets(labels, margins.shape[1])
        losses = [-np.vdot(targets, log_softmax(s * margins, axis=1)) for s in _SCALES]
        return float(min(losses)), round(float(_SCALES[np.argmin(losses)]), 3)
    if all(isinstance(model, Scorer) for model, _ in models):
        shares = np.vstack([model.predict_proba(texts) for model, texts in models])
        return float(np.sum(shares**2) - 2 * shares[np.arange(len(labels)), labels].sum()), None
    return 0.0, None
