"""Where `predict` and `search` write."""

import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO

from termwise.cli.arguments import check_output, check_standard_output
from termwise.core.files import atomic_write


def names_json_lines(out: str | None) -> bool:
    return (out or "").lower().endswith((".jsonl", ".ndjson"))


def opened(out: str | None, inputs: tuple[str | int, ...]) -> AbstractContextManager[IO[bytes]]:
    check_standard_output(*inputs)
    if out is None or out in ("-", "/dev/stdout"):
        return nullcontext(sys.stdout.buffer)
    target = Path(out)
    if target.is_fifo() or target.is_char_device():
        return target.open("wb")
    check_output(out, *inputs)
    return atomic_write(target)


def flush(out: IO[bytes], text: str) -> None:
    out.write(text.encode(errors="backslashreplace"))
    out.flush()
