"""What a cached file cost, with all the jobs before it, and which data and vectors they read.

The record travels inside the file, as jobs meet only through their declared files: an `.npz` has
it as its zip comment, and a file of results as its second line.
"""

import gzip
import json
import re
import sys
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NotRequired, TypedDict

from termwise.core.files import file_sha256, reading
from termwise.experiments.results import CACHE

# Slices merge only if they agree on these files.
_SHARED = ("corpora/", "collections/", "vectors/", "embeddings/")


class Cost(TypedDict):
    """What one job took."""

    rule: str
    cpu_seconds: float
    peak_mb: int
    waits_for: NotRequired[str]  # the last job of the longest chain before it, or "" if none


class Usage(TypedDict):
    """The data and the jobs behind a cached file."""

    inputs: dict[str, str]  # the SHA-256 of each dataset and embedding
    jobs: dict[str, Cost]  # by the path of the job's first output in the cache


def note_usage(rule: str, inputs: Iterable[str], outputs: Iterable[str], seconds: float) -> None:
    """Add to a finished job's cached outputs what it and the jobs behind its inputs cost."""
    outputs = list(outputs)
    if not outputs or f"{CACHE}/" not in outputs[0]:
        return
    name = outputs[0].rpartition(f"{CACHE}/")[2]
    usage = trace(inputs)
    before = longest_chain(usage["jobs"])
    usage["jobs"][name] = Cost(
        rule=rule,
        cpu_seconds=round(seconds, 2),
        peak_mb=round(peak_memory_mb()),
        waits_for=before[-1] if before else "",
    )
    if name.startswith(_SHARED):
        # Without its key, a dataset whose content differs between slices has one name in them.
        shared_name = name if name.startswith("embeddings/") else name.rsplit("-", 1)[0]
        usage["inputs"][shared_name] = file_sha256(outputs[0])
    record = json.dumps(usage).encode()
    for output in filter(_holds_usage, outputs):
        if output.endswith(".npz"):
            with zipfile.ZipFile(output, "a") as archive:
                archive.comment = record
        else:
            with Path(output).open("ab") as file:
                file.write(gzip.compress(b"\n" + record, mtime=0))


def trace(paths: Iterable[str]) -> Usage:
    """Return the cost of every job behind these files, and the hashes of their data."""
    jobs: dict[str, Cost] = {}
    inputs: dict[str, str] = {}
    for path in filter(_holds_usage, set(map(str, paths))):
        with reading(path, "cached"):
            if record := _record_in(path):
                usage = json.loads(record)
                jobs |= usage["jobs"]
                inputs |= usage["inputs"]
    return Usage(inputs=dict(sorted(inputs.items())), jobs=dict(sorted(jobs.items())))


def longest_chain(jobs: Mapping[str, Cost]) -> list[str]:
    """Return the jobs that wait for each other and take longest together: the critical path.

    It is empty unless every job has recorded what it waited for.
    """

    def chain_to(name: str) -> list[str]:
        return [*chain_to(jobs[name]["waits_for"]), name] if name else []

    def seconds_of(chain: list[str]) -> float:
        return sum(jobs[name]["cpu_seconds"] for name in chain)

    if not all("waits_for" in job for job in jobs.values()):
        return []
    return max(map(chain_to, jobs), key=seconds_of, default=[])


def _holds_usage(path: str) -> bool:
    is_made_by_a_job = f"{CACHE}/" in path and f"{CACHE}/downloads/" not in path
    return is_made_by_a_job and path.endswith((".npz", ".json.gz"))


def _record_in(path: str) -> bytes:
    """Return the JSON that `note_usage` added to a cached file, or nothing."""
    if path.endswith(".npz"):
        with zipfile.ZipFile(path) as archive:
            return archive.comment
    return gzip.decompress(Path(path).read_bytes()).partition(b"\n")[2]


def peak_memory_mb() -> float:
    """Return the most memory that this process has held."""
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 2**20
    status = Path("/proc/self/status")
    # On Linux, getrusage also counts the parent's peak.
    if status.exists() and (peak := re.search(r"VmHWM:\s*(\d+)", status.read_text())):
        return int(peak[1]) / 2**10
    import resource

    unit = 2**20 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
