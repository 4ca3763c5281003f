"""What is made from a private file is no more readable than that file.

A gate is a source, or a folder on the way to one. It is closed if its mode shuts someone out.
"""

import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

# Files and folders. What names neither, such as None, a pipe or `minilm`, limits nobody.
Sources = Sequence[str | os.PathLike[str] | None]

EVERYONE, OWNER_AND_GROUP, OWNER = 0o777, 0o770, 0o700
# The execute bits of these classes of users.
_GROUP, _OTHERS = 0o010, 0o001


def keep_private(path: str | os.PathLike[str], sources: Sources) -> None:
    """Close an existing file or folder to everyone who cannot read all of `sources`.

    Closing a folder covers all that is written into it later.
    """
    mode = stat.S_IMODE(Path(path).stat().st_mode)
    allowed = allowed_mode(Path(path), closed_gates(path, sources))
    if excess := mode & EVERYONE & ~allowed:
        Path(path).chmod(mode & ~excess)


def keep_new_files_private(sources: Sources) -> None:
    """Close all that this process and its children create to whoever cannot read `sources`."""
    here = Path.cwd()
    allowed = allowed_mode(here, closed_gates(here / "results", sources))
    earlier_mask = os.umask(0o077)  # It can be read only by setting it.
    os.umask(earlier_mask | (EVERYONE & ~allowed))


def closed_gates(output: str | os.PathLike[str], sources: Sources) -> list[Path]:
    """Return the sources, and the folders on the way to them, that shut someone out.

    A folder that also holds `output` is left out, as it shuts the same people out of that.
    """
    gates: set[Path] = set()
    for source in filter(None, sources):
        for path in _files_and_folders(Path(source).expanduser()):
            if path.parent not in gates:
                gates.update(path.parents)
            gates.add(path)
    gates -= set(Path(os.path.realpath(output)).parents)
    return [gate for gate in gates if not _admits(gate, _GROUP | _OTHERS)]


def allowed_mode(output: Path, gates: Sequence[Path]) -> int:
    """Return the permission bits that the existing `output` may have, given its closed gates."""
    if not gates:
        return EVERYONE
    group = output.stat().st_gid
    is_shared = all(gate.stat().st_gid == group and _admits(gate, _GROUP) for gate in gates)
    # With an access list, the group's bits stand for the people on that list.
    has_list = any(map(_has_access_list, [output, *gates]))
    return OWNER_AND_GROUP if is_shared and not has_list else OWNER


def _files_and_folders(source: Path) -> Iterator[Path]:
    """Yield the real path of `source` and of everything in it."""
    if source.is_file() or source.is_dir():
        real = source.resolve()
        yield real
        for path in real.rglob("*"):
            yield path.resolve() if path.is_symlink() else path


def _admits(gate: Path, classes: int) -> bool:
    """Return whether these classes of users may all enter this folder, or read this file."""
    try:
        mode = gate.stat().st_mode
    except FileNotFoundError:  # a dangling link, or a file that was deleted while open
        return True
    # A class's read bit lies two above its execute bit.
    needed = classes if stat.S_ISDIR(mode) else classes << 2
    return mode & needed == needed


def _has_access_list(path: Path) -> bool:
    try:
        return hasattr(os, "listxattr") and "system.posix_acl_access" in os.listxattr(path)
    except OSError:  # The file system has none.
        return False
