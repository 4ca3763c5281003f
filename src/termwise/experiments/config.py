"""A study's config: merged, completed and checked before any job starts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from termwise.algorithms.weighting.schemes import scheme_of
from termwise.core.errors import InputError
from termwise.core.workflow_files import workflow_root
from termwise.datasets.catalog import builtin_datasets, files_by_name, search_tasks_of, tasks_of
from termwise.experiments.validation import load_schema, validated
from termwise.methods.knn import Knn
from termwise.methods.registry import resolve, retriever_named

Config = dict[str, Any]

EXPERIMENT_KINDS = ("linear", "knn", "contest", "comparison", "search")
# These say where and how much to run, and change no result.
_LOCAL_KEYS = ("mirror", "only", "reference", "code_folder")
_LATER_KEYS = ("contest", "comparison", "search", "collections")
PATH_KEYS = ("path", "test", "queries", "judgements")


def load_config(given: Mapping[str, Any], files: Sequence[str | Path] = ()) -> Config:
    """`given` comes from the command line. With no experiments, it amends the default study."""
    root = workflow_root()
    config = dict(given)
    if not any(key in config for key in EXPERIMENT_KINDS):
        config = yaml.safe_load((root / "config.yaml").read_bytes()) | config
    schema = load_schema(root / "workflow" / "schemas" / "config.yaml", _choices(config))
    source = ", ".join(map(str, files)) or "config"
    config = validated(config, schema, source)
    _check_across_keys(config, source)
    _check_contests(config, source)
    _check_several_labels(config, source)
    for kind in EXPERIMENT_KINDS:
        for index, experiment in enumerate(config[kind]):
            _check_names(experiment, kind, f"{source}: {kind}[{index}]", config["code_folder"])
    return config


def portable_settings(config: Config) -> Config:
    """What decides the results, without the paths of one machine."""
    settings = {key: value for key, value in config.items() if key not in _LOCAL_KEYS}
    settings["vectors"] = sorted(config["vectors"])
    settings["originals"] = sorted(config["originals"])
    for kind in ("datasets", "collections"):
        settings[kind] = [
            own | {key: Path(own[key]).name for key in PATH_KEYS if key in own}
            for own in config[kind]
        ]
    # Slices from before these keys existed must still merge with new ones.
    return {k: v for k, v in settings.items() if v or k not in _LATER_KEYS}


def _choices(config: Mapping[str, Any]) -> dict[str, list[str]]:
    builtin = builtin_datasets()
    own = _names(config.get("datasets"))
    vectors = _names(config.get("vectors"))
    return {
        "dataset": [*tasks_of(builtin), *own],
        "collection": [*search_tasks_of(builtin), *_names(config.get("collections"))],
        "paraphrases": [name for name, own in builtin.items() if own.get("paraphrases")],
        "file": list(files_by_name(builtin)),
        "stand-in": [name for name, entry in builtin.items() if "original_reader" in entry],
        "vectors": vectors,
        "embedding": [*_names(config.get("embeddings")), *vectors],
    }


def _names(declared: object) -> list[str]:
    """The names in a mapping or a list of entries that has not been validated yet."""
    if isinstance(declared, dict):
        return [str(name) for name in declared]
    entries = declared if isinstance(declared, list) else []
    return [str(entry["name"]) for entry in entries if isinstance(entry, dict) and "name" in entry]


def _check_across_keys(config: Config, source: str) -> None:
    if not any(config[key] for key in EXPERIMENT_KINDS):
        raise InputError(
            f"{source}: no experiment: fill `comparison`, `contest`, `linear`, `knn` or `search`"
        )
    builtin = builtin_datasets()
    datasets = [*{*builtin, *tasks_of(builtin), *search_tasks_of(builtin)}]
    datasets += _names([*config["datasets"], *config["collections"]])
    embeddings = [*_names(config["embeddings"]), *config["vectors"]]
    for key, names in (("datasets", datasets), ("embeddings", embeddings)):
        if repeated := {name for name in names if names.count(name) > 1}:
            raise InputError(f"{source}: {key}: the name {min(repeated)!r} is already taken")
    if config["mirror"] and not Path(config["mirror"]).is_dir():
        raise InputError(f"{source}: mirror: {config['mirror']} is not a folder")


def _check_several_labels(config: Config, source: str) -> None:
    several = {name for name, entry in builtin_datasets().items() if entry.get("multi_label")}
    several |= {own["name"] for own in config["datasets"] if own.get("multi_label")}
    for kind in ("linear", "knn", "contest"):
        for index, experiment in enumerate(config[kind]):
            for task in several.intersection(experiment["tasks"]):
                raise InputError(
                    f"{source}: {kind}[{index}]: {task} has several labels a text, which only a "
                    "`comparison` takes"
                )


def _check_contests(config: Config, source: str) -> None:
    """A report pairs the methods of all experiments of one kind, so these must be comparable."""
    taken = _names([*config["linear"], *config["knn"]])
    for kind in ("contest", "comparison"):
        shared: dict[str, Any] = {}
        for index, experiment in enumerate(config[kind]):
            place = f"{source}: {kind}[{index}]"
            if experiment["name"] in taken:
                raise InputError(f"{place}: the name {experiment['name']!r} is already taken")
            for key in ("folds", "splits", "vectors"):
                if key in experiment and shared.setdefault(key, experiment[key]) != experiment[key]:
                    raise InputError(
                        f"{place}.{key}: must be {shared[key]}, as in the earlier ones"
                    )
        taken += _names(config[kind])
    if config["contest"] and config["comparison"]:
        raise InputError(f"{source}: a study has either `contest` or `comparison`; make it two")


def _check_names(experiment: Config, kind: str, place: str, folder: str) -> None:
    for key in ("schemes", "methods"):
        for index, name in enumerate(experiment.get(key, [])):
            try:
                if key == "schemes":
                    scheme_of(name, folder)
                else:
                    check_method(name, kind, experiment, folder)
            except InputError as error:
                raise InputError(f"{place}.{key}[{index}]: {error}") from error


def check_method(name: str, kind: str, experiment: Mapping[str, Any], folder: str = ".") -> None:
    method = resolve(name, kind, folder)
    if kind == "knn" and not isinstance(method, Knn):
        raise InputError(f"{name} is no kNN method; list it under `linear` or `comparison`")
    if kind == "search":
        retriever_named(name, folder)
    if kind != "knn" and method.needs.vectors == "required" and "vectors" not in experiment:
        raise InputError(f"{name} needs the key `vectors`")
    if method.needs.unlabelled and "per_class" not in experiment:
        raise InputError(
            f"{name} needs unlabelled texts, which `per_class` of a `comparison` leaves"
        )
