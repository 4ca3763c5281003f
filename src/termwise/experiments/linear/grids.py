"""What a `linear` experiment's keys set in a method: its grid, and some of its attributes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from termwise.experiments.config.experiments import Linear
from termwise.methods.contract import Method, Setting, grid_of
from termwise.methods.weighted import WeightedLinear

Rule = Literal["bow", "lsa", "elsa", "linear"]

# Comparisons of weighting schemes need the very minimum of the loss, which `fit` does not.
_BOW_TOLERANCE = 1e-11


@dataclass(frozen=True)
class Share:
    """The part of a method's work that one job does. Without a `grid`, the method's own is run."""

    grid: Sequence[Setting] | None
    attributes: dict[str, object]


def rule_of(method: Method) -> Rule:
    """Return the rule that runs the method. All but `linear` start from weighted words."""
    parameters = method.linear_parameters
    if not (parameters and isinstance(method, WeightedLinear)):
        return "linear"
    if "learning_rate" in parameters:
        return "elsa"
    return "lsa" if "dim" in parameters else "bow"


def shares_of(method: Method, experiment: Linear) -> list[Share]:
    """Return what each of the method's jobs runs. Costly methods have a job for each dimension."""
    if not method.linear_parameters:
        return [Share(None, {})]
    rule = rule_of(method)
    if rule == "bow":
        return [Share(grid_of(C=experiment.C), {"tolerance": _BOW_TOLERANCE})]
    if rule == "lsa":
        grid = grid_of(dim=experiment.dims, C=experiment.C)
        return [Share(grid, {"solver": experiment.solver, "path": experiment.C})]
    if rule == "elsa":
        return [
            Share(_elsa_grid(method, experiment, dim), {"solver": experiment.solver})
            for dim in experiment.dims
        ]
    attributes: dict[str, object] = {"standardizes": experiment.protocol == "fair"}
    classifiers = _classifier_grid(experiment)
    if "vector_epochs" not in method.linear_parameters:
        return [Share(classifiers, attributes)]
    shares = []
    for dim in experiment.dims:
        trainings = grid_of(dim=[dim], vector_epochs=experiment.vector_epochs)
        combined = [{**training, **setting} for training in trainings for setting in classifiers]
        shares.append(Share(combined, attributes))
    return shares


def _elsa_grid(method: Method, experiment: Linear, dim: int) -> Sequence[Setting]:
    """Return every combination of the experiment's values for the method's parameters, at `dim`."""
    values: dict[str, list[float] | list[int]] = {
        "dim": [dim],
        "C": experiment.C,
        "learning_rate": experiment.learning_rates,
        "steps": experiment.steps,
        "classifier_rate": experiment.classifier_rates,
    }
    return grid_of(**{name: values[name] for name in method.linear_parameters})


def _classifier_grid(experiment: Linear) -> Sequence[Setting]:
    """Return the settings of all classifiers that the experiment puts on top of word vectors."""
    grids = {
        "lr": grid_of(classifier=["lr"], C=experiment.C),
        "svc": grid_of(classifier=["svc"], gamma=experiment.gammas, C=experiment.C),
    }
    return [setting for name in experiment.classifiers for setting in grids[name]]
