"""The jobs behind the config's `contest` and `comparison` experiments."""

import sys

from termwise.experiments.plan import CACHE, Plan
from termwise.methods.loading import missing_packages


def add_contest_jobs(plan: Plan, place: str) -> None:
    """A method enters each task once, under the first experiment that names both."""
    entered, as_fit = set(), place == "comparison"
    for experiment in plan.config[place]:
        methods = {name: plan.method(name, place) for name in experiment["methods"]}
        for name, (method, _) in list(methods.items()):
            if experiment.get("optional") and (missing := missing_packages(method)):
                wanted = f"for want of {', '.join(missing)}. docs/methods.md says what to install."
                print(f"warning: {name} is left out, {wanted}", file=sys.stderr)
                del methods[name]
        columns = {"experiment": experiment["name"], "protocol": "fair"}
        kind, count = ("stratified", "splits") if as_fit else ("folds", "folds")
        kind = "own test" if experiment.get("own_test") else kind
        deduplicate, few = experiment.get("deduplicate", False), experiment.get("per_class")
        for task in filter(plan.wants, experiment["tasks"]):
            splits = plan.splits(task, kind, experiment[count], deduplicate, draws=bool(few))
            plan.describe(splits)
            for name, (method, address) in methods.items():
                inputs = plan.needed_files(method, splits, experiment, same_tokens=not as_fit)
                settings = {**address, "inputs": inputs, "as_fit": as_fit}
                settings |= {"per_class": few} if few else {}
                settings["metric"] = plan.config["metric"]
                settings["cap"] = plan.config["wmd_cap"] if method.needs.sampling else 0
                path = f"{CACHE}/contest/{splits}/{plan.key(name, settings)}.json.gz"
                if (task, name, few) not in entered:
                    entered.add((task, name, few))
                    plan.add(task, path, task=task, method=name, **columns)
