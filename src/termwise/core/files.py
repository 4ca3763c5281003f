"""Atomic writes, and versioned array files without pickles."""

import hashlib
import io
import json
import math
import os
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np

from termwise.core.errors import InputError
from termwise.core.partial_files import create_like, partial_in, remove_abandoned

PathLike = str | os.PathLike[str]

_HEADER = "header.json"
_ARRAY_HEADER_BYTES = 1 << 14
_ALWAYS_UNPACKED_BYTES = 1 << 24
_HIGHEST_PACKING = 200
_ALIGNMENT = 64
# Of a member's entry without its name: the fixed part, the ZIP64 field and our padding's own head.
_ENTRY_BYTES = 30, 20, 4


@contextmanager
def atomic_write(path: PathLike, mode: str = "wb") -> Iterator[IO[Any]]:
    """Open a file that appears under `path` only once it is whole. Text is UTF-8.

    As with a plain `open`, a link is followed and an existing file keeps its permissions.
    """
    target = Path(os.path.realpath(path))
    hidden = partial_in(target.parent)
    text: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "newline": ""}
    try:
        if os.path.lexists(target) and not target.is_file():
            raise InputError(f"{path}: cannot write: not a regular file")
        target.parent.mkdir(parents=True, exist_ok=True)
        remove_abandoned(target.parent)
        with open(hidden, mode, opener=partial(create_like, target), **text) as file:
            yield file
        hidden.replace(target)
    except OSError as error:
        # Failed writes carry no file name; errors about other files carry theirs.
        named = error.filename and Path(error.filename)
        if error.errno is None or named not in (None, hidden, target, *target.parents):
            raise
        raise InputError(f"{path}: cannot write: {error.strerror}") from error
    finally:
        with suppress(OSError):
            hidden.unlink()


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
    mappable: bool = False,
) -> None:
    """Write an `.npz` with a JSON header. Equal content gives equal bytes."""
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        described = {"format": kind, "version": version, **header}
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(described))
        for name, array in arrays.items():
            entry = zipfile.ZipInfo(f"{name}.npy")
            if mappable:
                gap = -(file.tell() + sum(_ENTRY_BYTES) + len(entry.filename)) % _ALIGNMENT
                entry.extra = struct.pack("<HH", 0xFFFF, gap) + bytes(gap)
            with archive.open(entry, "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)


def load_arrays(
    path: PathLike, kind: str, version: int, mapped: bool = False
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Read the header and arrays of a `kind` file of at most this format `version`."""
    with reading(path, kind), zipfile.ZipFile(path) as archive:
        _check_packing(path, archive)
        with archive.open(_HEADER) as member:
            # Without a size, zipfile unpacks up to a gigabyte more than the member declares.
            header = json.loads(member.read(archive.getinfo(_HEADER).file_size))
        check_format(path, header, kind, version)
        names = (name for name in archive.namelist() if name != _HEADER)
        arrays = {name[:-4]: _read_array(archive, name, mapped) for name in names}
        return header, _Arrays(path, arrays)


def _check_packing(path: PathLike, archive: zipfile.ZipFile) -> None:
    """We never compress, but a user may zip the members again."""
    members = archive.infolist()
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise ValueError("a member is neither stored nor deflated")
    unpacked = sum(member.file_size for member in members)
    if unpacked > max(_ALWAYS_UNPACKED_BYTES, _HIGHEST_PACKING * Path(path).stat().st_size):
        raise ValueError(
            f"it unpacks to {unpacked:,} bytes, over {_HIGHEST_PACKING} times its size"
        )


def _read_array(archive: zipfile.ZipFile, name: str, mapped: bool) -> np.ndarray:
    npy = np.lib.format
    # NumPy allocates whatever a header claims, before it reads the first value.
    with archive.open(name) as member:
        start = io.BytesIO(member.read(_ARRAY_HEADER_BYTES))
    is_first_version = npy.read_magic(start) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, is_by_columns, dtype = read_header(start)
    size = archive.getinfo(name).file_size - start.tell()
    is_hollow = math.prod(filter(None, shape)) > max(size, _ALWAYS_UNPACKED_BYTES)
    if is_hollow or math.prod(shape) * dtype.itemsize != size:
        raise ValueError(f"{name} claims {dtype} of shape {shape}, but holds {size:,} bytes")
    if mapped and not is_by_columns and (content := _mapped(archive, name)) is not None:
        return np.frombuffer(content[start.tell() :], dtype).reshape(shape)
    with archive.open(name) as member:
        return npy.read_array(member, allow_pickle=False)


def _mapped(archive: zipfile.ZipFile, name: str) -> np.ndarray | None:
    """A member's bytes, checked and left in the file. None if a user has zipped it anew."""
    entry, whole = archive.getinfo(name), np.memmap(str(archive.filename), np.uint8, "r")
    start = entry.header_offset + _ENTRY_BYTES[0]
    start += sum(struct.unpack("<HH", whole[start - 4 : start].tobytes()))
    if entry.compress_type != zipfile.ZIP_STORED or start % _ALIGNMENT:
        return None
    content = whole[start : start + entry.file_size]
    if zlib.crc32(content.data) != entry.CRC:
        raise ValueError(f"{name} fails its checksum")
    return content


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
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{path}: cannot read: {error.strerror}") from error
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
        raise InputError(f"{path}: damaged, or not a {kind} file ({error})") from error
