"""From what Snakemake read of the study file and the command line to a checked `Study`."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import yaml

from termwise.core.errors import InputError
from termwise.core.workflow_files import shipped_folder, workflow_root
from termwise.experiments.config.checks import check_study
from termwise.experiments.config.claim_files import read_claims, read_published
from termwise.experiments.config.faults import parsed
from termwise.experiments.config.study import (
    EXPERIMENT_KINDS,
    PATH_KEYS,
    Collection,
    Dataset,
    Study,
)

Data = TypeVar("Data", Dataset, Collection)


def load_study(config: Mapping[str, object], study_files: Sequence[str | Path] = ()) -> Study:
    """Return the study that `config` describes. With no experiments, it amends the default one."""
    source = ", ".join(map(str, study_files)) or "config"
    if "contest" in config:
        raise InputError(
            f"{source}: contest: write `comparison` instead, with `folds: 10` and without "
            "`development`. Its methods read raw text, as `termwise fit` does. For its bow, lsa "
            "and elsa, write bow_tfidf, lsa_tfidf and elsa_tfidf."
        )
    if not any(kind in config for kind in EXPERIMENT_KINDS):
        config = {**yaml.safe_load((workflow_root() / "config.yaml").read_bytes()), **config}
    folders = [Path(file).parent for file in study_files]
    content = dict(config)
    shipped_scores = shipped_folder(str(content.get("reproduces"))) / "published.csv"
    if shipped_scores.exists():
        content.setdefault("published", str(shipped_scores))
    for key, read in (("claims", read_claims), ("published", read_published)):
        if isinstance(path := content.get(key), str):
            content[key] = read(_located(path, folders))
    study = _with_located_files(parsed(Study, content, source), folders)
    try:
        check_study(study)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    return study


def _located(path: str, folders: Sequence[Path]) -> str:
    """Return where `path` exists: in the working folder, or else in the first of `folders`."""
    candidates = [Path(path), *(folder / path for folder in folders)]
    return str(next((candidate for candidate in candidates if candidate.exists()), path))


def _with_located_files(study: Study, folders: Sequence[Path]) -> Study:
    """Return the study with each of its paths looked for beside the study files too."""
    located = partial(_located, folders=folders)

    def with_located_paths(data: Data) -> Data:
        paths = data.model_dump(include=set(PATH_KEYS), exclude_none=True)
        return data.model_copy(update={key: located(path) for key, path in paths.items()})

    changes: dict[str, object] = {
        "datasets": [with_located_paths(dataset) for dataset in study.datasets],
        "collections": [with_located_paths(collection) for collection in study.collections],
        "vectors": {name: located(path) for name, path in study.vectors.items()},
        "originals": {name: located(path) for name, path in study.originals.items()},
        "code_folder": located(study.code_folder),
    }
    if "code_folder" not in study.model_fields_set:
        changes["code_folder"] = _folder_of_code(study, folders)
    return study.model_copy(update=changes)


def _folder_of_code(study: Study, folders: Sequence[Path]) -> str:
    """Return the first folder that holds all files of the study's own methods and schemes."""
    names = [name for _, experiment in study.experiments() for name in experiment.methods]
    names += [scheme for experiment in study.linear for scheme in experiment.schemes]
    names += [variant.of for variant in study.variants.values()]
    names += [address for claim in study.claims for address in claim.addresses()]
    files = [name.rpartition(":")[0] for name in names if ".py:" in name]
    for folder in (Path(), *folders):
        if all((folder / file).exists() for file in files):
            return str(folder)
    return "."
