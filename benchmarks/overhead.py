"""Where the CPU time of a Snakemake run goes."""

import json
import os
import resource
import subprocess
import time
import uuid
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from termwise.cli.run import snakemake_command
from termwise.core.errors import InputError
from termwise.core.files import write_text

CORES = 2

_PROBE = Path(__file__).resolve().parent / "probe"
_RECORDS = Path("logs", "overhead")


def run_probed(folder: Path, arguments: Sequence[str], output: IO[Any] | None = None) -> int:
    """Run Snakemake in `folder`, which also holds the records and the kernel cache."""
    records = folder.resolve() / _RECORDS
    records.mkdir(parents=True, exist_ok=True)
    paths = [str(_PROBE), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(paths),
        "TERMWISE_PROBE": str(records),
        "NUMBA_CACHE_DIR": str(records / "kernels"),
    }
    command = snakemake_command([*arguments, f"--cores={CORES}"])
    cpu, start = _children_seconds(), time.perf_counter()
    try:
        return subprocess.run(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        ).returncode
    finally:
        run = {"cpu": _children_seconds() - cpu, "wall": time.perf_counter() - start}
        write_text(records / f"run-{uuid.uuid4().hex}.json", json.dumps(run))


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def account(folder: Path) -> dict[str, Any]:
    """Sums over all probed runs in `folder`. The kinds of `seconds` add up to their CPU time."""
    jobs, runs = _records(folder, "job"), _records(folder, "run")
    if not jobs:
        raise InputError(f"{folder}: no job has run there under this benchmark")
    seconds: dict[str, float] = defaultdict(float)
    for job in jobs:
        for kind, value in job["seconds"].items():
            seconds[kind] += value
    seconds["scheduler"] = sum(record["seconds"] for record in _records(folder, "scheduler"))
    # No process sees its own last moments, or the shell that started it.
    seconds["exit"] += sum(run["cpu"] for run in runs) - sum(seconds.values())
    compiled = Counter(tuple(kernel) for job in jobs for kernel in job["compiled"])
    return {
        "jobs": len(jobs),
        "seconds": dict(seconds),
        "wall": sum(run["wall"] for run in runs),
        "kernels": len({name for name, _ in compiled}),
        "signatures": len(compiled),
        "recompiled": sorted(name for (name, _), count in compiled.items() if count > 1),
    }


def _records(folder: Path, kind: str) -> list[dict[str, Any]]:
    return [json.loads(path.read_bytes()) for path in (folder / _RECORDS).glob(f"{kind}-*.json")]
