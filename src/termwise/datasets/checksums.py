"""Checksums of dataset files."""

import hashlib
import tarfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from termwise.core.errors import InputError
from termwise.core.files import file_sha256
from termwise.datasets.archives import read_members
from termwise.datasets.catalog import Entry, FileEntry


def checksum(path: Path, file: FileEntry) -> str:
    """Return the SHA-256 of the catalog's `file` at `path`.

    Repacking changes a tarball's bytes, so there it covers the members that are read.
    """
    if not file["name"].endswith(".tar.gz"):
        return file_sha256(path)
    try:
        members = read_members(path, file.get("members"))
    except (tarfile.TarError, EOFError, OSError, zlib.error):
        return file_sha256(path)
    digest = hashlib.sha256()
    for member, content in members.items():
        line = f"{member}\0{hashlib.sha256(content).hexdigest()}\n"
        digest.update(line.encode(errors="replace"))
    return digest.hexdigest()


def is_intact(path: Path, file: FileEntry) -> bool:
    """Return whether `path` has the catalog's checksum, or the one that its publisher gives."""
    is_published = "published_sha256" in file and file_sha256(path) == file["published_sha256"]
    return is_published or checksum(path, file) == file["sha256"]


def check_downloads(entry: Entry, paths: Sequence[str]) -> None:
    """Refuse a dataset's files if their checksums have changed: plain text shows no damage."""
    for file, path in zip(entry.get("files", []), paths, strict=False):
        if not is_intact(Path(path), file):
            raise InputError(f"{path}: damaged since it was downloaded")
