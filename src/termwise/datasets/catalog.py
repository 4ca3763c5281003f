"""The built-in datasets, and the tasks that a dataset gives."""

from collections.abc import Mapping
from copy import deepcopy
from functools import cache
from typing import Any

import yaml

from termwise.core.workflow_files import workflow_root

Entry = dict[str, Any]


def builtin_datasets() -> dict[str, Entry]:
    """Return the catalog by name, as a copy that the caller may change."""
    return deepcopy(_catalog())


@cache
def _catalog() -> dict[str, Entry]:
    path = workflow_root() / "workflow/datasets.yaml"
    datasets = yaml.load(path.read_bytes(), yaml.CSafeLoader)
    for entry in datasets.values():
        for file in entry["files"] if "source" in entry else ():
            file.setdefault("url", entry["source"] + file["name"].partition("/")[2])
    return datasets


def files_by_name(datasets: Mapping[str, Entry]) -> dict[str, Entry]:
    return {file["name"]: file for entry in datasets.values() for file in entry.get("files", [])}


def tasks_of(datasets: Mapping[str, Entry]) -> dict[str, tuple[str, str | None]]:
    """Task -> its dataset, and the class that stands against the rest, if any."""
    tasks: dict[str, tuple[str, str | None]] = {}
    for name, entry in datasets.items():
        if not entry.get("unlabelled") and "parts" not in entry:
            tasks[name] = (name, None)
        if entry.get("one_against_rest"):
            tasks.update({f"{name}-{label}": (name, label) for label in entry["classes"]})
    return tasks


def dataset_of(task: str) -> str:
    """Return the dataset behind a task. Any name that the catalog lacks is a dataset of its own."""
    return _builtin_tasks().get(task, (task, None))[0]


@cache
def _builtin_tasks() -> dict[str, tuple[str, str | None]]:
    return tasks_of(builtin_datasets())


def search_tasks_of(datasets: Mapping[str, Entry]) -> dict[str, tuple[str, str]]:
    """Task -> its collection, and the part of its queries. The first part needs no suffix."""
    return {
        f"{name}-{part}" if at else name: (name, part)
        for name, entry in datasets.items()
        for at, part in enumerate(entry.get("parts", ()))
    }
