"""What every rule's script does around its work: logging, clean errors and accounting."""

import gc
import json
import re
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from termwise.core.errors import InputError
from termwise.core.files import write_text
from termwise.core.job_notice import show_first_notice
from termwise.experiments.fit_store import FitStore


def usage_path(output: str) -> Path:
    """Where the job that wrote `output` noted its cost and its inputs."""
    return Path(f"{output}.usage.json")


@contextmanager
def running(job: Any) -> Iterator[Any]:
    """`job` is the object that a script is given: its input, output, params and log."""
    show_first_notice()
    # What the imports made stays, so the collector need not go through it again and again.
    gc.freeze()
    try:
        with (
            Path(job.log[0]).open("w", encoding="utf-8", buffering=1) as log,
            redirect_stdout(log),
            redirect_stderr(log),
        ):
            yield job
        _note_usage(job)
        # Else Python takes every module apart as it exits, which costs 0.3 s once numba is loaded.
        gc.freeze()
    except InputError as error:
        is_cached = str(error).startswith("results/cache/") and "damaged" in str(error)
        _fail(job, f"error: {error}" + ("\nDelete it and run again." if is_cached else ""))
    except OSError as error:
        # A failed write names no file, and all others go through atomic_write.
        _fail(job, f"error: {error.filename or job.log[0]}: {error.strerror or error}")
    except Exception:
        _fail(job, traceback.format_exc(), status=1)


def _fail(job: Any, message: str, status: int = 2) -> None:
    print(message, file=sys.stderr)
    with suppress(OSError), Path(job.log[0]).open("a", encoding="utf-8") as log:
        print(message, file=log)
    raise SystemExit(status) from None


def peak_memory_mb() -> float:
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


def _note_usage(job: Any) -> None:
    if "cache" not in Path(job.output[0]).parts[:2]:
        return
    usage = {
        "rule": job.rule,
        "cpu_seconds": round(time.process_time() + FitStore.reused_seconds, 2),
        "peak_mb": round(peak_memory_mb()),
        "inputs": [str(path) for path in job.input],
    }
    write_text(usage_path(job.output[0]), json.dumps(usage))
