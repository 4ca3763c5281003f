"""The datasets that a study can name: the built-in ones as it amends them, and the user's own."""

from pathlib import Path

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
        entry.update(
            path=path,
            reader=entry["original_reader"],
            credit=f"The paper's own data, read from {Path(path).name}.",
        )
    for dataset in study.datasets:
        datasets[dataset.name] = _users_entry(dataset, "data") | {"reader": "table"}
    for collection in study.collections:
        how_to_read = {"reader": "tables", "parts": ["test"]}
        datasets[collection.name] = _users_entry(collection, "collection") | how_to_read
    return datasets


def _users_entry(data: Dataset | Collection, noun: str) -> Entry:
    """Return an entry like the catalog's for the user's data: its paths, options and credit."""
    return {
        **data.model_dump(include=set(PATH_KEYS), exclude_none=True),
        "options": data.model_dump(exclude={"name", *PATH_KEYS}, exclude_none=True),
        "credit": f"Your own {noun}, read from {Path(data.path).name}.",
    }
