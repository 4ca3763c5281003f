"""What every rule's script does around its work: logging, clean errors and accounting."""

import gc
import sys
import time
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any, NoReturn, Protocol, TypeVar

from termwise.core.errors import InputError
from termwise.core.job_notice import show_first_notice
from termwise.core.printable import printable
from termwise.experiments.fit_store import FitStore
from termwise.experiments.own_code import noting_reads
from termwise.experiments.results import CACHE
from termwise.experiments.usage import note_usage


class _Files(Protocol):
    """A job's paths, by position and, for those that have one, by name."""

    def __iter__(self) -> Iterator[str]: ...

    def __getitem__(self, position: int) -> str: ...

    def items(self) -> Iterable[tuple[str, str]]: ...


class _Params(Protocol):
    settings: Mapping[str, object]
    code: str  # a hash of the code that the job runs

    def get(self, name: str) -> Mapping[str, Any] | None: ...


class Job(Protocol):
    """What the library reads of the object `snakemake`, which every script is given."""

    rule: str
    input: _Files
    output: _Files
    log: _Files
    params: _Params


SomeJob = TypeVar("SomeJob", bound=Job)


@contextmanager
def running(job: SomeJob) -> Iterator[SomeJob]:
    """Yield the job, send what it prints to its log, and record its cost in its outputs.

    An error ends the process: with a message and status 2 for bad input, else with status 1.
    """
    show_first_notice()
    # What the imports made stays, so the collector need not go through it again and again.
    gc.freeze()
    try:
        with (
            Path(job.log[0]).open("w", encoding="utf-8", buffering=1) as log,
            redirect_stdout(log),
            redirect_stderr(log),
            noting_reads(_users_code(job), [*job.input, *job.output]),
        ):
            yield job
        note_usage(job.rule, job.input, job.output, time.process_time() + FitStore.reused_seconds)
        # Else Python takes every module apart as it exits, which costs 0.3 s once numba is loaded.
        gc.freeze()
    except InputError as error:
        message = f"error: {error}"
        file_at_fault = str(error).partition(": ")[0]
        if f"{CACHE}/" in file_at_fault and "damaged" in message:
            message += "\nDelete it and run again."
        _fail(job, message)
    except OSError as error:
        # An error without a file is the log's, as all other writes go through `atomic_write`.
        _fail(job, f"error: {error.filename or job.log[0]}: {error.strerror or error}")
    except Exception:
        _fail(job, traceback.format_exc(), status=1)


def _users_code(job: Job) -> list[tuple[str, str]]:
    """Return the address and folder of each method or scheme of the user's that the job runs."""
    settings = job.params.get("settings") or {}
    return [
        (code.get("method") or code["scheme"], code["folder"])
        for code in (settings, *settings.get("weightings", []))
        if "folder" in code
    ]


def _fail(job: Job, message: str, status: int = 2) -> NoReturn:
    """End the process, with the message both on the terminal and in the job's log."""
    print(printable(message), file=sys.stderr)
    with suppress(OSError), Path(job.log[0]).open("a", encoding="utf-8") as log:
        print(message, file=log)
    raise SystemExit(status) from None
