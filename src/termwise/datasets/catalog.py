"""The datasets that a study can name: the built-in ones, as amended by its config."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from termwise.core.workflow_files import workflow_root

Entry = dict[str, Any]


def builtin_datasets() -> dict[str, Entry]:
    path = workflow_root() / "workflow/datasets.yaml"
    datasets = yaml.load(path.read_bytes(), yaml.CSafeLoader)
    for entry in datasets.values():
        for file in entry["files"] if "source" in entry else ():
            file.setdefault("url", entry["source"] + file["name"].partition("/")[2])
    return datasets


def study_datasets(config: Mapping[str, Any]) -> dict[str, Entry]:
    """An entry has either `files`, which are fetched, or the `path` of the user's own data."""
    datasets = builtin_datasets()
    for file in files_by_name(datasets).values():
        file["sha256"] = config["checksums"].get(file["name"], file["sha256"])
    for name, path in config["originals"].items():
        entry = datasets[name]
        del entry["files"], entry["stand_in"]
        entry.update(
            path=path,
            reader=entry["original_reader"],
            credit=f"The paper's own data, read from {Path(path).name}.",
        )
    for own in config["datasets"]:
        options = {key: value for key, value in own.items() if key not in ("name", "path", "test")}
        datasets[own["name"]] = {
            **{key: own[key] for key in ("path", "test") if key in own},
            "reader": "table",
            "tokenizer": "words",
            "options": options,
            "credit": f"Your own data, read from {Path(own['path']).name}.",
        }
    for own in config.get("collections", ()):
        datasets[own["name"]] = {
            **{key: own[key] for key in ("path", "queries", "judgements") if key in own},
            "reader": "tables",
            "parts": ["test"],
            "options": {key: own[key] for key in ("text", "id") if key in own},
            "credit": f"Your own collection, read from {Path(own['path']).name}.",
        }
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


def search_tasks_of(datasets: Mapping[str, Entry]) -> dict[str, tuple[str, str]]:
    """Task -> its collection, and the part of its queries. The first part needs no suffix."""
    return {
        f"{name}-{part}" if at else name: (name, part)
        for name, entry in datasets.items()
        for at, part in enumerate(entry.get("parts", ()))
    }
