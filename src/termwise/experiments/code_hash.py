"""Snakemake does not see imports, so rules carry a hash of the code that their jobs use."""

import hashlib
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from termwise.core.user_code import is_address, source_file
from termwise.core.workflow_files import workflow_root

_PACKAGE = Path(__file__).resolve().parents[1]
_IMPORT = re.compile(r"^[ \t]*(?:from (\.*)([\w.]*) )?import (\([^)]*\)|.*)", re.MULTILINE)


def code_hash(script: str, settings: Mapping[str, Any] | None = None) -> str:
    """Of the script, and of the method or scheme whose address is among the job's settings."""
    own = settings or {}
    addresses = tuple(own[key] for key in ("method", "scheme") if is_address(own.get(key)))
    return _hash(script, addresses, own.get("folder", "."))


@cache
def _hash(script: str, addresses: tuple[str, ...], folder: str) -> str:
    files = modules_used(workflow_root() / "scripts" / f"{script}.py")
    for address in addresses:
        source, path = address.rpartition(":")[0], source_file(address, folder)
        depth = source.count(".") + (path.name == "__init__.py")
        root = path.parent if source.endswith(".py") else path.parents[depth]
        # It may import what lies beside it, but other installed packages are not its code.
        is_installed = root.name in ("site-packages", "dist-packages")
        files |= modules_used(path, root, source.partition(".")[0] if is_installed else "")
    contents = sorted(hashlib.sha256(file.read_bytes()).digest() for file in files)
    return hashlib.sha256(b"".join(contents)).hexdigest()[:12]


def modules_used(start: Path, root: Path = _PACKAGE.parent, top: str = "termwise") -> set[Path]:
    """`start`, and all that it imports of termwise and of the package `top` under `root`."""
    found, pending = {start}, [start]
    while pending:
        path = pending.pop()
        new = (_imports(path, root, top) | _imports(path, _PACKAGE.parent, "termwise")) - found
        found |= new
        pending.extend(new)
    return found


@cache
def _imports(path: Path, root: Path, top: str) -> set[Path]:
    # Templates beside a module count as its code.
    files = set(path.parent.glob(f"{path.stem}.*.jinja"))
    for dots, module, listed in _IMPORT.findall(path.read_text("utf-8", "replace")):
        for name in re.findall(r"[\w.]+|\*", listed.partition("#")[0]):
            parts = tuple(part for part in f"{module}.{name}".split(".") if part)
            if dots or top in ("", *parts[:1]):
                files |= _files_along(path.parents[len(dots) - 1] if dots else root, parts)
    return files


@cache
def _files_along(base: Path, parts: tuple[str, ...]) -> set[Path]:
    """The modules and packages on a dotted path. Our own __init__ files hold no code."""
    if not parts:
        return set()
    stem = base.joinpath(*parts)
    files = [Path(f"{stem}.py"), *([] if stem.is_relative_to(_PACKAGE) else [stem / "__init__.py"])]
    return _files_along(base, parts[:-1]) | {file for file in files if file.is_file()}
