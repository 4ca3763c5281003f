"""One progress bar in place of a workflow's account of every job, which stays in its log file."""

import logging
import sys

from tqdm import tqdm

_FORMAT = "{percentage:3.0f}%|{bar}| {n_fmt} of {total_fmt} jobs, {elapsed}"
_LINES = 10  # of progress, where standard error is no terminal
# Snakemake's answers to an interruption, which it logs as mere information.
_STOPPING = ("Terminating", "Will exit", "Cancelling")


class ProgressBar(logging.Filter):
    """A filter for the terminal's log handler that draws a bar and lets only problems pass."""

    def __init__(self) -> None:
        super().__init__()
        self._bar: tqdm | None = None

    def filter(self, record: logging.LogRecord) -> bool:
        """Return whether to show the record. One with `done` and `total` moves the bar instead."""
        if hasattr(record, "done") and hasattr(record, "total"):
            self._advance(record.done, record.total)
        elif record.levelno >= logging.WARNING or str(record.msg).startswith(_STOPPING):
            if self._bar is not None:
                self._bar.clear()
            return True
        return False

    def _advance(self, done: int, total: int) -> None:
        if not sys.stderr.isatty():
            # A file cannot be redrawn.
            if done and done * _LINES // total > (done - 1) * _LINES // total:
                print(f"{done} of {total} jobs done", file=sys.stderr, flush=True)
            return
        if self._bar is None:
            self._bar = tqdm(total=total, bar_format=_FORMAT, dynamic_ncols=True)
        self._bar.n = done
        self._bar.refresh()
        if done == total:
            self._bar.close()


def show_progress(logger: logging.Logger, total: int) -> None:
    """Replace what the logger prints to the terminal by a bar for `total` jobs."""
    for handler in logger.handlers:
        is_file = isinstance(handler, logging.FileHandler)
        if isinstance(handler, logging.StreamHandler) and not is_file:
            bar = ProgressBar()
            handler.addFilter(bar)
            bar.filter(logging.makeLogRecord({"done": 0, "total": total}))
