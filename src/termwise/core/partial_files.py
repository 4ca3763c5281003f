"""The hidden file that a write fills before it takes its target's place."""

import hashlib
import os
import platform
import re
import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path

_NAME = re.compile(r"\.(?:(?P<machine>[0-9a-f]{8})-(?P<process>\d{1,7})-)?[0-9a-f]{32}\.partial")
# Whether a process on another machine still lives cannot be seen from here.
_ABANDONED_AFTER_SECONDS = 7 * 24 * 3600


def partial_in(folder: Path) -> Path:
    """Its name tells who writes it, as not every file system has locks."""
    return folder / f".{_machine()}-{os.getpid()}-{uuid.uuid4().hex}.partial"


def _machine() -> str:
    # Containers may share a host name, yet number their processes apart.
    numbering = Path(os.path.realpath("/proc/self/ns/pid")).name
    return hashlib.sha256(os.fsencode(platform.node() + numbering)).hexdigest()[:8]


def remove_abandoned(folder: Path) -> None:
    """Delete what killed writers left behind."""
    for path in folder.glob(".*.partial"):
        # It may be another user's, or be gone by now.
        with suppress(OSError):
            if _is_abandoned(path):
                path.unlink()


def _is_abandoned(path: Path) -> bool:
    from psutil import pid_exists

    if not (name := _NAME.fullmatch(path.name)):
        return False
    if name["machine"] == _machine():
        return not pid_exists(int(name["process"]))
    return time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS


def create_like(target: Path, partial: str, flags: int) -> int:
    """An `opener` whose file is at no time open to anyone whom an existing `target` shuts out."""
    if not target.exists():
        return os.open(partial, flags | os.O_EXCL, 0o666)
    old = target.stat()
    descriptor = os.open(partial, flags | os.O_EXCL, old.st_mode & 0o600)
    new = os.fstat(descriptor)
    # Under another group the same mode would admit other people, so the file then stays private.
    with suppress(OSError):
        if new.st_gid != old.st_gid:
            os.chown(partial, -1, old.st_gid)
        shutil.copystat(target, partial)
        os.utime(partial)
        if new.st_uid != old.st_uid:
            os.chown(partial, old.st_uid, -1)
    return descriptor
