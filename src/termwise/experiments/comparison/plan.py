"""The jobs behind a study's `comparison` experiments."""

import sys

from termwise.experiments.config.experiments import Comparison
from termwise.experiments.plan import CACHE, Plan
from termwise.methods.contract import Method, Needs
from termwise.methods.loading import missing_packages


def add_comparison_jobs(plan: Plan) -> None:
    """Add a job for each method on each task.

    With the same labels, a method enters a task once, under the first experiment that names both.
    """
    entered = set()
    for experiment in plan.config.comparison:
        names = _installed_methods(plan, experiment)
        first_with_these_labels = plan.config.pooled_with(experiment.name)[0]
        for task in filter(plan.wants, experiment.tasks):
            splits = _splits(plan, experiment, task)
            plan.describe(splits)
            for name in names:
                if (task, name, first_with_these_labels) not in entered:
                    entered.add((task, name, first_with_these_labels))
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
    """Return the key of the task's splits."""
    kind = "folds" if experiment.folds else "stratified"
    return plan.splits(
        task,
        "own test" if experiment.own_test else kind,
        experiment.test_parts,
        experiment.deduplicate,
        draws=bool(experiment.per_class or experiment.budget),
    )


def _job(plan: Plan, experiment: Comparison, splits: str, name: str) -> str:
    """Return the path of the method's results on these splits."""
    method, address = plan.method(name)
    inputs = plan.needed_files(method, splits, experiment.vectors)
    if experiment.suggest:
        inputs["suggested"] = _suggested(plan, experiment, splits)
    settings = {
        **address,
        "inputs": inputs,
        "per_class": None,
        **experiment.labelling,
        "metric": plan.config.metric,
        "cap": plan.config.wmd_cap if method.needs.sampling else 0,
    }
    if experiment.widen and len(method.grid) > 1:
        settings["widen"] = experiment.widen
    return f"{CACHE}/comparison/{splits}/{plan.key(name, settings)}.json.gz"


def _suggested(plan: Plan, experiment: Comparison, splits: str) -> str:
    """Return the path of the rows that `suggest` picks on these splits, for all methods alike."""
    has_teacher = bool(experiment.suggest and experiment.suggest.teacher)
    inputs = plan.needed_files(Method(needs=Needs(encoder=has_teacher)), splits, None)
    key = plan.key(str(experiment.budget), {"inputs": inputs, **experiment.labelling})
    return f"{CACHE}/suggested/{splits}/{key}.npz"
