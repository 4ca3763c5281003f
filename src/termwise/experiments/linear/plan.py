"""The jobs behind a study's `linear` experiments."""

from collections import defaultdict

from termwise.experiments.config.experiments import Linear
from termwise.experiments.linear.grids import Share, rule_of, shares_of
from termwise.experiments.linear.settings import (
    EpochSettings,
    OnTextsSettings,
    OnWeightsSettings,
    WeightingSettings,
    Word2vecSettings,
)
from termwise.experiments.plan import CACHE, Plan

# These become a column of the scores only where an experiment departs from their default.
_CONTROLS = (
    "deduplicate",
    "terms",
    "unit_rows",
    "labelled_share",
    "shuffle_labels",
    "solver",
    "unlabelled",
    "stop_rule",
)


def add_linear_jobs(plan: Plan) -> None:
    """Add the result files of the study's `linear` experiments to the plan.

    Experiments that differ only in their number of splits share the job with the most. To find
    them, each job is known by the path that it would have on a single split.
    """
    requests = []
    most_splits: dict[str, int] = defaultdict(int)
    for experiment in plan.config.linear:
        for task in experiment.tasks:
            if not plan.wants(experiment.slice or task):
                continue
            one_split = _splits(plan, experiment, task, 1)
            for name in experiment.methods:
                for share in shares_of(plan.method(name)[0], experiment):
                    identity = _job(plan, experiment, name, share, one_split)
                    most_splits[identity] = max(most_splits[identity], experiment.splits)
                    requests.append((experiment, task, name, share, identity))
    for experiment, task, name, share, identity in requests:
        shared_splits = _splits(plan, experiment, task, most_splits[identity])
        path = _job(plan, experiment, name, share, shared_splits)
        _add_results(plan, experiment, task, name, path)


def departures(experiment: Linear) -> dict[str, str | float | bool]:
    """Return the keys in which the experiment alters the thesis's data or training, with values."""
    fields = Linear.model_fields
    values = {key: getattr(experiment, key) for key in _CONTROLS}
    return {key: value for key, value in values.items() if value != fields[key].default}


def _add_results(plan: Plan, experiment: Linear, task: str, name: str, path: str) -> None:
    """Put the rows that the experiment asks of the job at `path` into the experiment's slice."""
    splits = _splits(plan, experiment, task, experiment.splits)
    if not experiment.slice:
        plan.describe(splits)
    slice_name = experiment.slice or task
    columns = {
        "experiment": experiment.name,
        "protocol": experiment.protocol,
        **departures(experiment),
        # The job may run further splits for another experiment.
        "seeds": plan[splits]["seeds"],
    }
    if rule_of(plan.method(name)[0]) == "linear":
        plan.add(slice_name, path, task=task, method=name, **columns)
        return
    for scheme in dict.fromkeys(experiment.schemes):
        plan.add(slice_name, path, task=task, method=name, scheme=scheme, **columns)


def _splits(plan: Plan, experiment: Linear, task: str, count: int) -> str:
    return plan.splits(task, "stratified", count, experiment.deduplicate)


def _job(plan: Plan, experiment: Linear, name: str, share: Share, splits: str) -> str:
    """Return the path of the results of this share of a method's work, on these splits."""
    rule = rule_of(plan.method(name)[0])
    settings_of = _on_texts if rule == "linear" else _on_weights
    settings = settings_of(plan, experiment, name, share, splits)
    dims = sorted({str(setting["dim"]) for setting in share.grid or () if "dim" in setting})
    label = "-k".join([name, *dims])
    return f"{CACHE}/{rule}/{splits}/{plan.key(label, settings)}.json.gz"


def _on_texts(
    plan: Plan, experiment: Linear, name: str, share: Share, splits: str
) -> OnTextsSettings:
    """Return the settings of a job whose method reads the texts itself."""
    method, method_settings = plan.method(name)
    inputs = plan.needed_files(method, splits, experiment.vectors)
    settings: OnTextsSettings = {**method_settings, "arguments": share.attributes, "inputs": inputs}
    if "vectors" in inputs:
        settings["embedding"] = experiment.vectors
    if share.grid:
        settings["grid"] = share.grid
        if "vector_epochs" in method.linear_parameters:
            inputs["word2vec"] = _word2vec(plan, experiment, splits, share.grid[0]["dim"])
    if plan.is_users(plan[splits]["task"]):
        settings["tokenizer"] = method.tokenizer
    return settings


def _on_weights(
    plan: Plan, experiment: Linear, name: str, share: Share, splits: str
) -> OnWeightsSettings:
    """Return the settings of a job whose method starts from weighted words.

    They hold only what the job's rule reads, so that no other key of the experiment reruns it.
    """
    method, method_settings = plan.method(name)
    rule = rule_of(method)
    settings: OnWeightsSettings = {
        **method_settings,
        "arguments": share.attributes,
        "grid": share.grid or [],
        "inputs": {"weighted": _weighted(plan, experiment, splits)},
        "schemes": len(set(experiment.schemes)),
        "unlabelled": experiment.unlabelled and rule != "bow",
    }
    if rule != "elsa":
        return settings
    with_epochs: EpochSettings = {
        **settings,
        "max_epochs": experiment.max_epochs,
        "stop_rule": experiment.stop_rule,
        "record": experiment.record,
        "watch": experiment.watch,
    }
    # Stability compares the last split with the first, so a job with more splits will not do.
    if "stability" in experiment.record:
        with_epochs["splits"] = experiment.splits
    return with_epochs


def _weighted(plan: Plan, experiment: Linear, splits: str) -> str:
    """Return the path of these splits' matrices under all of the experiment's schemes."""
    schemes = list(dict.fromkeys(experiment.schemes))
    weightings: list[WeightingSettings] = [
        {
            "scheme": scheme,
            **plan.users_code(scheme),
            "terms": experiment.terms,
            "unit_rows": experiment.unit_rows,
            "labelled_share": experiment.labelled_share,
            "shuffle_labels": experiment.shuffle_labels,
        }
        for scheme in schemes
    ]
    key = plan.key("-".join(schemes), {"weightings": weightings})
    return f"{CACHE}/weighted/{splits}/{key}.npz"


def _word2vec(plan: Plan, experiment: Linear, splits: str, dim: int) -> str:
    """Return the path of these splits' word vectors. The thesis trains them on test texts too."""
    settings = Word2vecSettings(
        dim=dim, epochs=experiment.vector_epochs, transductive=experiment.protocol == "original"
    )
    return f"{CACHE}/word2vec/{splits}/{plan.key(f'k{dim}', settings)}.npz"
