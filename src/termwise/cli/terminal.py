"""Messages for people."""

import sys
from collections.abc import Iterator
from itertools import chain, islice

from termwise.core.printable import printable

_ERASE_LINE = "\r\x1b[K"


def tell(*lines: str) -> None:
    """Print each line on standard error, with its control characters made harmless."""
    for line in lines:
        # On a terminal, a progress bar may hold the line; it redraws itself on the next.
        erasure = _ERASE_LINE if sys.stderr.isatty() else ""
        print(erasure + printable(line), file=sys.stderr)


def counting(batches: Iterator[list[str]]) -> Iterator[list[str]]:
    """Yield the batches, with a progress bar from the second on, as tqdm is slow to import."""
    yield from islice(batches, 1)
    for second in batches:
        from tqdm import tqdm

        with tqdm(unit=" rows", delay=1, leave=False, disable=None) as bar:
            for batch in chain([second], batches):
                yield batch
                bar.update(len(batch))
