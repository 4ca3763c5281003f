"""A method that trains in epochs, as eLSA does: each epoch is scored, under both protocols."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import numpy as np

from termwise.algorithms.elsa.training import WINDOW, train
from termwise.algorithms.logistic import predict_classes
from termwise.experiments.fit_store import FitStore
from termwise.experiments.linear.probes import Fit, compare_fits, probe_fit
from termwise.experiments.linear.scoring import add_scores, add_test_answers, recording_failure
from termwise.experiments.linear.weighted_splits import WeightedSplit
from termwise.experiments.results import Results
from termwise.methods.contract import Context, Setting

Settings = Mapping[str, Any]


def run_epochs(
    method: Any, weighted: list[WeightedSplit], settings: Settings, store: FitStore
) -> Results:
    results, learned = Results(), defaultdict(list)
    for split in weighted:
        data, key = split.training(settings["unlabelled"]), split.key()
        start = cache(partial(method.start, data, Context(split.seed)))
        for place, setting in enumerate(settings["grid"]):
            own = store.results([key, setting], partial(_train, start, split, setting, settings))
            for row in own.tables.pop("learned", []):
                learned[place].append((split, np.array(row["weights"])))
            results += own
    for place, fits in sorted(learned.items()):
        compare_fits(results, settings["grid"][place], fits, settings["record"])
    return results


def _train(
    start: Callable[[], Any], split: WeightedSplit, setting: Setting, settings: Settings
) -> Results:
    results, columns = Results(), {**setting, "seed": split.seed}
    with recording_failure(results, columns):
        learner = start()(setting)
        options = {key: settings[key] for key in ("max_epochs", "stop_rule")}
        options |= {key: setting[key] for key in ("learning_rate", "steps")}
        history = train(learner, split.parts(), **options)
        # The thesis reports a mean over the last epochs, which no single model achieves.
        means = {key: float(np.mean([row[key] for row in history[-WINDOW:]])) for key in history[0]}
        add_scores(results, columns | {"protocol": "original"}, means)
        add_scores(results, columns | {"protocol": "fair"}, history[-1])
        test, truth = split.parts()["test"]
        predicted = predict_classes(test @ learner.coef + learner.intercept)
        add_test_answers(results, columns | {"protocol": "fair"}, predicted, truth)
        stages = {f"{stage}_seconds": value for stage, value in learner.seconds.items()}
        results.add(
            "fits", **columns, epochs=len(history) - 1, seconds=sum(stages.values()), **stages
        )
        if "curves" in settings["record"]:
            results.tables["curves"] += [columns | epoch for epoch in history]
        if {"weights", "stability"} & {*settings["record"]}:
            results.add("learned", weights=learner.word_weights.tolist())
        fit = Fit(split, learner.word_weights, learner.coef, learner.intercept)
        probe_fit(results, columns, fit, settings)
    return results
