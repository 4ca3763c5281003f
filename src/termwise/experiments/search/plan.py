"""The jobs behind the config's `search` experiments."""

from collections.abc import Mapping

from termwise.core.errors import InputError
from termwise.datasets.catalog import search_tasks_of
from termwise.experiments.config.experiments import Search
from termwise.experiments.plan import CACHE, Plan


def add_search_jobs(plan: Plan) -> None:
    """A method enters each task once, under the first experiment that names both."""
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
    """Its files' path, without the suffix."""
    tuning = {}
    if len(plan.method(name)[0].retriever.grid) > 1:  # type: ignore[attr-defined]
        tuning = {
            f"tuning_{at}": f"{CACHE}/tune_search/{_job(plan, experiment, own, name, {})}.json.gz"
            for at, own in enumerate(experiment.tune_on)
        }
    return f"{CACHE}/search/{_job(plan, experiment, task, name, tuning)}"


def _job(plan: Plan, experiment: Search, task: str, name: str, tuning: Mapping[str, str]) -> str:
    dataset, part = search_tasks_of(plan.datasets)[task]
    (method, address), key = plan.method(name), plan.dataset_key(dataset)
    inputs = {"collection": f"{CACHE}/collections/{key}.npz", **tuning}
    if method.needs.vectors != "none" and experiment.vectors:
        inputs["vectors"] = plan.vectors(experiment.vectors)
    if method.needs.encoder or method.needs.passages:
        inputs["encoded"] = f"{CACHE}/encoded/collections/{key}.npz"
    settings = {
        **address,
        "name": name,
        "inputs": inputs,
        "part": part,
        "seed": plan.config.seed,
    }
    settings["graded_pairs"] = plan.datasets[dataset]["reader"] == "pairs"
    return f"{key}/{plan.key(name, settings)}"
