"""Checksums of dataset files."""

import hashlib
import tarfile
import zlib
from pathlib import Path

from termwise.data.archives import read_members
from termwise.files import file_sha256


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
