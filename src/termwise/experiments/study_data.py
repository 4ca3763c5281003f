"""The datasets that a study can name: the built-in ones as it amends them, and the user's own."""

from pathlib import Path
from typing import cast

from termwise.datasets.catalog import Entry, builtin_datasets, files_by_name
from termwise.experiments.config.study import PATH_KEYS, Collection, Dataset, Study


def study_datasets(study: Study) -> dict[str, Entry]:
    """Return entries by name. Each has `files` to fetch, or the `path` of the user's own data."""
    datasets = builtin_datasets()
    for file in files_by_name(datasets).values():
        file["sha256"] = study.checksums.get(file["name"], file["sha256"])
    for name, path in study.originals.items():
        entry = datasets[name]
        del entry["files"]
        entry.pop("stand_in", None)
        entry["path"] = path
        entry["reader"] = entry["original_reader"]
        entry["credit"] = f"The paper's own data, read from {Path(path).name}."
    for dataset in study.datasets:
        datasets[dataset.name] = {**_users_entry(dataset, "data"), "reader": "table"}
    for collection in study.collections:
        entry = _users_entry(collection, "collection")
        datasets[collection.name] = {**entry, "reader": "tables", "parts": ["test"]}
    return datasets


def users_paths(entry: Entry) -> list[str]:
    """Return the paths of the user's own files that the entry names; none for a built-in one."""
    return [str(entry.get(key)) for key in PATH_KEYS if key in entry]


def _users_entry(data: Dataset | Collection, noun: str) -> Entry:
    """Return an entry like the catalog's for the user's data: its paths, options and credit."""
    paths = cast(Entry, data.model_dump(include=set(PATH_KEYS), exclude_none=True))
    return {
        **paths,
        "options": data.model_dump(exclude={"name", *PATH_KEYS}, exclude_none=True),
        "credit": f"Your own {noun}, read from {Path(data.path).name}.",
    }
