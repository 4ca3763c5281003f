"""The jobs behind a study's `comparison` experiments."""

import sys

from termwise.experiments.config.experiments import Comparison
from termwise.experiments.plan import CACHE, Plan
from termwise.methods.loading import missing_packages


def add_comparison_jobs(plan: Plan) -> None:
    """A method enters each task once, under the first experiment that names both."""
    entered = set()
    for experiment in plan.config.comparison:
        names = _installed_methods(plan, experiment)
        for task in filter(plan.wants, experiment.tasks):
            splits = _splits(plan, experiment, task)
            plan.describe(splits)
            for name in names:
                if (task, name, experiment.per_class) not in entered:
                    entered.add((task, name, experiment.per_class))
                    columns = {"task": task, "method": name, "experiment": experiment.name}
                    plan.add(task, _job(plan, experiment, splits, name), **columns, protocol="fair")


def _installed_methods(plan: Plan, experiment: Comparison) -> list[str]:
    """Return the experiment's methods, less the optional ones whose packages are missing."""
    names = []
    for name in experiment.methods:
        missing = missing_packages(plan.method(name)[0])
        if experiment.optional and missing:
            cause = f"for want of {', '.join(missing)}. docs/methods.md says what to install."
            print(f"warning: {name} is left out, {cause}", file=sys.stderr)
        else:
            names.append(name)
    return names


def _splits(plan: Plan, experiment: Comparison, task: str) -> str:
    kind = "folds" if experiment.folds else "stratified"
    return plan.splits(
        task,
        "own test" if experiment.own_test else kind,
        experiment.test_parts,
        experiment.deduplicate,
        draws=bool(experiment.per_class),
    )


def _job(plan: Plan, experiment: Comparison, splits: str, name: str) -> str:
    """Return the path of the method's results on these splits."""
    method, address = plan.method(name)
    settings = {
        **address,
        "inputs": plan.needed_files(method, splits, experiment.vectors),
        "per_class": experiment.per_class,
        "metric": plan.config.metric,
        "cap": plan.config.wmd_cap if method.needs.sampling else 0,
    }
    return f"{CACHE}/comparison/{splits}/{plan.key(name, settings)}.json.gz"
