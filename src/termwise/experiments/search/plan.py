"""The jobs behind the config's `search` experiments."""

from collections.abc import Mapping

from termwise.core.errors import InputError
from termwise.experiments.config.experiments import Search
from termwise.experiments.inputs import retriever_of
from termwise.experiments.plan import CACHE, Plan
from termwise.experiments.search.settings import SearchSettings


def add_search_jobs(plan: Plan) -> None:
    """Add the result files and rankings of the study's `search` experiments to the plan.

    A method enters each task once, under the first experiment that names both.
    """
    entered = set()
    for experiment in plan.config.search:
        columns = {"experiment": experiment.name, "protocol": "fair"}
        for task in filter(plan.wants, experiment.tasks):
            if task in experiment.tune_on and not experiment.development:
                raise InputError(
                    f"{task} would choose the settings that it then tests. Take it out of "
                    "`tune_on`, or mark the experiment with `development: true`."
                )
            for name in experiment.methods:
                if (task, name) not in entered:
                    entered.add((task, name))
                    path = _search(plan, experiment, task, name)
                    plan.add(task, f"{path}.json.gz", task=task, method=name, **columns)
                    label = path.rpartition("/")[2].rpartition("-")[0]
                    plan.rankings[f"{task}/{label}.trec"] = f"{path}.trec"
        for task in filter(plan.wants, experiment.paraphrases):
            path = f"{CACHE}/paraphrases/{plan.dataset_key(task)}.json.gz"
            plan.add(task, path, task=task, **columns)


def _search(plan: Plan, experiment: Search, task: str, name: str) -> str:
    """Return the path, without a suffix, of the method's results and its ranking on the task."""
    method, _ = plan.method(name)
    tuning = {}
    if len(retriever_of(method).grid) > 1:
        for index, tuning_task in enumerate(experiment.tune_on):
            keys = _keys(plan, experiment, tuning_task, name, {})
            tuning[f"tuning_{index}"] = f"{CACHE}/tune_search/{keys}.json.gz"
    return f"{CACHE}/search/{_keys(plan, experiment, task, name, tuning)}"


def _keys(plan: Plan, experiment: Search, task: str, name: str, tuning: Mapping[str, str]) -> str:
    """Return the collection's key and the job's, joined by a slash. `tuning` has further inputs."""
    dataset, part = plan.search_tasks[task]
    method, method_settings = plan.method(name)
    collection = plan.dataset_key(dataset)
    inputs = {"collection": f"{CACHE}/collections/{collection}.npz", **tuning}
    if method.needs.vectors != "none" and experiment.vectors:
        inputs["vectors"] = plan.vectors(experiment.vectors)
    if method.needs.encoder or method.needs.passages:
        inputs["encoded"] = f"{CACHE}/encoded/collections/{collection}.npz"
    settings: SearchSettings = {
        **method_settings,
        "name": name,
        "inputs": inputs,
        "part": part,
        "seed": plan.config.seed,
        "graded_pairs": plan.datasets[dataset]["reader"] == "pairs",
    }
    return f"{collection}/{plan.key(name, settings)}"
