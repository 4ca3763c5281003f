"""What every rule's script does around its work: logging, clean errors and accounting."""

import gc
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from termwise.core.errors import InputError
from termwise.core.job_notice import show_first_notice
from termwise.core.printable import printable
from termwise.experiments.fit_store import FitStore
from termwise.experiments.own_code import noting_reads
from termwise.experiments.results import CACHE
from termwise.experiments.usage import note_usage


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
            noting_reads(_own_code(job), [*job.input, *job.output]),
        ):
            yield job
        note_usage(job.rule, job.input, job.output, time.process_time() + FitStore.reused_seconds)
        # Else Python takes every module apart as it exits, which costs 0.3 s once numba is loaded.
        gc.freeze()
    except InputError as error:
        is_cached = f"{CACHE}/" in str(error).partition(": ")[0] and "damaged" in str(error)
        _fail(job, f"error: {error}" + ("\nDelete it and run again." if is_cached else ""))
    except OSError as error:
        # A failed write names no file, and all others go through atomic_write.
        _fail(job, f"error: {error.filename or job.log[0]}: {error.strerror or error}")
    except Exception:
        _fail(job, traceback.format_exc(), status=1)


def _own_code(job: Any) -> list[tuple[str, str]]:
    """Return the address and folder of each method or scheme of the user's that the job runs."""
    settings = job.params.get("settings") or {}
    parts = [settings, *settings.get("weightings", [])]
    return [
        (part.get("method") or part["scheme"], part["folder"]) for part in parts if "folder" in part
    ]


def _fail(job: Any, message: str, status: int = 2) -> None:
    print(printable(message), file=sys.stderr)
    with suppress(OSError), Path(job.log[0]).open("a", encoding="utf-8") as log:
        print(message, file=log)
    raise SystemExit(status) from None
