"""A study's config: merged, completed and checked before any job starts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from termwise.algorithms.weighting.scheme_names import SCHEMES
from termwise.core.errors import InputError
from termwise.core.workflow_files import workflow_root
from termwise.datasets.catalog import builtin_datasets, files_by_name, tasks_of
from termwise.experiments.validation import load_schema, validated
from termwise.methods.pending.names import LABELS, needs_vectors

Config = dict[str, Any]

_EXPERIMENT_LISTS = ("linear", "knn", "contest")
# These say where and how much to run, and change no result.
_LOCAL_KEYS = ("mirror", "only", "reference")


def load_config(given: Mapping[str, Any], files: Sequence[str | Path] = ()) -> Config:
    """`given` comes from the command line. With no experiments, it amends the default study."""
    root = workflow_root()
    config = dict(given)
    if not any(key in config for key in _EXPERIMENT_LISTS):
        config = yaml.safe_load((root / "config.yaml").read_bytes()) | config
    schema = load_schema(root / "workflow" / "schemas" / "config.yaml", _choices(config))
    source = ", ".join(map(str, files)) or "config"
    config = validated(config, schema, source)
    _check_across_keys(config, source)
    _check_contest(config, source)
    return config


def portable_settings(config: Config) -> Config:
    """What decides the results, without the paths of one machine."""
    settings = {key: value for key, value in config.items() if key not in _LOCAL_KEYS}
    settings["vectors"] = sorted(config["vectors"])
    settings["originals"] = sorted(config["originals"])
    settings["datasets"] = [own | {"path": Path(own["path"]).name} for own in config["datasets"]]
    if not config["contest"]:
        # Slices from before this key existed must still merge with new ones.
        del settings["contest"]
    return settings


def _choices(config: Mapping[str, Any]) -> dict[str, list[str]]:
    builtin = builtin_datasets()
    own = _names(config.get("datasets"))
    vectors = _names(config.get("vectors"))
    return {
        "scheme": list(SCHEMES),
        "contender": list(LABELS),
        "dataset": [*tasks_of(builtin), *own],
        "file": list(files_by_name(builtin)),
        "stand-in": [name for name, entry in builtin.items() if "stand_in" in entry],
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
    if not any(config[key] for key in _EXPERIMENT_LISTS):
        raise InputError(f"{source}: no experiment: fill `linear`, `knn` or `contest`")
    builtin = builtin_datasets()
    datasets = [*{*builtin, *tasks_of(builtin)}, *_names(config["datasets"])]
    embeddings = [*_names(config["embeddings"]), *config["vectors"]]
    for key, names in (("datasets", datasets), ("embeddings", embeddings)):
        if repeated := {name for name in names if names.count(name) > 1}:
            raise InputError(f"{source}: {key}: the name {min(repeated)!r} is already taken")
    if config["mirror"] and not Path(config["mirror"]).is_dir():
        raise InputError(f"{source}: mirror: {config['mirror']} is not a folder")


def _check_contest(config: Config, source: str) -> None:
    """The report pairs the methods of all contest experiments, so these must be comparable."""
    taken = _names([*config["linear"], *config["knn"]])
    shared: dict[str, Any] = {}
    for index, experiment in enumerate(config["contest"]):
        place = f"{source}: contest[{index}]"
        if experiment["name"] in taken:
            raise InputError(f"{place}: the name {experiment['name']!r} is already taken")
        for method in filter(needs_vectors, experiment["methods"]):
            if "vectors" not in experiment:
                raise InputError(f"{place}: {method} needs the key `vectors`")
        for key in ("folds", "vectors"):
            if key in experiment and shared.setdefault(key, experiment[key]) != experiment[key]:
                raise InputError(f"{place}.{key}: must be {shared[key]}, as in the earlier ones")
