"""Messages for people."""

import sys
from collections.abc import Iterator
from itertools import chain, islice

from termwise.core.printable import printable


def tell(*lines: str) -> None:
    for line in lines:
        # On a terminal, a progress bar may hold the line; it redraws itself on the next.
        print("\r\x1b[K" * sys.stderr.isatty() + printable(line), file=sys.stderr)


def counting(batches: Iterator[list[str]]) -> Iterator[list[str]]:
    """With a progress bar from the second batch on: tqdm is slow to import."""
    yield from islice(batches, 1)
    for second in batches:
        from tqdm import tqdm

        with tqdm(unit=" rows", delay=1, leave=False, disable=None) as bar:
            for batch in chain([second], batches):
                yield batch
                bar.update(len(batch))
