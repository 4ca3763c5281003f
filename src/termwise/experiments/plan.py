"""The cached files that a study needs, and the settings behind each file's name."""

import os
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from termwise.algorithms.embeddings.encoder import is_encoder
from termwise.core.errors import InputError
from termwise.core.user_code import is_address
from termwise.core.workflow_files import readable_by_snakemake
from termwise.datasets.catalog import files_by_name, search_tasks_of, tasks_of
from termwise.datasets.download import find_in_mirror, has_source
from termwise.datasets.pretrained import catalog_entry
from termwise.experiments.config.study import PATH_KEYS, Study, Variant
from termwise.experiments.fingerprints import Fingerprints, fingerprint, short_hash
from termwise.experiments.own_code import state_of_code
from termwise.experiments.results import CACHE
from termwise.experiments.study_data import study_datasets
from termwise.methods.contract import Method
from termwise.methods.loading import with_settings
from termwise.methods.registry import address_of, resolve

_PLACES = {*PATH_KEYS, "sources", "folder"}


class Plan:
    """Cached paths are made of keys: a readable label, then a hash of the settings it stands for.

    `slices` maps each slice to its result files, each with the columns to add to their rows.
    `described` maps it to the files of splits that it has statistics of, each with its settings.
    """

    def __init__(self, config: Study, fingerprints: Fingerprints) -> None:
        self.fingerprints = fingerprints
        self.users_files: set[str] = set()
        self.config = config
        self.datasets = study_datasets(config)
        self.files = files_by_name(self.datasets)
        self.tasks = tasks_of(self.datasets)
        self.mirror = config.mirror or os.environ.get("TERMWISE_MIRROR")
        self.slices: dict[str, list[tuple[str, dict[str, Any]]]] = {}
        self.described: dict[str, dict[str, Any]] = {}
        self.rankings: dict[str, str] = {}  # a TREC run's place in the study, and its cached file
        self.unavailable: dict[str, str] = {}  # each task that is left out, and the file it lacks
        self.used_datasets: set[str] = set()
        self.training_runs: dict[str, int] = {}  # of each embedding that has several
        self._settings: dict[str, dict[str, Any]] = {}
        self._methods: dict[str, tuple[Method, dict[str, Any]]] = {}

    def __getstate__(self) -> dict[str, Any]:
        """Snakemake pickles the plan for a job, and a class from a user's file has no module."""
        return vars(self) | {"_methods": {}}

    def key(self, label: str, settings: Mapping[str, Any]) -> str:
        # A label may be the address of the user's method.
        plain = re.sub(r"[^\w.-]+", "_", label, flags=re.ASCII)[-80:]
        key = f"{plain}-{short_hash(_without_places(settings))}"
        self._settings[key] = dict(settings)
        return key

    def __getitem__(self, key: str) -> dict[str, Any]:
        return self._settings[key]

    def wants(self, name: str) -> bool:
        """Say whether this run includes the slice. It leaves out one that nobody can download."""
        if self.config.only:
            return name in self.config.only
        dataset = {**search_tasks_of(self.datasets), **self.tasks}.get(name, (name,))[0]
        for file in self.datasets.get(dataset, {}).get("files", []):
            # A job may not see the mirror, so it is told what the run's first process found.
            if not has_source(file) and not self.fingerprints.of(
                file["name"], partial(self._place, file)
            ):
                self.unavailable[name] = file["name"]
        return name not in self.unavailable

    def _place(self, file: Mapping[str, Any]) -> str:
        """Return a word for where the file is, or nothing if it is nowhere."""
        if find_in_mirror(file["name"], self.mirror):
            return "mirror"
        return "cache" * Path(CACHE, "downloads", file["name"]).is_file()

    def add(self, name: str, path: str, **columns: Any) -> None:
        """Put the result file at `path` into the slice `name`."""
        results = self.slices.setdefault(name, [])
        if (path, columns) not in results:
            results.append((path, columns))

    def sources(self, dataset: str) -> list[str]:
        """Return the paths of the dataset's downloads, or of the user's own files or folders."""
        self.used_datasets.add(dataset)
        entry = self.datasets[dataset]
        if "path" in entry:
            paths = [Path(entry[key]).expanduser() for key in PATH_KEYS if key in entry]
            return [readable_by_snakemake(path) for path in paths]
        return [f"{CACHE}/downloads/{file['name']}" for file in entry["files"]]

    def is_users(self, task: str) -> bool:
        """Say whether the task is a labelled file of the user's, which is read as `fit` reads."""
        return self.datasets[self.tasks[task][0]]["reader"] == "table"

    def _content(self, name: str, paths: list[str]) -> str:
        """Return the fingerprint of the user's files behind the dataset or vectors `name`."""
        self.users_files.update(paths)
        return self.fingerprints.of(name, lambda: fingerprint([_existing(p, name) for p in paths]))

    def corpus(self, dataset: str) -> str:
        folder = "corpora/own" if self.datasets[dataset]["reader"] == "table" else "corpora"
        return f"{CACHE}/{folder}/{self.dataset_key(dataset)}.npz"

    def dataset_key(self, dataset: str) -> str:
        entry = self.datasets[dataset]
        settings = {key: entry[key] for key in entry if key not in ("credit", "stand_in")}
        if paths := [entry[key] for key in PATH_KEYS if key in entry]:
            settings["content"] = self._content(f"dataset {dataset}", paths)
        return self.key(dataset, settings | {"sources": self.sources(dataset)})

    def splits(
        self, task: str, kind: str, count: int, deduplicate: bool = False, draws: bool = False
    ) -> str:
        """The key of a task's splits. Its settings also hold the path of the task's `corpus`.

        With `draws`, each seed will draw other training rows.
        """
        dataset, positive = self.tasks[task]
        if "test" in self.datasets[dataset] or kind == "own test":
            # Further seeds would test the same rows, and pass for further evidence.
            kind, count = ("own test" if kind == "stratified" else kind), count if draws else 1
        settings = {
            "task": task,
            "corpus": self.corpus(dataset),
            "positive": positive,
            "kind": kind,
            "draw": self.datasets[dataset].get("draw"),
            "seeds": [self.config.seed + index for index in range(count)],
            "deduplicate": deduplicate,
        }
        return self.key(f"{task}-{count}x", settings)

    def texts(self, splits: str) -> str:
        """The raw texts of the corpus behind these splits."""
        return self[splits]["corpus"].replace(f"{CACHE}/corpora/", f"{CACHE}/texts/")

    def method(self, name: str) -> tuple[Method, dict[str, Any]]:
        """Return the method or variant of this name, and the settings by which a job finds it."""
        if name not in self._methods:
            self._methods[name] = self._load_method(name)
        return self._methods[name]

    def _load_method(self, name: str) -> tuple[Method, dict[str, Any]]:
        variant = self.config.variants.get(name) or Variant(of=name)
        method = resolve(variant.of, self.config.code_folder)
        address: dict[str, Any] = {"method": address_of(variant.of)}
        address |= self.own_code(variant.of)
        if variant.settings:
            address["variant"] = variant.settings
        return with_settings(method, variant.settings), address

    def own_code(self, name: str) -> dict[str, str]:
        """Return the folder and state of a user's method or scheme; nothing for one of ours."""
        if not is_address(name):
            return {}
        folder = self.config.code_folder
        state = self.fingerprints.of(name, lambda: state_of_code(name, folder))
        return {"folder": folder, "content": state}

    def needed_files(self, method: Method, splits: str, vectors: str | None) -> dict[str, str]:
        """Return the cached files that serve the method's needs; `vectors` names a study's."""
        corpus = self[splits]["corpus"]
        files = {"corpus": corpus, "texts": self.texts(splits)}
        if method.needs.vectors != "none" and vectors:
            files["vectors"] = self.vectors(vectors)
        if method.needs.encoder:
            read = {"corpus": corpus, "texts": files["texts"]}
            key = self.key(self.tasks[self[splits]["task"]][0], read)
            files["encoded"] = f"{CACHE}/encoded/{key}.npz"
        return files

    def describe(self, splits: str) -> None:
        """Report the statistics of the data behind these splits."""
        own = self[splits]
        self.described.setdefault(own["task"], {})[f"{CACHE}/splits/{splits}.npz"] = own
        self.slices.setdefault(own["task"], [])

    def slice_inputs(self, name: str) -> list[str]:
        described = self.described.get(name, {})
        corpora = {settings["corpus"] for settings in described.values()}
        return sorted({*described, *corpora, *(path for path, _ in self.slices[name])})

    def vectors(self, name: str) -> str:
        """The cached copy of the vectors that the config names, by a path or from the catalog."""
        source = self.config.vectors[name]
        what = f"vectors {name}"
        # A file or folder comes before a name. Only the run's first process can tell.
        is_file = what in self.fingerprints or not (catalog_entry(source) or is_encoder(source))
        settings: dict[str, object]
        if is_file or Path(source).expanduser().exists():
            sources = [readable_by_snakemake(Path(source).expanduser())]
            settings = {"sources": sources, "content": self._content(what, [source])}
        elif catalog_entry(source):
            settings = {"sources": self.sources(source), "catalog": source}
        else:
            settings = {"sources": [], "encoder": source}
        key = self.key(name, settings)
        return f"{CACHE}/vectors/{key}.npz"

    def downloads(self) -> list[str]:
        names = sorted(self.used_datasets)
        return [path for name in names for path in self.sources(name) if path.startswith(CACHE)]

    def record(self) -> dict[str, Any]:
        """What a slice's provenance says about the study: its settings and its data."""
        data = {
            name: {
                "credit": entry["credit"],
                "stand_in": entry.get("stand_in"),
                "sha256": {file["name"]: file["sha256"] for file in entry.get("files", [])},
            }
            for name, entry in self.datasets.items()
            if name in self.used_datasets
        }
        return {"config": self.config.portable(), "data": data}


def _existing(path: str, what: str) -> Path:
    resolved = Path(path).expanduser()
    if not resolved.exists():
        raise InputError(f"{path}: no such file or folder, for {what}")
    return resolved


def _without_places(value: object) -> object:
    """Return settings without the places of users' files, for which their content stands."""
    if isinstance(value, Mapping):
        return {key: _without_places(item) for key, item in value.items() if key not in _PLACES}
    return [_without_places(item) for item in value] if isinstance(value, list) else value
