"""The jobs behind the config's `linear` experiments."""

from collections.abc import Iterator, Mapping
from typing import Any

from termwise.experiments.plan import CACHE, Plan

Experiment = Mapping[str, Any]

_WEIGHTING = ("terms", "unit_rows", "labelled_share", "shuffle_labels")
_LSA = ("C", "solver", "unlabelled")
_ELSA = ("learning_rates", "steps", "max_epochs", "stop_rule", "record", "watch")
# These become a column of the scores only where an experiment departs from the value here.
_USUAL = {
    "deduplicate": False,
    "terms": "words",
    "unit_rows": False,
    "labelled_share": 1,
    "shuffle_labels": False,
    "solver": "warm",
    "unlabelled": False,
    "stop_rule": True,
}


def add_linear_jobs(plan: Plan) -> None:
    for experiment in plan.config["linear"]:
        unusual = {key: experiment[key] for key in _USUAL if experiment[key] != _USUAL[key]}
        columns = {"experiment": experiment["name"], "protocol": experiment["protocol"], **unusual}
        for task in filter(plan.wants, experiment["tasks"]):
            splits = plan.splits(
                task, "stratified", experiment["splits"], experiment["deduplicate"]
            )
            plan.describe(splits)
            for method in experiment["methods"]:
                for path, own in _jobs(plan, experiment, splits, method):
                    plan.add(task, f"{CACHE}/{path}.json.gz", task=task, **own, **columns)


def _jobs(
    plan: Plan, experiment: Experiment, splits: str, method: str
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each job's path, and the columns that its own rows lack."""
    if method == "constant":
        yield f"constant/{splits}", {}
    elif method in ("word2vec", "pretrained"):
        for setting in _vector_settings(plan, experiment, method):
            yield f"summed_vectors/{splits}/{setting}", {}
    elif method in ("wordsum", "wordsum_vectors"):
        inputs = {} if method == "wordsum" else {"vectors": plan.vectors(experiment["vectors"])}
        yield f"wordsum/{splits}/{plan.key(method, {'method': method, 'inputs': inputs})}", {}
    else:
        for scheme in experiment["schemes"]:
            weighting = plan.key(scheme, {"scheme": scheme, **_pick(experiment, *_WEIGHTING)})
            for rule, setting in _weighted_settings(plan, experiment, method):
                yield f"{rule}/{splits}/{weighting}/{setting}", {"scheme": scheme}


def _weighted_settings(
    plan: Plan, experiment: Experiment, method: str
) -> Iterator[tuple[str, str]]:
    if method == "bow":
        yield "bow", plan.key("lr", _pick(experiment, "C"))
    elif method == "lsa":
        label = "k" + "_".join(map(str, experiment["dims"]))
        yield "lsa", plan.key(label, _pick(experiment, "dims", *_LSA))
    else:
        settings = {"method": method, **_pick(experiment, *_LSA, *_ELSA)}
        if method == "elsa_stochastic":
            settings |= _pick(experiment, "classifier_rates")
        for dim in experiment["dims"]:
            yield "elsa", plan.key(f"{method}-k{dim}", settings | {"dim": dim})


def _vector_settings(plan: Plan, experiment: Experiment, method: str) -> Iterator[str]:
    settings = {"method": method, **_pick(experiment, "protocol", "classifiers", "C", "gammas")}
    if method == "pretrained":
        name = experiment["vectors"]
        inputs = {"vectors": plan.vectors(name)}
        yield plan.key(name, settings | {"embedding": name, "inputs": inputs})
    else:
        settings |= {"inputs": {}, **_pick(experiment, "vector_epochs")}
        for dim in experiment["dims"]:
            yield plan.key(f"word2vec-d{dim}", settings | {"dim": dim})


def _pick(experiment: Experiment, *keys: str) -> dict[str, Any]:
    return {key: experiment[key] for key in keys}
