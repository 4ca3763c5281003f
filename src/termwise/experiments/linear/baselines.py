"""The constant and bag-of-words baselines."""

import time
from collections.abc import Mapping
from typing import Any

import numpy as np

from termwise.algorithms.logistic import fit_logistic
from termwise.datasets.splits import Splits
from termwise.experiments.linear.scoring import add_predictions, linear_outcomes, recording_failure
from termwise.experiments.linear.weighted import WeightedSplit
from termwise.experiments.results import Results


def run_constant(splits: Splits) -> Results:
    results = Results()
    for seed, split in splits.by_seed.items():
        majority = np.bincount(splits.labels[split["train"]]).argmax()
        outcomes = {
            part: (np.full(len(rows), majority), splits.labels[rows])
            for part, rows in split.items()
        }
        add_predictions(results, {"method": "constant", "seed": seed}, outcomes)
    return results


def run_bow(weighted: list[WeightedSplit], settings: Mapping[str, Any]) -> Results:
    results = Results()
    for split in weighted:
        parts = split.parts()
        for C in settings["C"]:
            columns = {"method": "bow", "seed": split.seed, "C": C}
            start = time.process_time()
            with recording_failure(results, columns):
                coef, intercept = fit_logistic(*parts["train"], C)
                results.add("fits", **columns, seconds=time.process_time() - start)
                add_predictions(results, columns, linear_outcomes(parts, coef, intercept))
    return results
