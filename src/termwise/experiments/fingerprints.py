"""A user's file counts by its content: a hash of it is part of the path of all that it feeds."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from termwise.core.errors import InputError
from termwise.core.files import PathLike, file_sha256, reading


def fingerprint(paths: Sequence[PathLike]) -> str:
    """Return a hash of these files, and of the names and content of all files in these folders."""
    contents = []
    for path in map(Path, paths):
        with reading(path, "data"):
            files = sorted(_files_in(path)) if path.is_dir() else [path]
            hashes = [(file.relative_to(path).as_posix(), file_sha256(file)) for file in files]
        # The suffix can decide how a file is read.
        contents.append([*hashes, ("suffix", "".join(path.suffixes))])
    return short_hash(contents, 16)


def _files_in(folder: Path) -> list[Path]:
    walked = os.walk(folder, followlinks=True)
    paths = [Path(parent, name) for parent, _, names in walked for name in names]
    return [path for path in paths if path.is_file()]


def check_unchanged(paths: Sequence[str], expected: str | None) -> None:
    """Refuse what was read from a user's files if they changed after the run was planned."""
    if expected and fingerprint(paths) != expected:
        raise InputError(f"{', '.join(paths)}: changed during the run; run again")


def short_hash(value: object, length: int = 8) -> str:
    """Return so many hexadecimal digits of a hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]
