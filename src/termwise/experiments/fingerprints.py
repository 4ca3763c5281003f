"""A user's file counts by its content: a hash of it is part of the path of all that it feeds."""

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from termwise.core.errors import InputError
from termwise.core.files import PathLike, file_sha256, reading

# The process that starts a run hands its fingerprints to the jobs' own Snakemake processes, which
# must name the same paths even if they lack the files, or if the files have changed since.
VARIABLE = "TERMWISE_FINGERPRINTS"


class Fingerprints:
    """The fingerprints of one run, each taken once."""

    def __init__(self, is_handed_over: bool = False) -> None:
        pairs = os.environ.get(VARIABLE, "").split() if is_handed_over else []
        self._by_name = dict(pair.split(":") for pair in pairs)

    def __contains__(self, name: str) -> bool:
        return short_hash(name) in self._by_name

    def of(self, name: str, take: Callable[[], str]) -> str:
        """Return the fingerprint that goes by `name`, from `take` if it is not known yet."""
        key = short_hash(name)
        if key not in self._by_name:
            self._by_name[key] = take()
        return self._by_name[key]

    def hand_over(self) -> None:
        """Put them into the environment, beside those of any other study in this workflow."""
        merged = Fingerprints(is_handed_over=True)._by_name | self._by_name
        os.environ[VARIABLE] = " ".join(f"{key}:{value}" for key, value in merged.items())


def fingerprint(paths: Sequence[PathLike]) -> str:
    """Return a hash of these files, and of the names and content of all files in these folders."""
    contents = []
    for path in map(Path, paths):
        with reading(path, "data"):
            files = sorted(_files_in(path)) if path.is_dir() else [path]
            contents.append(
                [(file.relative_to(path).as_posix(), file_sha256(file)) for file in files]
            )
            # The suffix can decide how a file is read.
            contents[-1].append(("suffix", "".join(path.suffixes)))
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
