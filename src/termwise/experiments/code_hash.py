"""Snakemake does not see imports, so rules carry a hash of the code that their jobs use."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from termwise.core.imports import modules_used
from termwise.core.user_code import source_file
from termwise.core.workflow_files import workflow_root


def code_hash(script: str, settings: Mapping[str, object] | None = None) -> str:
    """Return a hash of the script's code, and of the built-in method among the job's settings.

    The user's own code, which has a `folder`, is part of the job's path instead.
    """
    if settings and "method" in settings and "folder" not in settings:
        return _hash(script, str(settings["method"]))
    return _hash(script, None)


@cache
def _hash(script: str, address: str | None) -> str:
    files = modules_used(workflow_root() / "scripts" / f"{script}.py")
    if address:
        files |= files_behind(address)
    return hash_of_code(files)


def files_behind(address: str, folder: str = ".") -> set[Path]:
    """Return the file with the object at this address, and those that count as its code."""
    source = address.rpartition(":")[0]
    path = source_file(address, folder)
    if source.endswith(".py"):
        root = path.parent
    else:
        # For `a.b.c`, the root is the folder that holds the package `a`.
        module = path.parent if path.name == "__init__.py" else path
        root = module.parents[source.count(".")]
    # It may import what lies beside it, but other installed packages are not its code.
    is_installed = root.name in ("site-packages", "dist-packages")
    return modules_used(path, root, source.partition(".")[0] if is_installed else "")


def hash_of_code(modules: Iterable[Path]) -> str:
    """Return a hash of the modules' content and of the templates beside them."""
    return hashlib.sha256(b"".join(sorted(map(_digest, modules)))).hexdigest()[:12]


@cache
def _digest(module: Path) -> bytes:
    files = [module, *sorted(module.parent.glob(f"{module.stem}.*.jinja"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()
