"""What the benchmarks share: real datasets, pretrained vectors and timing.

run.py says what a benchmark must define, and section.py what it hands to the page.
"""

import csv
import os
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from termwise.core.errors import InputError
from termwise.core.workflow_files import workflow_root
from termwise.datasets.catalog import builtin_datasets
from termwise.datasets.download import fetch
from termwise.datasets.loading import read_corpus
from termwise.datasets.pretrained import located
from termwise.datasets.readers import read_documents
from termwise.experiments.usage import peak_memory_mb as peak_memory_mb
from termwise.text.corpus import Corpus

_DOWNLOADS = workflow_root() / "results" / "cache" / "downloads"


def dataset_files(name: str) -> list[Path]:
    """A built-in dataset's plain files, from TERMWISE_MIRROR or their URLs."""
    files = builtin_datasets()[name]["files"]
    for file in files:
        if not (_DOWNLOADS / file["name"]).exists():
            try:
                fetch(file, _DOWNLOADS / file["name"], os.environ.get("TERMWISE_MIRROR"))
            except InputError as error:
                sys.exit(str(error))
    return [_DOWNLOADS / file["name"] for file in files]


def corpus(name: str, files: int | None = None) -> Corpus:
    """A built-in dataset, or its first `files` files, tokenized as in the studies."""
    return read_corpus(builtin_datasets()[name], dataset_files(name)[:files])


def parts_of(name: str, step: int = 1) -> list[tuple[list[str], list[str]]]:
    """Every `step`th raw text and label of the training part, then of the test part."""
    found = read_documents(builtin_datasets()[name], dataset_files(name))
    rows = list(zip(found.texts, found.labels, found.is_test, strict=True))[::step]
    parts = [[row for row in rows if row[2] == is_test] for is_test in (False, True)]
    return [([row[0] for row in part], [row[1] for row in part]) for part in parts]


def pretrained_path() -> Path:
    return Path(located(os.environ.get("TERMWISE_VECTORS", "en_core_web_lg")))


def write_csv(path: Path, rows: Iterable[tuple[str, object]]) -> None:
    """Texts and their labels, as `termwise fit` reads them."""
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])


def timed(run: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The shortest wall time of `run` in seconds, and its result."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        result = run()
        best = min(best, time.perf_counter() - start)
    return best, result
