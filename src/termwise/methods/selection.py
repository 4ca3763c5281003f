"""Choosing a method's setting on validation rows, and fitting it. No method scores itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from termwise.algorithms.elsa.checks import Diverged, NotConverged
from termwise.methods.contract import Context, Fit, Method, Setting
from termwise.models.linear import LinearScorer
from termwise.models.model import Model, predictions
from termwise.models.scorer import Scorer
from termwise.statistics.metrics import metrics, soft_targets
from termwise.text.corpus import Corpus, Texts

FAILURES = (Diverged, NotConverged)
_SCALES = np.geomspace(1 / 8, 8, 25)


@dataclass(frozen=True)
class Trial:
    """How one setting did on the validation rows."""

    setting: Setting
    scores: dict[str, float] | None = None  # None if its fit failed
    loss: float = 0.0  # settles ties
    scale: float | None = None  # of a linear model's margins, at which its probabilities fit best


def prepared(method: Method, train: Corpus, context: Context, settings: Sequence[Setting]) -> Fit:
    """`method.prepare`, which thus never meets a class without a training text."""
    context = replace(context, settings=settings)
    present, labels = np.unique(train.labels, return_inverse=True)
    if len(present) == len(train.classes):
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


def try_settings(
    method: Method, train: Corpus, valid: Corpus, context: Context, calibrate: bool
) -> Iterator[Trial]:
    """With `calibrate`, a model's probabilities are judged too."""
    fit, texts = prepared(method, train, context, method.grid), valid.unlabelled()
    for setting in method.grid:
        try:
            model = fit(setting)
        except FAILURES:
            yield Trial(setting)
            continue
        scores = metrics(predictions(model, texts, len(train.classes)), valid.labels)
        yield Trial(
            setting, scores, *(_calibration(model, texts, valid.labels) if calibrate else ())
        )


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
    return model.scaled(trial.scale) if trial.scale and isinstance(model, LinearScorer) else model


def _calibration(model: Model, texts: Texts, labels: np.ndarray) -> tuple[float, float | None]:
    if isinstance(model, LinearScorer):
        from scipy.special import log_softmax

        margins = model.margins(model.bag.weigh(texts))
        targets = soft_targets(labels, margins.shape[1])
        losses = [-np.vdot(targets, log_softmax(s * margins, axis=1)) for s in _SCALES]
        return float(min(losses)), round(float(_SCALES[np.argmin(losses)]), 3)
    if isinstance(model, Scorer):
        shares = model.predict_proba(texts)
        return float(np.sum(shares**2) - 2 * shares[np.arange(len(labels)), labels].sum()), None
    return 0.0, None
