"""Atomic writes, and versioned array files without pickles."""

import hashlib
import json
import os
import uuid
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np

from termwise.core.errors import InputError

PathLike = str | os.PathLike[str]

_HEADER = "header.json"


@contextmanager
def atomic_write(path: PathLike, mode: str = "wb") -> Iterator[IO[Any]]:
    """Open a file that appears under `path` only once it is whole. Text is UTF-8."""
    target = Path(path)
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    text: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "newline": ""}
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with partial.open(mode, **text) as file:
            yield file
        partial.replace(target)
    except OSError as error:
        # Failed writes carry no file name; errors about other files carry theirs.
        ours = error.filename is None or partial.is_relative_to(error.filename)
        if error.errno is None or not ours:
            raise
        raise InputError(f"{target}: cannot write: {error.strerror}") from error
    finally:
        if partial.exists():
            partial.unlink()


def write_text(path: PathLike, text: str) -> None:
    with atomic_write(path, "w") as file:
        file.write(text)


def file_sha256(path: PathLike) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def save_arrays(
    path: PathLike,
    kind: str,
    version: int,
    header: Mapping[str, Any],
    arrays: Mapping[str, np.ndarray],
) -> None:
    """Write an `.npz` with a JSON header. Equal content gives equal bytes."""
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        described = {"format": kind, "version": version, **header}
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(described))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)


def load_arrays(
    path: PathLike, kind: str, version: int
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Read the header and arrays of a `kind` file of at most this format `version`."""
    with reading(path, kind), zipfile.ZipFile(path) as archive:
        header = json.loads(archive.read(_HEADER))
        check_format(path, header, kind, version)
        names = (name for name in archive.namelist() if name != _HEADER)
        return header, _Arrays(path, {name[:-4]: _read_array(archive, name) for name in names})


def _read_array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    with archive.open(name) as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        # The member's checksum is tested only at its end.
        if member.read(1):
            raise ValueError(f"{name} is longer than its array")
    return array


class _Arrays(dict[str, np.ndarray]):
    """Damage to a zip's directory can hide a member without breaking a checksum."""

    def __init__(self, path: PathLike, arrays: Mapping[str, np.ndarray]) -> None:
        super().__init__(arrays)
        self._path = path

    def __missing__(self, name: str) -> np.ndarray:
        raise InputError(f"{self._path}: damaged: the array {name!r} is missing")


def check_format(path: PathLike, header: object, kind: str, version: int) -> None:
    if not isinstance(header, dict) or header.get("format") != kind:
        raise InputError(f"{path}: not a termwise {kind} file")
    if header["version"] > version:
        raise InputError(
            f"{path}: {kind} format {header['version']} is newer than this termwise reads "
            f"(up to {version}). Upgrade termwise."
        )


@contextmanager
def reading(path: PathLike, kind: str) -> Iterator[None]:
    """Turn whatever a missing or damaged file raises into an error that names it."""
    try:
        yield
    except InputError:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{path}: cannot read: {error.strerror}") from error
    except (
        OSError,
        EOFError,
        KeyError,
        RuntimeError,
        SyntaxError,
        TokenError,
        TypeError,
        ValueError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise InputError(f"{path}: damaged, or not a {kind} file ({error})") from error
