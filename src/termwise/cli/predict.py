"""`termwise predict`."""

import io
import sys
from argparse import Namespace
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import cast

from termwise.cli.answers import PREDICTIONS, Layout
from termwise.cli.arguments import check_standard_output, read_options
from termwise.cli.output import STANDARD_INPUT, Output
from termwise.cli.terminal import counting, tell
from termwise.core.errors import InputError
from termwise.datasets.user_files.folders import Folder
from termwise.datasets.user_files.tally import counted
from termwise.datasets.user_files.unlabelled import TextReader
from termwise.models.file import load_model
from termwise.models.text_model import TextModel


def execute(args: Namespace) -> int:
    """Write the model's answer to each text, and return the exit status."""
    inputs = args.model, STANDARD_INPUT if args.data == "-" else args.data
    output = Output.checked(args.out, PREDICTIONS, inputs, "jsonl" if args.jsonl else None)
    model = load_model(args.model)
    options = read_options(args)
    if args.data == "-" and sys.stdin and sys.stdin.isatty():
        tell("type one text a line, and end with Ctrl-D")
        if not (options.format or options.describes_table):
            options = replace(options, format="lines")
    # The reader appends to these the cells of the --keep columns, as it reads their texts.
    kept: dict[str, deque[str]] = {name: deque() for name in args.keep or ()}
    reader = TextReader(options, tell, model.info.get("text_column"), args.keep_empty, kept)
    files = None
    if args.data == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed; name a file")
        batches = reader.from_stream(cast(io.BufferedReader, sys.stdin.buffer))
    elif Path(args.data).is_dir():
        folder = Folder(Path(args.data), args.encoding)
        check_standard_output(*(folder.root / file for file in folder.files))
        batches = reader.from_folder(folder)
        files = map(Path.as_posix, folder.files)
    else:
        batches = reader.from_file(Path(args.data))

    threshold = model.info.get("threshold") if args.threshold is None else args.threshold
    layout = Layout(
        threshold=threshold,
        top=min(args.top, len(model.classes_)),
        explain=args.explain,
        files=files is not None,
        several=model.thresholds_ is not None,
    )
    if taken := kept.keys() & {*dict(layout.columns), "top"}:
        raise InputError(f"--keep: the output has a column {min(taken)!r}; give this one's number")
    with closing(batches):
        _write(output, model, batches, kept, files, layout)
    return 0


def _write(
    output: Output,
    model: TextModel,
    batches: Iterator[list[str]],
    kept: dict[str, deque[str]],
    files: Iterator[str] | None,
    layout: Layout,
) -> None:
    """Write the answers a batch at a time, then say how many texts got no sure one."""
    formatted = layout.as_records if output.takes_records else layout.as_rows
    unknown = 0
    unsure = 0
    with output.table([*((name, str) for name in kept), *layout.columns]) as write:
        for texts in batches if output.is_terminal else counting(batches):
            decisions = model._decide(texts, layout.explain, layout.top, layout.threshold)
            cells = {name: [column.popleft() for _ in texts] for name, column in kept.items()}
            names = [next(files) for _ in texts] if files else []
            write(formatted(decisions, cells, names))
            unknown += decisions.known.count(False)
            unsure += decisions.labels.count(None)
    if unknown:
        tell(f"{counted(unknown, 'row')} without any known word")
    if unsure:
        tell(
            f"{counted(unsure, 'row')} below the threshold {layout.threshold:.4g}, left unlabelled"
        )
