"""What the commands make of their shared arguments."""

import os
import stat
import sys
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from termwise.core.errors import InputError
from termwise.datasets.user_files.options import ReadOptions


def read_options(args: Namespace, multi_label: bool = False) -> ReadOptions:
    """Return what the flags say about the input file. `multi_label` acts as that flag does."""
    names = [field.name for field in fields(ReadOptions)]
    stated: dict[str, Any] = {name: getattr(args, name, None) for name in names}
    # These flags can be repeated, so argparse gives even a single column as a list.
    for name in ("text", "label"):
        if isinstance(stated[name], list) and len(stated[name]) == 1:
            stated[name] = stated[name][0]
    stated["multi_label"] = multi_label or stated["multi_label"]
    if isinstance(stated["label"], list) and not stated["multi_label"]:
        raise InputError("--label: give one column, or --multi-label for columns of 0 and 1")
    if stated["label_separator"] and not stated["multi_label"]:
        raise InputError("--label-separator needs --multi-label")
    return ReadOptions(**stated)


def check_standard_output(*inputs: str | int | Path | None) -> None:
    """Refuse output sent into an input, as by `>> data.txt`. A number is an open file."""
    try:
        output = os.fstat(sys.stdout.fileno())
    except (OSError, AttributeError):
        return
    if not stat.S_ISREG(output.st_mode):
        return
    for source in inputs:
        if source is None or not os.path.exists(source):  # noqa: PTH110
            continue
        if os.path.samestat(output, os.stat(source)):  # noqa: PTH116
            name = "standard input" if source == 0 else source
            raise InputError(f"{name}: is both an input and where the output goes")


def check_output(out: str, *inputs: str | int | None, flag: str = "--out") -> None:
    """Refuse an `out` that cannot be written, or is an input. A number is an open file."""
    check_standard_output(*inputs)
    target = Path(out)
    if target.is_dir() or out.endswith(os.sep):
        raise InputError(f"{flag}: {out} is a folder; name a file")
    if target.exists() and not target.is_file():
        raise InputError(f"{flag}: {out} is not a regular file")
    for source in inputs:
        if source is None or not os.path.exists(source):  # noqa: PTH110
            continue
        if target.exists() and os.path.samefile(source, target):  # noqa: PTH121
            raise InputError(f"{flag}: {out} is also an input, and would be overwritten")
        if isinstance(source, str):
            check_outside(out, source, flag)
    nearest = next(folder for folder in target.absolute().parents if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"{flag}: cannot write into {nearest}")


def check_outside(out: str, source: str, flag: str = "--out") -> None:
    """Refuse an `out` inside the input folder `source`, where a later run would read it."""
    if Path(source).is_dir() and Path(out).resolve().is_relative_to(Path(source).resolve()):
        raise InputError(f"{flag}: {out} lies inside the input folder {source}")
