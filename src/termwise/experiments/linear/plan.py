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
    for experiment in plan.config["linear"]:
        unusual = {key: experiment[key] for key in _USUAL if experiment[key] != _USUAL[key]}
        columns = {"experiment": experiment["name"], "protocol": experiment["protocol"], **unusual}
        for task in filter(plan.wants, experiment["tasks"]):
            splits = plan.splits(
                task, "stratified", experiment["splits"], experiment["deduplicate"]
            )
            plan.describe(splits)
            for name in experiment["methods"]:
                for path, own in _jobs(plan, experiment, splits, name):
                    path = f"{CACHE}/{path}.json.gz"
                    plan.add(task, path, task=task, method=name, **own, **columns)


def _jobs(
    plan: Plan, experiment: Experiment, splits: str, name: str
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each job's path, and the columns that its own rows lack."""
    method, address = plan.method(name, "linear")
    for arguments in method.jobs_in(experiment):
        grid = {"grid": arguments.pop("grid")} if "grid" in arguments else {}
        settings = {**address, **grid, "arguments": arguments}
        label = "-k".join(
            [name, *sorted({str(s["dim"]) for s in grid.get("grid", []) if "dim" in s})]
        )
        if rule := getattr(method, "rule", None):
            key = plan.key(label, {"unlabelled": False} | settings | _pick(experiment, _KEYS[rule]))
            for scheme in experiment["schemes"]:
                weighting = {
                    "scheme": scheme,
                    **plan.folder_of(scheme),
                    **_pick(experiment, _WEIGHTING),
                }
                yield f"{rule}/{splits}/{plan.key(scheme, weighting)}/{key}", {"scheme": scheme}
        else:
            inputs = plan.needed_files(method, splits, experiment)
            named = {"embedding": experiment["vectors"]} if "vectors" in inputs else {}
            yield f"linear/{splits}/{plan.key(label, settings | named | {'inputs': inputs})}", {}


def _pick(experiment: Experiment, keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: experiment[key] for key in keys}
