"""A method that trains in epochs, as eLSA does: each epoch is scored, under both protocols."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from typing import Protocol

import numpy as np

from termwise.algorithms.elsa.training import WINDOW, Trainable, train
from termwise.algorithms.logistic import predict_classes
from termwise.experiments.fit_store import FitStore
from termwise.experiments.linear.probes import LearnedModel, LearnedWeights, compare_fits, probe_fit
from termwise.experiments.linear.scoring import add_scores, add_test_answers, recording_failure
from termwise.experiments.linear.settings import EpochSettings
from termwise.experiments.linear.weighted_splits import WeightedSplit
from termwise.experiments.results import Results
from termwise.methods.contract import Context, Setting
from termwise.methods.weighted import Weighted


class TrainsInEpochs(Protocol):
    """A method that the rule `elsa` can run."""

    def start(self, data: Weighted, context: Context, /) -> Callable[[Setting], Trainable]:
        """Return the function that gives a setting's learner, before its first epoch."""


def run_epochs(
    method: TrainsInEpochs, weighted: list[WeightedSplit], settings: EpochSettings, store: FitStore
) -> Results:
    """Return the scores of every setting on each weighted split, and what is to be recorded."""
    results = Results()
    fits_by_position: dict[int, list[LearnedWeights]] = defaultdict(list)
    for split in weighted:
        training = split.training(settings["unlabelled"])
        data_key = split.key()
        # The first SVD waits for a setting that the store lacks, and then happens once.
        start = cache(partial(method.start, training, Context(split.seed)))
        for position, setting in enumerate(settings["grid"]):
            fit = partial(_train, start, split, setting, settings)
            fit_results = store.results([data_key, setting], fit)
            # The table `learned` only carries the weights through the store.
            for row in fit_results.tables.pop("learned", []):
                fits_by_position[position].append(LearnedWeights(split, np.array(row["weights"])))
            results += fit_results
    for position, fits in sorted(fits_by_position.items()):
        compare_fits(results, settings["grid"][position], fits, settings["record"])
    return results


def _train(
    start: Callable[[], Callable[[Setting], Trainable]],
    split: WeightedSplit,
    setting: Setting,
    settings: EpochSettings,
) -> Results:
    """Train one `setting` on one split, and return its rows. A failure gets rows too."""
    results = Results()
    columns = {**setting, "seed": split.seed}
    with recording_failure(results, columns):
        learner_of = start()
        learner = learner_of(setting)
        parts = split.parts()
        history = train(
            learner,
            parts,
            learning_rate=setting["learning_rate"],
            steps=setting["steps"],
            max_epochs=settings["max_epochs"],
            stop_rule=settings["stop_rule"],
        )
        # The thesis reports a mean over the last epochs, which no single model achieves.
        means = {key: float(np.mean([row[key] for row in history[-WINDOW:]])) for key in history[0]}
        add_scores(results, columns | {"protocol": "original"}, means)
        add_scores(results, columns | {"protocol": "fair"}, history[-1])
        X_test, y_test = parts["test"]
        predicted = predict_classes(X_test @ learner.coef + learner.intercept)
        add_test_answers(results, columns | {"protocol": "fair"}, predicted, y_test)
        stages = {f"{stage}_seconds": seconds for stage, seconds in learner.seconds.items()}
        results.add(
            "fits", **columns, epochs=len(history) - 1, seconds=sum(stages.values()), **stages
        )
        if "curves" in settings["record"]:
            results.tables["curves"] += [columns | epoch for epoch in history]
        if "weights" in settings["record"] or "stability" in settings["record"]:
            results.add("learned", weights=learner.word_weights.tolist())
        fit = LearnedModel(split, learner.word_weights, learner.coef, learner.intercept)
        probe_fit(results, columns, fit, settings)
    return results
