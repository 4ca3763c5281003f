"""Atomic writes, and versioned array files without pickles."""

import errno
import hashlib
import io
import json
import math
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np

from termwise.core.errors import InputError
from termwise.core.partial_files import remove_abandoned, replacing
from termwise.core.privacy import Sources

PathLike = str | os.PathLike[str]

_HEADER = "header.json"
_ARRAY_HEADER_BYTES = 1 << 14
_ALWAYS_UNPACKED_BYTES = 1 << 24
_HIGHEST_PACKING = 200


@contextmanager
def atomic_write(path: PathLike, mode: str = "wb", sources: Sources = ()) -> Iterator[IO[Any]]:
    """Open a file that appears under `path` only once it is whole. Text is UTF-8.

    As with a plain `open`, a link is followed and an existing file keeps its permissions. But the
    file is no more readable than the `sources` that it is made from.
    """
    target = Path(os.path.realpath(path))
    encoding, newline = (None, None) if "b" in mode else ("utf-8", "")
    try:
        if os.path.lexists(target) and not target.is_file():
            raise InputError(f"{path}: cannot write: not a regular file")
        target.parent.mkdir(parents=True, exist_ok=True)
        remove_abandoned(target.parent)
        with (
            replacing(target, sources) as (descriptor, partial),
            open(
                partial,
                mode,
                encoding=encoding,
                newline=newline,
                opener=lambda *_: os.dup(descriptor),
            ) as file,
        ):
            yield file
    except OSError as error:
        # Failed writes carry no file name; errors about other files carry theirs.
        culprit = Path(error.filename2 or error.filename or target)
        is_about_target = culprit in (target, *target.parents) or culprit.suffix == ".partial"
        if error.errno is None or not is_about_target:
            raise
        raise InputError(f"{path}: cannot write: {error.strerror}") from error


def write_text(path: PathLike, text: str, sources: Sources = ()) -> None:
    """Write the text atomically in UTF-8, to a file that is no more readable than `sources`."""
    with atomic_write(path, "w", sources) as file:
        file.write(text)


def file_sha256(path: PathLike) -> str:
    """Return the SHA-256 of the file's bytes, in hexadecimal."""
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def save_arrays(
    path: PathLike,
    kind: str,
    version: int,
    header: Mapping[str, object],
    arrays: Mapping[str, np.ndarray],
    sources: Sources = (),
) -> None:
    """Write an `.npz` with a JSON header. Equal content gives equal bytes."""
    with atomic_write(path, "wb", sources) as file, zipfile.ZipFile(file, "w") as archive:
        full_header = {"format": kind, "version": version, **header}
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(full_header))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)


def load_arrays(
    path: PathLike, kind: str, version: int
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Return the header and the named arrays of a `kind` file in at most this format `version`."""
    with reading(path, kind), zipfile.ZipFile(path) as archive:
        header = _read_header(path, archive)
        check_format(path, header, kind, version)
        names = (name for name in archive.namelist() if name != _HEADER)
        arrays = {name[: -len(".npy")]: _read_array(archive, name) for name in names}
        return header, _Arrays(path, arrays)


def _read_header(path: PathLike, archive: zipfile.ZipFile) -> dict[str, Any]:
    """Return the parsed header, which in a foreign file may be any JSON value."""
    _check_packing(path, archive)
    with archive.open(_HEADER) as member:
        # Without a size, zipfile unpacks up to a gigabyte more than the member declares.
        return json.loads(member.read(archive.getinfo(_HEADER).file_size))


def check_replaceable(path: PathLike, kind: str) -> None:
    """Refuse a `path` that holds anything but an array file of this `kind`."""
    if not Path(path).is_file() or not Path(path).stat().st_size:
        return
    with suppress(InputError), reading(path, kind), zipfile.ZipFile(path) as archive:
        if _read_header(path, archive)["format"] == kind:
            return
    raise would_be_lost(path, f"{kind} file")


def would_be_lost(path: PathLike, kind: str) -> InputError:
    """Return the error for an output's name under which something else is stored."""
    return InputError(
        f"{path}: exists and is no {kind}, so it stays. Choose another name, or delete it."
    )


def _check_packing(path: PathLike, archive: zipfile.ZipFile) -> None:
    """Refuse an archive that would unpack to far more than its size.

    termwise never compresses, but a user may zip the members again.
    """
    members = archive.infolist()
    usual_methods = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
    if any(member.compress_type not in usual_methods for member in members):
        raise ValueError("a member is neither stored nor deflated")
    unpacked = sum(member.file_size for member in members)
    if unpacked > max(_ALWAYS_UNPACKED_BYTES, _HIGHEST_PACKING * Path(path).stat().st_size):
        raise ValueError(
            f"it unpacks to {unpacked:,} bytes, over {_HIGHEST_PACKING} times its size"
        )


def _read_array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    """Return the array in a member, if the shape that it declares fits its size."""
    npy = np.lib.format
    # NumPy allocates whatever a header claims, before it reads the first value.
    with archive.open(name) as member:
        start = io.BytesIO(member.read(_ARRAY_HEADER_BYTES))
    is_first_version = npy.read_magic(start) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, dtype = read_header(start)
    size = archive.getinfo(name).file_size - start.tell()
    # A shape such as (10**12, 0) takes no bytes, but a loop over its rows would never end.
    is_hollow = math.prod(filter(None, shape)) > max(size, _ALWAYS_UNPACKED_BYTES)
    if is_hollow or math.prod(shape) * dtype.itemsize != size:
        raise ValueError(f"{name} claims {dtype} of shape {shape}, but holds {size:,} bytes")
    with archive.open(name) as member:
        return npy.read_array(member, allow_pickle=False)


class _Arrays(dict[str, np.ndarray]):
    """A file's arrays by name. Asking for one that is missing reports the file as damaged.

    Damage to a zip's directory can hide a member without breaking a checksum.
    """

    def __init__(self, path: PathLike, arrays: Mapping[str, np.ndarray]) -> None:
        super().__init__(arrays)
        self._path = path

    def __missing__(self, name: str) -> np.ndarray:
        raise InputError(f"{self._path}: damaged: the array {name!r} is missing")


def check_format(path: PathLike, header: object, kind: str, version: int) -> None:
    """Refuse a file unless its header says that it is of this `kind`, in at most this `version`."""
    if not isinstance(header, dict) or header.get("format") != kind:
        raise InputError(f"{path}: not a termwise {kind} file")
    if type(header.get("version")) is not int or header["version"] < 1:
        raise InputError(f"{path}: damaged: its format version is {header.get('version')!r:.40}")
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
    except (
        OSError,
        EOFError,
        KeyError,
        OverflowError,
        RuntimeError,
        SyntaxError,
        TokenError,
        TypeError,
        ValueError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        # A damaged zip may point before its own start, which the system calls invalid.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise InputError(f"{path}: cannot read: {error.strerror}") from error
        raise InputError(f"{path}: damaged, or not a {kind} file ({error})") from error
