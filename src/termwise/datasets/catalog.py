"""The built-in datasets, and the tasks that a dataset gives."""

from collections.abc import Mapping
from copy import deepcopy
from functools import cache
from typing import Any, Required, TypedDict

import yaml

from termwise.core.workflow_files import workflow_root


class FileEntry(TypedDict, total=False):
    """One file of a dataset in workflow/datasets.yaml: its checksum and where to get it."""

    name: Required[str]  # its path in a mirror
    sha256: Required[str]
    published_sha256: str  # of the whole archive, and accepted too
    url: str
    parts: list[int]  # the first and last number for `{part}` in the URL; the parts are joined
    member: str  # its name inside the zip archive at the URL
    wheel: str  # a requirement for pip, in place of a URL
    conda: dict[str, str]  # a `channel` and a `folder`, in place of a URL
    members: str  # a pattern for the members of a .tar.gz that are read and checked
    label: str  # of every text in it


class Entry(TypedDict, total=False):
    """One dataset in workflow/datasets.yaml, or one of a study's own. Cache keys hash it."""

    credit: str
    reader: str
    files: list[FileEntry]
    source: str  # what stands for the first folder of a file's name in its URL
    vectors: str  # the folder of pretrained word vectors in their conda package

    # Of texts to classify, or to train word vectors on.
    tokenizer: str
    classes: list[str]
    multi_label: bool
    one_against_rest: bool  # each class gives a task of its own
    unlabelled: bool
    draw: list[int]  # the sizes that the soft cosine paper draws for training and test
    stand_in: str  # how this data differs from the paper's
    original_reader: str  # reads a user's copy of the paper's own data

    # Of a collection for search.
    parts: list[str]  # the names of its sets of judged queries
    members: list[str]  # the archive's files of documents, of queries and of judgements
    grades: dict[str, int]  # by the code that the judgements have for them
    document_field: int  # where a line of judgements has the document's number
    irrelevant: int  # the highest grade that does not count
    header_lines: int
    columns: list[int]  # of the grade, and of the first and second sentence of a pair
    paraphrases: bool

    # Of a user's own data, which has these paths in place of `files`.
    path: str
    test: str
    queries: str
    judgements: str
    options: dict[str, Any]  # keywords for its reader


def builtin_datasets() -> dict[str, Entry]:
    """Return the catalog by name, as a copy that the caller may change."""
    return deepcopy(_catalog())


@cache
def _catalog() -> dict[str, Entry]:
    path = workflow_root() / "workflow/datasets.yaml"
    datasets = yaml.load(path.read_bytes(), yaml.CSafeLoader)
    for entry in datasets.values():
        if "source" in entry:
            for file in entry["files"]:
                file.setdefault("url", entry["source"] + file["name"].partition("/")[2])
    return datasets


def files_by_name(datasets: Mapping[str, Entry]) -> dict[str, FileEntry]:
    """Return the files of all these datasets, by their paths in a mirror."""
    return {file["name"]: file for entry in datasets.values() for file in entry.get("files", [])}


def tasks_of(datasets: Mapping[str, Entry]) -> dict[str, tuple[str, str | None]]:
    """Return each classification task's dataset, and any class that stands against the rest."""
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
    """Return each search task's collection, and the part of its queries that the task asks.

    A collection's first part has the collection's name, and each other part adds its own.
    """
    return {
        f"{name}-{part}" if at else name: (name, part)
        for name, entry in datasets.items()
        for at, part in enumerate(entry.get("parts", ()))
    }
