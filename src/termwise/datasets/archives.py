"""Read the members of an archive or a folder in memory, so nothing is ever unpacked to disk."""

import tarfile
import zipfile
from pathlib import Path


def read_members(path: Path) -> dict[str, bytes]:
    """Regular files by their full name, sorted."""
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
    return dict(sorted(members.items(), key=lambda member: member[0].encode(errors="replace")))
