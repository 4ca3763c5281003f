"""What the commands make of their shared arguments."""

import os
from argparse import Namespace
from dataclasses import fields
from pathlib import Path

from termwise.core.errors import InputError
from termwise.datasets.user_files.options import ReadOptions


def read_options(given: Namespace) -> ReadOptions:
    return ReadOptions(**{f.name: getattr(given, f.name, None) for f in fields(ReadOptions)})


def check_output(out: str, *inputs: str | int | None) -> None:
    """Before any work: `out` can be written, and is no input. A number is an open file."""
    target = Path(out)
    if target.is_dir() or out.endswith(os.sep):
        raise InputError(f"--out: {out} is a folder; name a file")
    if target.exists() and not target.is_file():
        raise InputError(f"--out: {out} is not a regular file")
    for source in inputs:
        if source is None or not os.path.exists(source):  # noqa: PTH110
            continue
        if target.exists() and os.path.samefile(source, target):  # noqa: PTH121
            raise InputError(f"--out: {out} is also an input, and would be overwritten")
        if isinstance(source, str):
            check_outside(out, source)
    nearest = next(folder for folder in target.absolute().parents if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"--out: cannot write into {nearest}")


def check_outside(out: str, source: str) -> None:
    if Path(source).is_dir() and Path(out).resolve().is_relative_to(Path(source).resolve()):
        raise InputError(f"--out: {out} lies inside the input folder {source}")
