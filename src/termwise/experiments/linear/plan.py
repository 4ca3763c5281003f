"""The jobs behind the config's `linear` experiments."""

from collections.abc import Iterator
from typing import Any

from termwise.experiments.config.experiments import Linear
from termwise.experiments.plan import CACHE, Plan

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
        for experiment in plan.config.linear
        for task in experiment.tasks
        if plan.wants(experiment.slice or task)
    ]
    widest = {
        (task, experiment.deduplicate, key): _splits(plan, experiment, task)
        for experiment, task in sorted(pairs, key=lambda pair: pair[0].splits)
        for _, _, key in _jobs(plan, experiment, task)
    }
    for experiment, task in pairs:
        unusual = departures(experiment)
        columns = {"experiment": experiment.name, "protocol": experiment.protocol, **unusual}
        splits = _splits(plan, experiment, task)
        if not experiment.slice:
            plan.describe(splits)
        columns["seeds"] = plan[splits]["seeds"]
        for name, rule, key in _jobs(plan, experiment, task):
            path = f"{CACHE}/{rule}/{widest[task, experiment.deduplicate, key]}/{key}.json.gz"
            schemes = [{"scheme": own["scheme"]} for own in plan[key].get("weightings", [])]
            for scheme in schemes or [{}]:
                plan.add(
                    experiment.slice or task, path, task=task, method=name, **scheme, **columns
                )


def departures(experiment: Linear) -> dict[str, Any]:
    return {key: value for key, value in experiment if value != _USUAL.get(key, value)}


def _splits(plan: Plan, experiment: Linear, task: str) -> str:
    return plan.splits(task, "stratified", experiment.splits, experiment.deduplicate)


def _jobs(plan: Plan, experiment: Linear, task: str) -> Iterator[tuple[str, str, str]]:
    """Each job's method, rule and key."""
    for name in experiment.methods:
        method, address = plan.method(name)
        for arguments in method.jobs_in(dict(experiment)):
            grid = {"grid": arguments.pop("grid")} if "grid" in arguments else {}
            dims = sorted({str(s["dim"]) for s in grid.get("grid", []) if "dim" in s})
            if rule := getattr(method, "rule", None):
                own = _weighted_settings(plan, experiment, rule)
            else:
                inputs = plan.needed_files(
                    method, _splits(plan, experiment, task), experiment.vectors
                )
                named = {"embedding": experiment.vectors} if "vectors" in inputs else {}
                own = {**named, "inputs": inputs}
            settings = {**address, **grid, "arguments": arguments, **own}
            yield name, rule or "linear", plan.key("-k".join([name, *dims]), settings)


def _weighted_settings(plan: Plan, experiment: Linear, rule: str) -> dict[str, Any]:
    weightings = [
        {"scheme": scheme, **plan.folder_of(scheme), **_pick(experiment, _WEIGHTING)}
        for scheme in dict.fromkeys(experiment.schemes)
    ]
    settings = {"unlabelled": False, "weightings": weightings, **_pick(experiment, _KEYS[rule])}
    # Stability compares the last split with the first, so a job with more splits will not do.
    is_exact = "stability" in settings.get("record", ())
    return settings | ({"splits": experiment.splits} if is_exact else {})


def _pick(experiment: Linear, keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: getattr(experiment, key) for key in keys}
