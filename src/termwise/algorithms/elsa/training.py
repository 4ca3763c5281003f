"""Run epochs, score each one, and stop by the thesis's rule."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np

from termwise.algorithms.elsa.checks import Diverged, NotConverged
from termwise.algorithms.logistic import class_targets, predict_classes, sigmoid
from termwise.core.arrays import Matrix
from termwise.core.checks import check_count
from termwise.core.errors import InputError
from termwise.statistics.metrics import accuracies

# The thesis's stop rule applies from this epoch on, and compares two windows of so many epochs.
MIN_EPOCHS = 32
WINDOW = 10

# By name, such as "train" or "valid": a weighted documents × terms matrix and its class indices.
Parts = Mapping[str, tuple[Matrix, np.ndarray]]


class Trainable(Protocol):
    """What `train` needs of a learner. Its margins are `M @ coef + intercept`."""

    word_weights: np.ndarray  # one per term
    intercept: np.ndarray  # one per output
    seconds: dict[str, float]  # the CPU time spent so far, by stage

    @property
    def coef(self) -> np.ndarray:
        """Return the terms × outputs coefficients, word weights included."""

    @property
    def gradient_norm(self) -> float:
        """Return the L2 norm of the error's gradient by the word weights."""

    def step(self, learning_rate: float, steps: int = 1) -> None:
        """Run one epoch, with `steps` gradient steps on the word weights."""


def train(
    learner: Trainable,
    parts: Parts,
    *,
    learning_rate: float,
    steps: int = 1,
    max_epochs: int,
    stop_rule: bool = True,
) -> list[dict[str, float]]:
    """Train in place, and return a row of scores per epoch; row 0 is the learner as it came.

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
        weights_before = learner.word_weights.copy()
        try:
            learner.step(learning_rate, steps)
        except (NotConverged, np.linalg.LinAlgError) as error:
            # Epoch 0 was solvable, so the weights are to blame.
            raise Diverged from error
        history.append(_describe(learner, parts, epoch, weights_before))
        if stop_rule and should_stop([row["valid_accuracy"] for row in history]):
            break
    return history


def should_stop(accuracy_by_epoch: Sequence[float]) -> bool:
    """Return whether the last `WINDOW` epochs are no more accurate than the `WINDOW` before.

    The validation accuracies start at epoch 0. Before epoch `MIN_EPOCHS` the answer is no.
    """
    if len(accuracy_by_epoch) <= MIN_EPOCHS:
        return False
    gain = sum(accuracy_by_epoch[-WINDOW:]) - sum(accuracy_by_epoch[-2 * WINDOW : -WINDOW])
    return gain <= 1e-12  # a tie stops, whichever way its sums were rounded


def _describe(
    learner: Trainable, parts: Parts, epoch: int, weights_before: np.ndarray
) -> dict[str, float]:
    """Return one epoch's row of the history: the scores on each part, and the progress."""
    row: dict[str, float] = {"epoch": epoch}
    coef = learner.coef
    for name, (M, y) in parts.items():
        margins = M @ coef + learner.intercept
        errors = sigmoid(margins) - class_targets(y, margins.shape[1])
        row |= accuracies(name, predict_classes(margins), y)
        row[f"{name}_loss"] = float(0.5 * np.sum(errors**2) / len(y))
    row["gradient_norm"] = learner.gradient_norm
    row["weight_change"] = float(np.linalg.norm(learner.word_weights - weights_before))
    row["seconds"] = sum(learner.seconds.values())
    return row
