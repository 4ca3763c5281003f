"""How results came about: code, packages, machine, inputs and CPU time."""

import json
import platform
import re
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_info

from termwise.core.files import check_format, reading, write_text
from termwise.core.workflow_files import workflow_root

FILE_NAME = "provenance.json"

_FORMAT = ("provenance", 2)
_PACKAGES = ("termwise", "snakemake", "numpy", "scipy", "numba", "scikit-learn", "gensim", "pandas")
_OPTIONAL_PACKAGES = ("fasttext", "onnxruntime")


def save_provenance(folder: Path, provenance: Mapping[str, object]) -> None:
    """Write the provenance.json of a slice's or a study's folder."""
    kind, number = _FORMAT
    content = {"format": kind, "version": number, **provenance}
    write_text(folder / FILE_NAME, json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def load_provenance(folder: Path) -> dict[str, Any]:
    """Return the folder's provenance.json as it was written, perhaps in an earlier version."""
    with reading(folder / FILE_NAME, "provenance"):
        provenance = json.loads((folder / FILE_NAME).read_bytes())
        check_format(folder / FILE_NAME, provenance, *_FORMAT)
    return provenance


def environment() -> dict[str, Any]:
    """Return this process's commit, Python, package versions, processor and BLAS libraries."""
    blas = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    return {
        "commit": _commit(),
        "python": platform.python_version(),
        "packages": _versions(),
        "processor": processor(),
        "blas": sorted({f"{pool['internal_api']} {pool.get('architecture', '')}" for pool in blas}),
    }


def _versions() -> dict[str, str]:
    versions = {name: version(name) for name in _PACKAGES}
    for name in _OPTIONAL_PACKAGES:
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions


def processor() -> str:
    """Return the processor's model name, or its architecture where the system does not tell."""
    details = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    return model[1] if model else platform.machine()


def _commit() -> str | None:
    """Return the checkout's commit, with `-dirty` after it if files were edited; else None."""
    if not (workflow_root() / ".git").exists():
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    try:
        git = subprocess.run(command, cwd=workflow_root(), capture_output=True, text=True)
    except OSError:
        return None
    return git.stdout.strip() or None
