"""The entry point. A command's module is imported only when it runs, so help answers at once."""

import gc
import io
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

from termwise.cli.parser import parse
from termwise.cli.terminal import tell
from termwise.core.errors import InputError
from termwise.core.printable import printable

BAD_INPUT = 2
# As a shell reports a death by SIGINT or SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command that the arguments name, and return the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = parse(sys.argv[1:] if arguments is None else arguments)
        with _showing_notices():
            status = _command(args.command).execute(args)
        sys.stdout.flush()
        return status
    except InputError as error:
        tell(f"termwise: error: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        tell("termwise: interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        _drop_pending_output()
        return PIPE_CLOSED
    except MemoryError:
        tell("termwise: error: out of memory; try fewer rows or classes")
        return BAD_INPUT
    except OSError as error:
        tell(f"termwise: error: {error.filename or 'input or output'}: {error.strerror or error}")
        _drop_pending_output()
        return BAD_INPUT


def _command(name: str) -> ModuleType:
    """Import and return a command's module."""
    # Imports make no garbage, so hiding them from the collector saves time, now and on exit.
    gc.disable()
    try:
        return import_module(f"termwise.cli.{name}")
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def _showing_notices() -> Iterator[None]:
    """Show what the library logs and warns of as plain lines on standard error."""
    import logging  # --help does not wait for it

    class Telling(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            tell(f"termwise: {record.getMessage()}")

    logger = logging.getLogger("termwise")
    handler = Telling()
    earlier_level = logger.level
    earlier_format = warnings.formatwarning
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    warnings.formatwarning = _plain_warning  # type: ignore[assignment]
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(earlier_level)
        warnings.formatwarning = earlier_format


def _plain_warning(message: Warning | str, *place: object, **more: object) -> str:
    """Return a warning as one line, without the place in the code that raised it."""
    return printable(f"termwise: warning: {message}\n")


def _drop_pending_output() -> None:
    """Discard output that cannot be written, or Python would try again on exit and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
