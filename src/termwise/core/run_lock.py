"""Tell a live run from a killed one. Snakemake's own locks outlive a kill; an `flock` does not."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from termwise.core.errors import InputError

_RUNNING = Path(".snakemake", "running")


def _flock(descriptor: int, alone: bool = False) -> None:
    """Take a shared lock on the file or, if `alone`, an exclusive one without waiting for it."""
    if sys.platform == "win32":
        raise OSError("Windows has no flock")
    import fcntl

    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)


def mark_running() -> None:
    """Mark the current folder as in use by a run, for as long as this process lives."""
    with suppress(OSError):
        _flock(os.open(_RUNNING, os.O_RDWR | os.O_CREAT, 0o666))


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Refuse a folder in which a run is live, and unlock one in which a run was killed."""
    (folder / _RUNNING).parent.mkdir(parents=True, exist_ok=True)
    with (folder / _RUNNING).open("a+") as file:
        try:
            _flock(file.fileno(), alone=True)
        except BlockingIOError:
            raise InputError(
                f"{folder}: another run is at work there; wait for it, or choose another --out"
            ) from None
        except OSError:
            pass  # Without flock, Snakemake's locks are all there is to go by.
        else:
            shutil.rmtree(folder / ".snakemake" / "locks", ignore_errors=True)
            # The workflow joins in, and holds the folder even if this process is killed.
            _flock(file.fileno())
        yield
