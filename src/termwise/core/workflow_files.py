"""Where the workflow's own files are, and how to hand Snakemake paths that it would misread."""

import hashlib
import os
import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path

from termwise.core.errors import InputError

# Snakemake takes {name} for a wildcard and <name> for a path variable, and has no escape.
_SNAKEMAKE_SYNTAX = re.compile(r"[{}<>]")


def workflow_root() -> Path:
    """Return the folder of the Snakefile: inside the package in a wheel, else the checkout."""
    package = Path(__file__).resolve().parents[1]
    packaged = package / "packaged"
    return packaged if packaged.is_dir() else package.parent.parent


def shipped_folder(name: str) -> Path:
    """Return the folder with a shipped study's claims, tables and published numbers."""
    return workflow_root() / "workflow" / "studies" / name


def readable_by_snakemake(path: Path) -> str:
    """Return `path` for a rule's input or, if Snakemake would misread it, a link to it."""
    if not _SNAKEMAKE_SYNTAX.search(str(path)):
        return str(path)
    folder = hashlib.sha256(bytes(path.absolute())).hexdigest()[:12]
    link = Path(".snakemake", "inputs", folder, _SNAKEMAKE_SYNTAX.sub("_", path.resolve().name))
    try:
        link.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            link.symlink_to(path.absolute())
    except OSError as error:
        raise InputError(
            f"{path}: cannot link it as {link} ({error.strerror}); rename it"
        ) from error
    return str(link)


def start_python_by_name() -> None:
    """Have jobs start Python by its bare name, if its path would need quotes in a shell.

    Snakemake pastes `sys.executable` into shell commands unquoted, here and on a cluster. Python's
    folder goes first on the PATH, which jobs inherit.
    """
    if shlex.quote(sys.executable) != sys.executable:
        folder, sys.executable = os.path.split(sys.executable)
        os.environ["PATH"] = os.pathsep.join([folder, *os.get_exec_path()])
