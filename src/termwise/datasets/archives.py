"""Read the members of an archive or a folder in memory, so nothing is ever unpacked to disk."""

import re
import tarfile
import zipfile
from pathlib import Path


def read_members(path: Path, pattern: str | None = None) -> dict[str, bytes]:
    """Return the regular files by their full name, sorted; with a pattern, those that match it."""
    if path.is_dir():
        files = (file for file in path.rglob("*") if file.is_file())
        members = {file.relative_to(path).as_posix(): file.read_bytes() for file in files}
    elif path.suffix == ".zip":
        with zipfile.ZipFile(path) as packed:
            members = {name: packed.read(name) for name in packed.namelist() if name[-1] != "/"}
    else:
        with tarfile.open(path) as archive:
            members = {
                member.name.removeprefix("./"): content.read()
                for member in archive
                if member.isfile() and (content := archive.extractfile(member))
            }
    names = [name for name in members if pattern is None or re.fullmatch(pattern, name)]
    names.sort(key=lambda name: name.encode(errors="replace"))
    return {name: members[name] for name in names}
