"""eLSA and its variants on every split, scored under both protocols."""

import copy
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np

from termwise.elsa.checks import Diverged
from termwise.elsa.stochastic import StochasticLearner
from termwise.elsa.training import WINDOW, train
from termwise.linear.lsa import fit_lsa
from termwise.linear.probes import Fit, add_probes
from termwise.linear.scoring import add_scores
from termwise.linear.weighted import WeightedSplit
from termwise.study.results import Results

Settings = Mapping[str, Any]


def run_elsa(weighted: list[WeightedSplit], settings: Settings) -> Results:
    results = Results()
    fits = defaultdict(list)
    for split in weighted:
        parts = split.parts()
        for setting, learner in _learners(split, settings):
            columns = {**setting, "seed": split.seed}
            try:
                history = train(
                    learner,
                    parts,
                    learning_rate=setting["learning_rate"],
                    steps=setting["steps"],
                    max_epochs=settings["max_epochs"],
                    stop_rule=settings["stop_rule"],
                )
            except Diverged as failure:
                history = failure.history
                add_scores(results, columns, None)
            else:
                _add_both_protocols(results, columns, history)
                fit = Fit(split, learner.word_weights, learner.coef, learner.intercept)
                fits[tuple(setting.items())].append(fit)
            _add_costs(results, columns, history, learner.seconds)
            if "curves" in settings["record"]:
                results.tables["curves"] += [columns | epoch for epoch in history]
    for key, finished in fits.items():
        add_probes(results, dict(key), finished, settings)
    return results


def _learners(split: WeightedSplit, settings: Settings) -> Iterator[tuple[dict[str, Any], Any]]:
    """Every setting with its learner at epoch 0."""
    method, dim = settings["method"], settings["dim"]
    grid = [
        {"method": method, "dim": dim, "C": C, "learning_rate": rate, "steps": steps}
        for C, rate, steps in product(settings["C"], settings["learning_rates"], settings["steps"])
    ]
    if method == "elsa_stochastic":
        for setting, rate in product(grid, settings["classifier_rates"]):
            options = {"C": setting["C"], "seed": split.seed, "classifier_rate": rate}
            stochastic = StochasticLearner(*split.parts()["train"], n_components=dim, **options)
            yield setting | {"classifier_rate": rate}, stochastic
        return
    lsa = fit_lsa(split, dim, settings, shared_scale=method == "lsa_scaled")
    for setting in grid:
        learner = copy.deepcopy(lsa)  # all settings share the first SVD
        if setting["C"] != learner.C:
            learner.refit_classifier(setting["C"])
        yield setting, learner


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
