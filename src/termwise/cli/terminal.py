"""Messages for people."""

import re
import sys
from collections.abc import Iterator
from itertools import chain, islice

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Spell out control characters, with which a label could drive the terminal."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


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
