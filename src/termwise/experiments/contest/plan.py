"""The jobs behind the config's `contest` experiments."""

import sys
from collections.abc import Mapping
from typing import Any

from termwise.experiments.plan import CACHE, Plan
from termwise.methods.pending.names import FAMILY_OF, missing_packages, needs_vectors


def add_contest_jobs(plan: Plan) -> None:
    """A method enters each task once, under the first experiment that names both."""
    entered = set()
    for experiment in plan.config["contest"]:
        methods = [method for method in experiment["methods"] if _runs(experiment, method)]
        columns = {"experiment": experiment["name"], "protocol": "fair"}
        for task in filter(plan.wants, experiment["tasks"]):
            splits = plan.splits(task, "folds", experiment["folds"])
            plan.describe(splits)
            for method in methods:
                if (task, method) not in entered:
                    entered.add((task, method))
                    path = _job(plan, experiment, splits, method)
                    plan.add(task, path, task=task, method=method, **columns)


def _runs(experiment: Mapping[str, Any], method: str) -> bool:
    if experiment["optional"] and (missing := missing_packages(method)):
        print(
            f"warning: {method} is left out, for want of {', '.join(missing)}. "
            "docs/configuration.md says what to install.",
            file=sys.stderr,
        )
        return False
    return True


def _job(plan: Plan, experiment: Mapping[str, Any], splits: str, method: str) -> str:
    family, inputs = FAMILY_OF[method], {}
    if needs_vectors(method):
        inputs["vectors"] = plan.vectors(experiment["vectors"])
    if family == "encoder":
        corpus = plan[splits]["corpus"]
        key = plan.key(plan.tasks[plan[splits]["task"]][0], {"corpus": corpus})
        inputs["encoded"] = f"{CACHE}/encoded/{key}.npz"
    setting = plan.key(method, {"method": method, "inputs": inputs})
    return f"{CACHE}/contest/{family}/{splits}/{setting}.json.gz"
