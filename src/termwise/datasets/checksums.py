"""Checksums of dataset files."""

import hashlib
import tarfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from termwise.core.errors import InputError
from termwise.core.files import file_sha256
from termwise.datasets.archives import read_members


def checksum(path: Path, name: str) -> str:
    """SHA-256 of the file, or of a tarball's names and contents, since repacking changes bytes."""
    if not name.endswith(".tar.gz"):
        return file_sha256(path)
    try:
        members = read_members(path)
    except (tarfile.TarError, EOFError, OSError, zlib.error):
        return file_sha256(path)
    digest = hashlib.sha256()
    for member, content in members.items():
        line = f"{member}\0{hashlib.sha256(content).hexdigest()}\n"
        digest.update(line.encode(errors="replace"))
    return digest.hexdigest()


def check_downloads(entry: Mapping[str, Any], paths: Sequence[str]) -> None:
    """Plain text shows no damage of its own, so check a dataset's files again before reading."""
    for file, path in zip(entry.get("files", []), paths, strict=False):
        if checksum(Path(path), file["name"]) != file["sha256"]:
            raise InputError(f"{path}: damaged since it was downloaded")
