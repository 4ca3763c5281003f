"""The jobs behind a study's `linear` experiments."""

from collections.abc import Iterator

from termwise.experiments.config.experiments import Linear
from termwise.experiments.linear.grids import Share, rule_of, shares_of
from termwise.experiments.plan import CACHE, Plan

_WEIGHTING = {"terms", "unit_rows", "labelled_share", "shuffle_labels"}
# What each rule's driver reads of the experiment.
_KEYS = {
    "bow": set(),
    "lsa": {"unlabelled"},
    "elsa": {"unlabelled", "max_epochs", "stop_rule", "record", "watch"},
}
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
    """Experiments that differ only in their number of splits share the job with the most."""
    pairs = [
        (experiment, task)
        for experiment in plan.config.linear
        for task in experiment.tasks
        if plan.wants(experiment.slice or task)
    ]
    # A job is told from others by its path on a single split.
    most_splits: dict[str, int] = {}
    for experiment, task in pairs:
        for name, share in _shares(plan, experiment):
            job = _job(plan, experiment, task, name, share, count=1)
            most_splits[job] = max(most_splits.get(job, 0), experiment.splits)
    for experiment, task in pairs:
        splits = _splits(plan, experiment, task, experiment.splits)
        if not experiment.slice:
            plan.describe(splits)
        columns = {"experiment": experiment.name, "protocol": experiment.protocol}
        columns |= departures(experiment)
        for name, share in _shares(plan, experiment):
            count = most_splits[_job(plan, experiment, task, name, share, count=1)]
            path = _job(plan, experiment, task, name, share, count)
            is_weighted = rule_of(plan.method(name)[0]) != "linear"
            for scheme in dict.fromkeys(experiment.schemes) if is_weighted else [None]:
                plan.add(
                    experiment.slice or task,
                    path,
                    task=task,
                    method=name,
                    **({"scheme": scheme} if scheme else {}),
                    **columns,
                    seeds=plan[splits]["seeds"],
                )


def departures(experiment: Linear) -> dict[str, str]:
    """Return the keys in which the experiment alters the thesis's data or training."""
    values = {key: getattr(experiment, key) for key in _CONTROLS}
    return {
        key: value for key, value in values.items() if value != Linear.model_fields[key].default
    }


def _splits(plan: Plan, experiment: Linear, task: str, count: int) -> str:
    return plan.splits(task, "stratified", count, experiment.deduplicate)


def _shares(plan: Plan, experiment: Linear) -> Iterator[tuple[str, Share]]:
    for name in experiment.methods:
        for share in shares_of(plan.method(name)[0], experiment):
            yield name, share


def _job(plan: Plan, experiment: Linear, task: str, name: str, share: Share, count: int) -> str:
    """Return the path of the results of this share of a method's work, on `count` splits."""
    method, address = plan.method(name)
    rule, splits = rule_of(method), _splits(plan, experiment, task, count)
    settings = {**address, "arguments": share.attributes}
    if share.grid:
        settings["grid"] = share.grid
    if rule == "linear":
        settings["inputs"] = plan.needed_files(method, splits, experiment.vectors)
        if "vectors" in settings["inputs"]:
            settings["embedding"] = experiment.vectors
        if share.grid and "vector_epochs" in method.linear_parameters:
            settings["inputs"]["word2vec"] = _word2vec(
                plan, experiment, splits, share.grid[0]["dim"]
            )
        if plan.is_users(task):
            settings["tokenizer"] = method.tokenizer
    else:
        settings["inputs"] = {"weighted": _weighted(plan, experiment, splits)}
        settings["schemes"] = len(set(experiment.schemes))
        settings |= {"unlabelled": False} | experiment.model_dump(include=_KEYS[rule])
        # Stability compares the last split with the first, so a job with more splits will not do.
        if "stability" in settings.get("record", ()):
            settings["splits"] = experiment.splits
    dims = sorted({str(setting["dim"]) for setting in share.grid or () if "dim" in setting})
    return f"{CACHE}/{rule}/{splits}/{plan.key('-k'.join([name, *dims]), settings)}.json.gz"


def _weighted(plan: Plan, experiment: Linear, splits: str) -> str:
    """Return the path of these splits' matrices under all of the experiment's schemes."""
    schemes = list(dict.fromkeys(experiment.schemes))
    weightings = [
        {"scheme": scheme, **plan.users_code(scheme), **experiment.model_dump(include=_WEIGHTING)}
        for scheme in schemes
    ]
    return (
        f"{CACHE}/weighted/{splits}/{plan.key('-'.join(schemes), {'weightings': weightings})}.npz"
    )


def _word2vec(plan: Plan, experiment: Linear, splits: str, dim: int) -> str:
    """Return the path of these splits' word vectors. The thesis trains them on test texts too."""
    settings = {
        "dim": dim,
        "epochs": experiment.vector_epochs,
        "transductive": experiment.protocol == "original",
    }
    return f"{CACHE}/word2vec/{splits}/{plan.key(f'k{dim}', settings)}.npz"
