"""eLSA and its variants on every split, scored under both protocols."""

import copy
from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from termwise.algorithms.elsa.learner import Learner
from termwise.algorithms.elsa.stochastic import StochasticLearner
from termwise.algorithms.elsa.training import WINDOW, Trainable, train
from termwise.experiments.linear.lsa import fit_lsa
from termwise.experiments.linear.probes import Fit, add_probes
from termwise.experiments.linear.scoring import add_scores, recording_failure
from termwise.experiments.linear.weighted import WeightedSplit
from termwise.experiments.results import Results

Settings = Mapping[str, Any]


def run_elsa(weighted: list[WeightedSplit], settings: Settings) -> Results:
    results = Results()
    fits = defaultdict(list)
    for split in weighted:
        parts = split.parts()
        lsa = fit_lsa(split, settings["dim"], settings, settings["method"] == "lsa_scaled")
        for setting in _grid(settings):
            columns = {**setting, "seed": split.seed}
            with recording_failure(results, columns):
                learner = _learner(lsa, setting, split.seed)
                history = train(
                    learner,
                    parts,
                    learning_rate=setting["learning_rate"],
                    steps=setting["steps"],
                    max_epochs=settings["max_epochs"],
                    stop_rule=settings["stop_rule"],
                )
                _add_both_protocols(results, columns, history)
                _add_costs(results, columns, history, learner.seconds)
                if "curves" in settings["record"]:
                    results.tables["curves"] += [columns | epoch for epoch in history]
                fit = Fit(split, learner.word_weights, learner.coef, learner.intercept)
                fits[tuple(setting.items())].append(fit)
    for key, finished in fits.items():
        add_probes(results, dict(key), finished, settings)
    return results


def _grid(settings: Settings) -> list[dict[str, Any]]:
    axes = {
        "C": settings["C"],
        "learning_rate": settings["learning_rates"],
        "steps": settings["steps"],
    }
    if "classifier_rates" in settings:
        axes["classifier_rate"] = settings["classifier_rates"]
    fixed = {"method": settings["method"], "dim": settings["dim"]}
    return [fixed | dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _learner(lsa: Learner, setting: Settings, seed: int) -> Trainable:
    """The setting's learner at epoch 0."""
    learner = copy.deepcopy(lsa)  # all settings share the first SVD
    if setting["C"] != learner.C:
        learner.refit_classifier(setting["C"])
    if setting["method"] == "elsa_stochastic":
        return StochasticLearner(learner, seed=seed, classifier_rate=setting["classifier_rate"])
    return learner


def _add_both_protocols(
    results: Results, columns: dict[str, Any], history: list[dict[str, float]]
) -> None:
    """The thesis reports a mean over the last epochs, which no single model achieves."""
    means = {key: float(np.mean([row[key] for row in history[-WINDOW:]])) for key in history[0]}
    add_scores(results, columns | {"protocol": "original"}, means)
    add_scores(results, columns | {"protocol": "fair"}, history[-1])


def _add_costs(
    results: Results,
    columns: dict[str, Any],
    history: list[dict[str, float]],
    seconds: dict[str, float],
) -> None:
    stages = {f"{stage}_seconds": value for stage, value in seconds.items()}
    results.add("fits", **columns, epochs=len(history) - 1, seconds=sum(seconds.values()), **stages)
