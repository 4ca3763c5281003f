"""What a claim leaves unsaid, and whether the study can test it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from termwise.core.errors import InputError, unknown_choice
from termwise.core.user_code import load_object
from termwise.datasets.catalog import builtin_datasets, dataset_of, search_tasks_of, tasks_of
from termwise.experiments.config.claims import Part, Selection, StatedClaim
from termwise.experiments.config.experiments import GIVEN, Experiment, Knn, Linear, Search
from termwise.experiments.config.study import Study
from termwise.statistics.difference import FEWEST_DATASETS
from termwise.statistics.metrics import CHOOSING_METRICS, METRICS, SEARCH_METRICS

# The columns of a `linear` experiment's scores, and the keys that list their values.
_LINEAR_COLUMNS = {
    "scheme": "schemes",
    "C": "C",
    "dim": "dims",
    "learning_rate": "learning_rates",
    "classifier_rate": "classifier_rates",
    "steps": "steps",
    "classifier": "classifiers",
    "vector_epochs": "vector_epochs",
    "gamma": "gammas",
}
# What a plan knows of its results before they exist, and so what `reads` and `sample` choose by.
_CHOOSING_COLUMNS = ("experiment", "method", "task", "job", "training_run", *_LINEAR_COLUMNS)
_METRICS = {Search: SEARCH_METRICS, Knn: (*CHOOSING_METRICS, "purity")}


def completed(leaf: Part, study: Study) -> Part:
    """Return the comparison with the experiments, tasks and metric that the study implies."""
    of: Selection = {"experiment": leaf.experiment, **leaf.sides[0]}
    over: Selection = {"experiment": leaf.experiment, **leaf.sides[1]}
    with_of = _experiments_with(study, of)
    with_over = _experiments_with(study, over)
    # An experiment that runs both methods comes before those that run one.
    with_both = [name for name in with_of if name in with_over]
    for side, names in ((of, with_both or with_of), (over, with_both or with_over)):
        if len(names) > 1:
            raise InputError(
                f"{side['method']} runs in the experiments {', '.join(names)}; "
                "name one as `experiment`"
            )
        side["experiment"] = names[0]
    tasks = leaf.tasks or {
        task: [task] for task in _tasks(study, of) if task in _tasks(study, over)
    }
    is_search = any(entry.name == of["experiment"] for entry in study.search)
    metric = leaf.metric or (SEARCH_METRICS[0] if is_search else study.metric)
    return leaf.model_copy(update={"of": [of], "over": [over], "tasks": tasks, "metric": metric})


def _experiments_with(study: Study, side: Selection) -> list[str]:
    """Return the experiment that this side names, or else all that hold its method's results."""
    if side["experiment"]:
        return [str(side["experiment"])]
    names = [study.pooled_with(entry.name)[0] for entry in _entries(study, side)]
    if not names:
        raise InputError(unknown_choice("method", side["method"], methods_of(study)))
    return list(dict.fromkeys(names))


def _entries(study: Study, side: Selection) -> list[Experiment]:
    """Return the entries of the study file that run this side's method."""
    entries = [entry for _, entry in study.experiments()]
    if side["experiment"]:
        names = study.pooled_with(str(side["experiment"]))
        entries = [entry for entry in entries if entry.name in names]
    return [
        entry
        for entry in entries
        if side["method"] in entry.methods
        or (side["method"] == GIVEN and isinstance(entry, Search))
    ]


def _tasks(study: Study, side: Selection) -> list[str]:
    return [task for entry in _entries(study, side) for task in entry.tasks]


def methods_of(study: Study) -> list[str]:
    """Return the names of all methods that the study runs, each once, in their order."""
    return list(dict.fromkeys(name for _, entry in study.experiments() for name in entry.methods))


def check_claim(claim: StatedClaim, study: Study) -> None:
    """Raise an error unless the study runs all that the claim compares."""
    for address in claim.addresses():
        if not callable(load_object(address, study.code_folder)):
            raise InputError(f"{address} is no function")
    for choice in claim.reads:
        check_chosen_columns(choice)
        check_chosen_values(choice, study)
    for leaf in claim.differences():
        _check_difference(completed(leaf, study), study)


def check_chosen_columns(choice: Mapping[str, object]) -> None:
    """Raise an error unless results can be chosen by every column of this mapping."""
    _check_known("column", choice, _CHOOSING_COLUMNS)


def check_chosen_values(choice: Mapping[str, Sequence[object]], study: Study) -> None:
    """Raise an error if the mapping has an experiment, method, task or setting that never runs."""
    entries = [entry for _, entry in study.experiments()]
    paraphrases = [task for entry in study.search for task in entry.paraphrases]
    values: dict[str, Iterable[object]] = {
        "experiment": [entry.name for entry in entries],
        "method": [*methods_of(study), GIVEN] if study.search else methods_of(study),
        "task": [*(task for entry in entries for task in entry.tasks), *paraphrases],
        "training_run": range(study.training_runs),
    }
    for column, key in _LINEAR_COLUMNS.items():
        values[column] = [value for entry in study.linear for value in getattr(entry, key)]
    for column, chosen in choice.items():
        if column in values:
            _check_known(column, chosen, values[column])


def _check_difference(leaf: Part, study: Study) -> None:
    """Check that both sides of a completed comparison run on its tasks, and can be paired."""
    experiment_names = [entry.name for _, entry in study.experiments()]
    tasks = [task for members in (leaf.tasks or {}).values() for task in members]
    for side in leaf.sides:
        _check_known("experiment", [side["experiment"]], experiment_names)
        _check_known("method", [side["method"]], [*methods_of(study), GIVEN])
        entries = _entries(study, side)
        if not entries:
            raise InputError(f"the experiment {side['experiment']} does not run {side['method']}")
        for task in tasks:
            if task not in _tasks(study, side):
                raise InputError(f"{side['method']} does not run on {task}")
        _check_known("metric", [leaf.metric], _METRICS.get(type(entries[0]), METRICS))
        _check_columns(leaf, side, entries)
    if leaf.sides[0] == leaf.sides[1]:
        raise InputError("`of` and `over` are the same")
    if not tasks:
        raise InputError("the two methods share no task")
    for task in tasks:
        if len({_splits(study, side, task) for side in leaf.sides}) > 1:
            raise InputError(f"the two experiments split {task} differently, so cannot be paired")
    datasets = {dataset_of(name) for name in leaf.tasks or {}}
    is_per_task = "task" in (leaf.for_every, leaf.for_any)
    if leaf.general and (len(datasets) < FEWEST_DATASETS or is_per_task):
        raise InputError(f"`general` needs a mean over {FEWEST_DATASETS} or more datasets")


def _check_columns(leaf: Part, side: Selection, entries: list[Experiment]) -> None:
    """Check the columns by which one side chooses, averages or loops, and the values it chooses."""
    columns = _LINEAR_COLUMNS if isinstance(entries[0], Linear) else {}
    _check_known("column", side, ["experiment", "method", *columns])
    looped = [column for column in (leaf.for_every, leaf.for_any) if column]
    _check_known("column", [*(leaf.mean_over or ()), *looped], ["task", *columns])
    for column in side.keys() & columns:
        values = [value for entry in entries for value in getattr(entry, columns[column])]
        wanted = side[column]
        _check_known(column, wanted if isinstance(wanted, list) else [wanted], values)


def _splits(study: Study, side: Selection, task: str) -> tuple[str, bool]:
    """Return the kind of the splits that this side has of the task, and whether copies are gone."""
    entry = next(entry for entry in _entries(study, side) if task in entry.tasks)
    return study.kind_of_splits(entry.name, task), getattr(entry, "deduplicate", False)


def check_published(study: Study) -> None:
    """Raise an error if a published score is misnamed or repeated, or none is of the study's tasks.

    A score may be of a method, or a built-in task, that the study does not run.
    """
    tasks = [task for _, entry in study.experiments() for task in entry.tasks]
    catalog = builtin_datasets()
    known_tasks = {*tasks, *tasks_of(catalog), *search_tasks_of(catalog)}
    methods = methods_of(study)
    spellings = {
        spelling.casefold(): name
        for name in methods
        for spelling in (name, study.labels.get(name, name))
    }
    for score in study.published:
        # Else the table would have two rows of one name, each with half of the figures.
        if score.method not in methods and (name := spellings.get(score.method.casefold())):
            raise InputError(f"write the method {score.method!r} as the study names it: {name}")
        if score.task not in known_tasks:
            raise InputError(unknown_choice("task", score.task, dict.fromkeys(tasks)))
    counts = Counter((score.task, score.method, score.metric) for score in study.published)
    for (task, method, metric), count in counts.items():
        if count > 1:
            raise InputError(f"the {metric} of {method} on {task} is there {count} times")
    if counts and not any(task in tasks for task, _, _ in counts):
        raise InputError("the study runs none of its tasks")


def _check_known(kind: str, names: Iterable[object], choices: Iterable[object]) -> None:
    """Raise an error for the first name that is none of the choices."""
    valid = list(dict.fromkeys(choices))
    for name in names:
        if name not in valid:
            raise InputError(unknown_choice(kind, name, valid))
