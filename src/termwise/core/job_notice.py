"""Let the first job of a run that compiles say so on the terminal, and no other."""

import logging
from pathlib import Path

# The workflow deletes it as a run starts.
NOTICE_GIVEN = Path(".snakemake", "told-of-compiling")


def show_first_notice() -> None:
    """Send this job's notice of compiling to the terminal, unless an earlier job has shown one.

    Call it before standard error is sent to the job's log.
    """
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("termwise: %(message)s"))
    handler.addFilter(_is_first)
    logger = logging.getLogger("termwise.core.jit")
    logger.setLevel(logging.INFO)
    logger.handlers = [handler]


def _is_first(record: logging.LogRecord) -> bool:
    """Return True only in the one job that gets to create the marker file."""
    try:
        NOTICE_GIVEN.touch(exist_ok=False)
    except OSError:
        return False
    return True
