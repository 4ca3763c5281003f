"""The hidden file that a write fills before it takes its target's place."""

import hashlib
import os
import platform
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from termwise.core.privacy import Sources, allowed_mode, closed_gates

_NAME = re.compile(r"\.(?:(?P<machine>[0-9a-f]{8})-(?P<process>\d{1,7})-)?[0-9a-f]{32}\.partial")
# Whether a process on another machine still lives cannot be seen from here.
_ABANDONED_AFTER_SECONDS = 7 * 24 * 3600
_OPEN_FILES = Path("/proc/self/fd")


def _partial_in(folder: Path) -> Path:
    """Return a new name that tells who writes the file, as not every file system has locks."""
    return folder / f".{_machine()}-{os.getpid()}-{uuid.uuid4().hex}.partial"


def _machine() -> str:
    """Return a short hash that is equal for processes that can see each other's ids."""
    # Containers may share a host name, yet number their processes apart.
    numbering = Path(os.path.realpath("/proc/self/ns/pid")).name
    return hashlib.sha256(os.fsencode(platform.node() + numbering)).hexdigest()[:8]


@cache
def remove_abandoned(folder: Path) -> None:
    """Delete what killed writers left behind.

    A process looks once in each folder, or writing many files would take quadratic time.
    """
    for path in folder.glob(".*.partial"):
        # It may be another user's, or be gone by now.
        with suppress(OSError):
            if _is_abandoned(path):
                path.unlink()


def _is_abandoned(path: Path) -> bool:
    """Return whether the file's writer has died or, on another machine, has long been silent."""
    from psutil import pid_exists

    if not (name := _NAME.fullmatch(path.name)):
        return False
    if name["machine"] == _machine():
        return not pid_exists(int(name["process"]))
    return time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS


@contextmanager
def replacing(target: Path, sources: Sources) -> Iterator[tuple[int, Path]]:
    """Yield a new file's descriptor and path. It takes the place of `target` if all goes well.

    At no time is it open to anyone whom an existing `target`, or one of `sources`, shuts out.
    """
    hidden = _partial_in(target.parent)
    gates = closed_gates(target, sources)
    old = target.stat() if target.exists() else None
    first_mode = 0o600 if gates else 0o666
    if old:
        first_mode = old.st_mode & 0o600
    try:
        descriptor, path = _create(hidden, first_mode)
        try:
            # Whatever cannot be set leaves the file private.
            with suppress(OSError):
                if old:
                    _inherit(path, target, gates)
                elif gates:
                    path.chmod(0o666 & ~_umask() & allowed_mode(path, gates))
            yield descriptor, path
            if path != hidden:
                # Only if it is given a descriptor does Python follow the link in /proc.
                os.link(path, hidden, src_dir_fd=descriptor, follow_symlinks=True)
        finally:
            os.close(descriptor)
        hidden.replace(target)
    finally:
        with suppress(OSError):
            hidden.unlink()


def _create(hidden: Path, mode: int) -> tuple[int, Path]:
    """Return a new file's descriptor, and a path to it.

    Where the system allows, the file has no name yet, and so vanishes with a killed process.
    """
    if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir():
        with suppress(OSError):
            descriptor = os.open(hidden.parent, os.O_TMPFILE | os.O_WRONLY, mode)
            return descriptor, _OPEN_FILES / str(descriptor)
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    return os.open(hidden, flags, mode), hidden


def _inherit(path: Path, target: Path, gates: list[Path]) -> None:
    """Give `path` the group, mode and owner of `target`, as far as `gates` allow."""
    old, new = target.stat(), path.stat()
    # First the group, under which alone the mode admits the same people.
    if new.st_gid != old.st_gid:
        os.chown(path, -1, old.st_gid)
    if gates:
        path.chmod(old.st_mode & allowed_mode(target, gates) & allowed_mode(path, gates))
        return
    shutil.copystat(target, path)
    os.utime(path)
    if new.st_uid != old.st_uid:
        os.chown(path, old.st_uid, -1)


def _umask() -> int:
    """Return the umask, which can be read only by setting it."""
    mask = os.umask(0o077)
    os.umask(mask)
    return mask
