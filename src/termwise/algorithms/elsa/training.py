"""Run epochs, score each one, and stop by the thesis's rule."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from termwise.algorithms.elsa.checks import Diverged, NotConverged
from termwise.algorithms.logistic import class_targets, predict_classes, sigmoid
from termwise.core.checks import check_count
from termwise.core.errors import InputError
from termwise.statistics.metrics import accuracies

MIN_EPOCHS = 32
WINDOW = 10


class Trainable(Protocol):
    word_weights: np.ndarray
    intercept: np.ndarray
    seconds: dict[str, float]

    @property
    def coef(self) -> np.ndarray: ...

    @property
    def gradient_norm(self) -> float: ...

    def step(self, learning_rate: float, steps: int = 1) -> None: ...


def train(
    learner: Trainable,
    parts: Mapping[str, tuple[Any, np.ndarray]],
    *,
    learning_rate: float,
    steps: int = 1,
    max_epochs: int,
    stop_rule: bool = True,
) -> list[dict[str, float]]:
    """Train in place. Returns one row per epoch; row 0 is the learner as it was given.

    `parts` maps a name to a weighted matrix and its class indices. A row holds `epoch`,
    `gradient_norm`, `weight_change` (the L2 norm of the epoch's change in w'), `seconds` (the
    learner's CPU time so far) and, for each part, `<part>_accuracy`, `<part>_balanced_accuracy`
    and `<part>_loss` (the squared error E per document). Only "valid" affects the stop rule.
    """
    check_count("max_epochs", max_epochs, 0)
    if stop_rule and max_epochs and "valid" not in parts:
        raise InputError("the stop rule needs a part named 'valid'")
    for name, (M, y) in parts.items():
        if not len(y) or M.shape != (len(y), len(learner.word_weights)):
            raise InputError(
                f"part {name!r} needs at least one row, one label per row and "
                f"{len(learner.word_weights)} terms, but has shape {M.shape} and {len(y)} labels"
            )

    history = [_describe(learner, parts, 0, learner.word_weights)]
    for epoch in range(1, max_epochs + 1):
        before = learner.word_weights.copy()
        try:
            learner.step(learning_rate, steps)
        except (NotConverged, np.linalg.LinAlgError) as error:
            # Epoch 0 was solvable, so the weights are to blame.
            raise Diverged from error
        history.append(_describe(learner, parts, epoch, before))
        if stop_rule and should_stop([row["valid_accuracy"] for row in history]):
            break
    return history


def should_stop(valid: Sequence[float]) -> bool:
    """Given validation accuracy from epoch 0 on: are the last ten no better than the ten before?"""
    if len(valid) <= MIN_EPOCHS:
        return False
    gain = sum(valid[-WINDOW:]) - sum(valid[-2 * WINDOW : -WINDOW])
    return gain <= 1e-12  # a tie stops, whichever way its sums were rounded


def _describe(
    learner: Trainable, parts: Mapping[str, tuple[Any, np.ndarray]], epoch: int, before: np.ndarray
) -> dict[str, float]:
    row: dict[str, float] = {"epoch": epoch}
    coef = learner.coef
    for name, (M, y) in parts.items():
        margins = M @ coef + learner.intercept
        errors = sigmoid(margins) - class_targets(y, margins.shape[1])
        row |= accuracies(name, predict_classes(margins), y)
        row[f"{name}_loss"] = float(0.5 * np.sum(errors**2) / len(y))
    row["gradient_norm"] = learner.gradient_norm
    row["weight_change"] = float(np.linalg.norm(learner.word_weights - before))
    row["seconds"] = sum(learner.seconds.values())
    return row
