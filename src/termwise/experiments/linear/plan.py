"""The jobs behind the config's `linear` experiments."""

from collections.abc import Iterator, Mapping
from typing import Any

from termwise.experiments.plan import CACHE, Plan

Experiment = Mapping[str, Any]

_WEIGHTING = ("terms", "unit_rows", "labelled_share", "shuffle_labels")
# What each rule's driver reads of the experiment.
_KEYS = {
    "bow": (),
    "lsa": ("unlabelled",),
    "elsa": ("unlabelled", "max_epochs", "stop_rule", "record", "watch"),
}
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
    """Experiments that differ only in their number of splits share the job with the most."""
    pairs = [
        (experiment, task)
        for experiment in plan.config["linear"]
        for task in experiment["tasks"]
        if plan.wants(experiment.get("slice", task))
    ]
    widest = {
        (task, experiment["deduplicate"], key): _splits(plan, experiment, task)
        for experiment, task in sorted(pairs, key=lambda pair: pair[0]["splits"])
        for _, _, key in _jobs(plan, experiment, task)
    }
    for experiment, task in pairs:
        unusual = departures(experiment)
        columns = {"experiment": experiment["name"], "protocol": experiment["protocol"], **unusual}
        splits = _splits(plan, experiment, task)
        if "slice" not in experiment:
            plan.describe(splits)
        columns["seeds"] = plan[splits]["seeds"]
        for name, rule, key in _jobs(plan, experiment, task):
            path = f"{CACHE}/{rule}/{widest[task, experiment['deduplicate'], key]}/{key}.json.gz"
            schemes = [{"scheme": own["scheme"]} for own in plan[key].get("weightings", [])]
            for scheme in schemes or [{}]:
                plan.add(
                    experiment.get("slice", task), path, task=task, method=name, **scheme, **columns
                )


def departures(experiment: Experiment) -> dict[str, Any]:
    return {
        key: experiment[key] for key, usual in _USUAL.items() if experiment.get(key, usual) != usual
    }


def _splits(plan: Plan, experiment: Experiment, task: str) -> str:
    return plan.splits(task, "stratified", experiment["splits"], experiment["deduplicate"])


def _jobs(plan: Plan, experiment: Experiment, task: str) -> Iterator[tuple[str, str, str]]:
    """Each job's method, rule and key."""
    for name in experiment["methods"]:
        method, address = plan.method(name, "linear")
        for arguments in method.jobs_in(experiment):
            grid = {"grid": arguments.pop("grid")} if "grid" in arguments else {}
            dims = sorted({str(s["dim"]) for s in grid.get("grid", []) if "dim" in s})
            if rule := getattr(method, "rule", None):
                own = _weighted_settings(plan, experiment, rule)
            else:
                inputs = plan.needed_files(method, _splits(plan, experiment, task), experiment)
                named = {"embedding": experiment["vectors"]} if "vectors" in inputs else {}
                own = {**named, "inputs": inputs}
            settings = {**address, **grid, "arguments": arguments, **own}
            yield name, rule or "linear", plan.key("-k".join([name, *dims]), settings)


def _weighted_settings(plan: Plan, experiment: Experiment, rule: str) -> dict[str, Any]:
    weightings = [
        {"scheme": scheme, **plan.folder_of(scheme), **_pick(experiment, _WEIGHTING)}
        for scheme in dict.fromkeys(experiment["schemes"])
    ]
    settings = {"unlabelled": False, "weightings": weightings, **_pick(experiment, _KEYS[rule])}
    # Stability compares the last split with the first, so a job with more splits will not do.
    is_exact = "stability" in settings.get("record", ())
    return settings | ({"splits": experiment["splits"]} if is_exact else {})


def _pick(experiment: Experiment, keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: experiment[key] for key in keys}
