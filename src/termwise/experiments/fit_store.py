"""Finished fits, kept so that a job with a further scheme, seed or setting runs only what is new.

A job per fit would do the same, but most fits take less time than a job takes to start.
"""

import hashlib
import json
import os
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from termwise.core.errors import InputError
from termwise.core.files import reading
from termwise.experiments.results import CACHE, Results, load_results

# The rules and files whose jobs a run was told to force, or * for all. Those fit anew.
FORCED = "TERMWISE_FORCED"
# These say which fits a job has, or hold one part for each. A fit's own key covers them.
_PER_FIT = {"grid", "seeds", "inputs", "splits", "schemes", "weighted", "word2vec"}


class FitStore:
    """A fit's file is named by the code, the settings and the content of the data behind it."""

    reused_seconds = 0.0  # in this process: they count to the cost of its job

    def __init__(
        self, folder: Path | None = None, shared: object = None, reuses: bool = True
    ) -> None:
        self._folder, self._shared, self._reuses = folder, shared, reuses
        self._paid_for: set[Path] = set()  # the fits whose time the job's cost already has

    @classmethod
    def of(cls, job: Any) -> "FitStore":
        """Return the store of the job that a script was given."""
        settings = {k: v for k, v in job.params.settings.items() if k not in _PER_FIT}
        inputs = {name: _content(path) for name, path in job.input.items() if name not in _PER_FIT}
        prefix, _, name = job.output[0].rpartition(f"{CACHE}/")
        folder = Path(f"{prefix}{CACHE}", name.partition("/")[0], "fits")
        forced = os.environ.get(FORCED, "").split()
        is_forced = "*" in forced or job.rule in forced or any(f.endswith(name) for f in forced)
        return cls(folder, [job.params.code, settings, inputs], reuses=not is_forced)

    def load(self, key: object) -> Results | None:
        try:
            tables = load_results(self._path(key)) if self._folder and self._reuses else None
        except InputError:  # missing or damaged: either way it is fitted again
            return None
        if tables is None:
            return None
        seconds = tables.pop("cost")[0]["seconds"]
        if self._path(key) not in self._paid_for:
            self._paid_for.add(self._path(key))
            FitStore.reused_seconds += seconds
        print(f"reused: {key}")
        return Results(tables)

    def save(self, key: object, results: Results, seconds: float) -> None:
        if self._folder:
            self._paid_for.add(self._path(key))
            Results({**results.tables, "cost": [{"seconds": seconds}]}).save(self._path(key))

    def results(self, key: object, fit: Callable[[], Results]) -> Results:
        if (results := self.load(key)) is None:
            start = time.process_time()
            results = fit()
            self.save(key, results, time.process_time() - start)
        return results

    def _path(self, key: object) -> Path:
        name = hashlib.sha256(json.dumps([self._shared, key], sort_keys=True).encode()).hexdigest()
        return Path(self._folder or "", f"{name[:24]}.json.gz")


def digest(*arrays: np.ndarray) -> str:
    found = hashlib.sha256()
    for array in arrays:
        found.update(f"{array.shape}".encode())
        found.update(np.ascontiguousarray(array).data)
    return found.hexdigest()[:16]


def _content(path: str) -> list[tuple[int, int]]:
    """A cached file is a zip, which lists its members' checksums."""
    with reading(path, "cached"), zipfile.ZipFile(path) as archive:
        return [(member.CRC, member.file_size) for member in archive.infolist()]
