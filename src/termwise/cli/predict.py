"""`termwise predict`."""

import csv
import io
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import IO, cast

from termwise.cli.arguments import check_output, check_standard_output, read_options
from termwise.cli.terminal import counting, tell
from termwise.core.errors import InputError
from termwise.core.files import atomic_write
from termwise.core.spreadsheet import guard
from termwise.datasets.user_files.folders import Folder
from termwise.datasets.user_files.tally import counted
from termwise.datasets.user_files.unlabelled import TextReader
from termwise.models.file import load_model
from termwise.models.text_model import TextModel, strongest_words

_WORDS_PER_ROW = 5


def execute(given: Namespace) -> int:
    inputs = given.model, 0 if given.data == "-" else given.data
    check_standard_output(*inputs)
    output = _output(given.out, inputs)
    model = load_model(given.model)
    options = read_options(given)
    if given.data == "-" and sys.stdin and sys.stdin.isatty():
        tell("type one text a line, and end with Ctrl-D")
        if not (options.format or options.describes_table):
            options = replace(options, format="lines")
    reader = TextReader(options, tell, model.info.get("text_column"), given.keep_empty)
    files = None
    if given.data == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed; name a file")
        batches = reader.from_stream(cast(io.BufferedReader, sys.stdin.buffer))
    elif Path(given.data).is_dir():
        folder = Folder(Path(given.data), given.encoding)
        check_standard_output(*(folder.root / file for file in folder.files))
        batches, files = reader.from_folder(folder), map(Path.as_posix, folder.files)
    else:
        batches = reader.from_file(Path(given.data))

    with closing(batches), output as out:
        _write(out, model, batches, files, given.explain)
    return 0


def _output(out: str | None, inputs: tuple[str | int, ...]) -> AbstractContextManager[IO[bytes]]:
    if out is None or out in ("-", "/dev/stdout"):
        return nullcontext(sys.stdout.buffer)
    target = Path(out)
    if target.is_fifo() or target.is_char_device():
        return target.open("wb")
    check_output(out, *inputs)
    return atomic_write(target)


def _write(
    out: IO[bytes],
    model: TextModel,
    batches: Iterator[list[str]],
    files: Iterator[str] | None,
    explain: bool,
) -> None:
    # The header waits for the first batch, so that a refused file gives no output at all.
    rows = [["prediction", "probability", *["words"] * explain, *["file"] * bool(files)]]
    unknown = 0
    for texts in batches if out.isatty() else counting(batches):
        decisions = model._decide(texts, explain)
        columns = [decisions.labels, [f"{p:.4f}" for p in decisions.probabilities]]
        if explain:
            strongest = (strongest_words(own, _WORDS_PER_ROW) for own in decisions.words)
            columns.append([" ".join(words) for words in strongest])
        if files:
            columns.append([next(files) for _ in texts])
        rows += ([guard(cell) for cell in cells] for cells in zip(*columns, strict=True))
        _flush(out, rows)
        unknown += decisions.unknown
    _flush(out, rows)
    if unknown:
        tell(f"{counted(unknown, 'row')} without any known word, given the model's default label")


def _flush(out: IO[bytes], rows: list[list[str]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    out.write(text.getvalue().encode(errors="backslashreplace"))
    out.flush()
    rows.clear()
