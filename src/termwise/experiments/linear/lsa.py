"""The LSA baseline, which is also where eLSA starts."""

from collections.abc import Mapping
from typing import Any

from termwise.algorithms.elsa.learner import Learner
from termwise.experiments.linear.scoring import add_predictions, linear_outcomes, recording_failure
from termwise.experiments.linear.weighted import WeightedSplit
from termwise.experiments.results import Results


def fit_lsa(
    split: WeightedSplit, dim: int, settings: Mapping[str, Any], shared_scale: bool = False
) -> Learner:
    return Learner(
        *split.parts()["train"],
        n_components=dim,
        solver=settings["solver"],
        seed=split.seed,
        shared_scale=shared_scale,
        unlabelled=split.unlabelled() if settings["unlabelled"] else None,
    )


def run_lsa(weighted: list[WeightedSplit], settings: Mapping[str, Any]) -> Results:
    results = Results()
    for split in weighted:
        parts = split.parts()
        for dim in settings["dims"]:
            lsa = fit_lsa(split, dim, settings)
            seconds = sum(lsa.seconds.values())
            for C in settings["C"]:
                columns = {"method": "lsa", "seed": split.seed, "dim": dim, "C": C}
                results.add("fits", **columns, seconds=seconds, dims_found=len(lsa.singular_values))
                with recording_failure(results, columns):
                    lsa.refit_classifier(C)
                    outcomes = linear_outcomes(parts, lsa.coef, lsa.intercept)
                    add_predictions(results, columns, outcomes)
    return results
