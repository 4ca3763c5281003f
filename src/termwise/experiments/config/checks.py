"""What a study must get right across its keys: names that exist, and experiments that fit."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from termwise.algorithms.weighting.schemes import scheme_of
from termwise.core.errors import InputError, unknown_choice
from termwise.core.workflow_files import workflow_root
from termwise.datasets.catalog import (
    Entry,
    builtin_datasets,
    files_by_name,
    search_tasks_of,
    tasks_of,
)
from termwise.experiments.config.claim_checks import (
    check_chosen_columns,
    check_chosen_values,
    check_claim,
    check_published,
    methods_of,
)
from termwise.experiments.config.claim_files import stated_in_folder
from termwise.experiments.config.experiments import Comparison, Experiment, Knn, Linear, Search
from termwise.experiments.config.study import Study
from termwise.methods.former_names import refuse_former_name
from termwise.methods.knn import Knn as KnnMethod
from termwise.methods.loading import with_settings
from termwise.methods.registry import METHODS, resolve


def check_study(study: Study) -> None:
    """Raise an error that names the place of the first fault."""
    if not any(study.experiments()):
        raise InputError("no experiment: fill `comparison`, `linear`, `knn` or `search`")
    catalog = builtin_datasets()
    _check_top_level_names(study, catalog)
    _check_variants(study)
    for place, experiment in study.experiments():
        _check_data(study, catalog, experiment, place)
        for index, name in enumerate(experiment.methods):
            with _at(f"{place}.methods[{index}]"):
                _check_method(study, experiment, name)
        schemes = experiment.schemes if isinstance(experiment, Linear) else []
        for index, name in enumerate(schemes):
            with _at(f"{place}.schemes[{index}]"):
                scheme_of(name, study.code_folder)
    _check_comparisons(study)
    _check_reporting(study)


def check_sample(study: Study) -> None:
    """Raise an error if the key `sample` names a value that none of the study's results has.

    Only the target `sample` asks this, as `--config` may replace the experiments that it names.
    """
    for index, choice in enumerate(study.sample):
        with _at(f"sample[{index}]"):
            check_chosen_values(choice, study)


@contextmanager
def _at(place: str) -> Iterator[None]:
    """Put `place` before the message of any input error that the block raises."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def _check_known(place: str, kind: str, names: Iterable[str | None], choices: list[str]) -> None:
    """Raise an error for the first name that is none of the choices. None is a key left out."""
    for name in names:
        if name is not None and name not in choices:
            raise InputError(f"{place}: {unknown_choice(kind, name, choices)}")


def _check_top_level_names(study: Study, catalog: dict[str, Entry]) -> None:
    """Check that the names outside the experiments exist, and that no new name is taken."""
    shipped = [path.stem for path in sorted(workflow_root().glob("workflow/studies/*.yaml"))]
    _check_known("reproduces", "study", [study.reproduces], ["nothing", *shipped])
    _check_known("checksums", "file", study.checksums, list(files_by_name(catalog)))
    stand_ins = [name for name, entry in catalog.items() if "original_reader" in entry]
    _check_known("originals", "stand-in", study.originals, stand_ins)
    built_in = {*catalog, *tasks_of(catalog), *search_tasks_of(catalog)}
    users_names = [dataset.name for dataset in study.datasets]
    users_names += [collection.name for collection in study.collections]
    names_by_key = {
        "datasets": [*built_in, *users_names],
        "embeddings": [*(embedding.name for embedding in study.embeddings), *study.vectors],
        "variants": [*METHODS, *study.variants],
    }
    for key, names in names_by_key.items():
        if repeated := {name for name in names if names.count(name) > 1}:
            raise InputError(f"{key}: the name {min(repeated)!r} is already taken")


def _check_variants(study: Study) -> None:
    for name, variant in study.variants.items():
        with _at(f"variants.{name}"):
            with_settings(resolve(variant.of, folder=study.code_folder), variant.settings)


def _check_data(
    study: Study, catalog: dict[str, Entry], experiment: Experiment, place: str
) -> None:
    """Check the names of the experiment's tasks and vectors."""
    if isinstance(experiment, Knn):
        embeddings = [*(embedding.name for embedding in study.embeddings), *study.vectors]
        _check_known(f"{place}.embedding", "embedding", [experiment.embedding], embeddings)
        _check_known(f"{place}.quantized", "embedding", [experiment.quantized], embeddings)
    else:
        _check_known(f"{place}.vectors", "vectors", [experiment.vectors], list(study.vectors))
    if isinstance(experiment, Search):
        collections = [*search_tasks_of(catalog), *(data.name for data in study.collections)]
        _check_known(f"{place}.tasks", "collection", experiment.tasks, collections)
        _check_known(f"{place}.tune_on", "collection", experiment.tune_on, collections)
        pairs = [name for name, entry in catalog.items() if entry.get("paraphrases")]
        _check_known(f"{place}.paraphrases", "paraphrases", experiment.paraphrases, pairs)
        return
    tasks = [*tasks_of(catalog), *(dataset.name for dataset in study.datasets)]
    _check_known(f"{place}.tasks", "dataset", experiment.tasks, tasks)
    with_several_labels = {name for name, entry in catalog.items() if entry.get("multi_label")}
    with_several_labels |= {dataset.name for dataset in study.datasets if dataset.multi_label}
    for task in experiment.tasks:
        if task in with_several_labels and not isinstance(experiment, Comparison):
            raise InputError(
                f"{place}: {task} has several labels a text, which only a `comparison` takes"
            )
        if task in with_several_labels and getattr(experiment, "class_names", False):
            raise InputError(f"{place}: {task} has several labels a text; `class_names` gives one")


def _check_method(study: Study, experiment: Experiment, name: str) -> None:
    """Check that the method exists, suits this kind of experiment and gets what it needs."""
    variant = study.variants.get(name)
    if not variant:
        refuse_former_name(name, type(experiment).__name__.lower())
    method = resolve(variant.of if variant else name, study.code_folder)
    if isinstance(experiment, Knn):
        if not isinstance(method, KnnMethod):
            raise InputError(f"{name} is no kNN method; list it under `linear` or `comparison`")
    elif isinstance(experiment, Search) and not isinstance(method, KnnMethod):
        raise InputError(f"{name} is a classifier, and cannot search")
    elif method.needs.vectors == "required" and not experiment.vectors:
        raise InputError(f"{name} needs the key `vectors`")
    leaves_texts_unlabelled = isinstance(experiment, Comparison) and experiment.has_few_labels
    if method.needs.unlabelled and not leaves_texts_unlabelled:
        raise InputError(
            f"{name} needs unlabelled texts, which `per_class` or `budget` of a `comparison` leaves"
        )


def _check_reporting(study: Study) -> None:
    """Check the keys that say what the report makes of the results."""
    methods = methods_of(study)
    _check_known("baseline", "method", [study.baseline], methods)
    published = dict.fromkeys(score.method for score in study.published)
    _check_known("labels", "method", study.labels, [*dict.fromkeys([*methods, *published])])
    with _at("published"):
        check_published(study)
    for index, choice in enumerate(study.sample):
        with _at(f"sample[{index}]"):
            check_chosen_columns(choice)
    for index, claim in enumerate(study.claims):
        with _at(f"claims[{index}] ({claim.id})"):
            earlier = [*stated_in_folder(study.reproduces), *study.claims[:index]]
            if any(claim.id == earlier_claim.id for earlier_claim in earlier):
                raise InputError("the id is already taken")
            check_claim(claim, study)


def _check_comparisons(study: Study) -> None:
    """Check that all comparisons share splits and vectors, as a report pairs their methods."""
    other_names = [linear.name for linear in study.linear] + [knn.name for knn in study.knn]
    first_vectors = next((entry.vectors for entry in study.comparison if entry.vectors), None)
    for index, experiment in enumerate(study.comparison):
        place = f"comparison[{index}]"
        first = study.comparison[0]
        if experiment.name in other_names:
            raise InputError(f"{place}: the name {experiment.name!r} is already taken")
        namesake = next(entry for entry in study.comparison if entry.name == experiment.name)
        for key in (*experiment.labelling, *namesake.labelling):
            if getattr(experiment, key) != getattr(namesake, key):
                raise InputError(f"{place}: another `{key}` needs another `name`")
        if (experiment.folds, experiment.test_parts) != (first.folds, first.test_parts):
            key = "folds" if first.folds else "splits"
            raise InputError(f"{place}.{key}: must be {first.test_parts}, as in the earlier ones")
        if experiment.vectors not in (None, first_vectors):
            raise InputError(f"{place}.vectors: must be {first_vectors}, as in the earlier ones")
