"""Finished fits, kept so that a job with a further scheme, seed or setting runs only what is new.

A job per fit would do the same, but most fits take less time than a job takes to start.
"""

import hashlib
import os
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from termwise.core.errors import InputError
from termwise.core.files import reading
from termwise.experiments.fingerprints import short_hash
from termwise.experiments.results import CACHE, Results, load_results

if TYPE_CHECKING:
    from termwise.experiments.job import Job

# This variable lists the rules and files that a run was told to force, or * for all. They fit anew.
FORCED = "TERMWISE_FORCED"
# These settings and inputs say which fits a job has, or hold a part for each of them. A fit's key
# covers its own part, so they stay out of what all fits share.
_PER_FIT = {"grid", "seeds", "inputs", "splits", "schemes", "weighted", "word2vec"}


class FitStore:
    """The results of single fits, a file each. A store without a `folder` keeps nothing.

    A file's name is a hash of the fit's `key` and of `shared`, which is all else that the fit
    depends on: the code, the job's settings and the content of its data. Both must suit JSON.
    """

    reused_seconds = 0.0  # what the fits that this process reused once took; its job counts them

    def __init__(
        self, folder: Path | None = None, shared: object = None, reuses: bool = True
    ) -> None:
        self._folder = folder
        self._shared = shared
        self._reuses = reuses
        self._paid_for: set[Path] = set()  # the fits whose time the job's cost already has

    @classmethod
    def of(cls, job: "Job") -> "FitStore":
        """Return the store of the job that a script was given."""
        settings = {key: value for key, value in job.params.settings.items() if key not in _PER_FIT}
        inputs = {
            name: _checksums(path) for name, path in job.input.items() if name not in _PER_FIT
        }
        prefix, _, output = job.output[0].rpartition(f"{CACHE}/")
        folder = Path(f"{prefix}{CACHE}", output.partition("/")[0], "fits")
        forced = os.environ.get(FORCED, "").split()
        is_forced = any(target in ("*", job.rule) or target.endswith(output) for target in forced)
        return cls(folder, [job.params.code, settings, inputs], reuses=not is_forced)

    def load(self, key: object) -> Results | None:
        """Return the stored results of this fit, or None if it has to be fitted."""
        if not (self._folder and self._reuses):
            return None
        path = self._folder / self._file_name(key)
        try:
            tables = load_results(path)
        except InputError:  # missing or damaged: either way it is fitted again
            return None
        seconds = tables.pop("cost")[0]["seconds"]
        if path not in self._paid_for:
            self._paid_for.add(path)
            FitStore.reused_seconds += seconds
        print(f"reused: {key}")
        return Results(tables)

    def save(self, key: object, results: Results, seconds: float) -> None:
        """Store the results of a fit, with the CPU seconds that it took."""
        if self._folder:
            path = self._folder / self._file_name(key)
            self._paid_for.add(path)
            Results({**results.tables, "cost": [{"seconds": seconds}]}).save(path)

    def results(self, key: object, fit: Callable[[], Results]) -> Results:
        """Return the stored results of this fit, or else call `fit` and store what it returns."""
        results = self.load(key)
        if results is None:
            start = time.process_time()
            results = fit()
            self.save(key, results, time.process_time() - start)
        return results

    def _file_name(self, key: object) -> str:
        return f"{short_hash([self._shared, key], 24)}.json.gz"


def digest(*arrays: np.ndarray) -> str:
    """Return a short hash of the arrays' shapes and values."""
    hasher = hashlib.sha256()
    for array in arrays:
        hasher.update(f"{array.shape}".encode())
        hasher.update(np.ascontiguousarray(array).data)
    return hasher.hexdigest()[:16]


def _checksums(path: str) -> list[tuple[int, int]]:
    """Return the checksum and size of each member of a cached file, which is a zip."""
    with reading(path, "cached"), zipfile.ZipFile(path) as archive:
        return [(member.CRC, member.file_size) for member in archive.infolist()]
