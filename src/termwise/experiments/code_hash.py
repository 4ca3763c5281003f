"""Snakemake does not see imports, so rules carry a hash of the modules that their script uses."""

import hashlib
import re
from functools import cache
from pathlib import Path

from termwise.core.workflow_files import workflow_root

_SOURCE = Path(__file__).resolve().parents[2]
_IMPORT = re.compile(r"^\s*from (termwise[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def code_hash(script: str) -> str:
    digest = hashlib.sha256()
    for module in sorted(modules_used(workflow_root() / "scripts" / f"{script}.py")):
        digest.update(module.read_bytes())
    return digest.hexdigest()[:12]


def modules_used(script: Path) -> set[Path]:
    found: set[Path] = set()
    pending = [script]
    while pending:
        new = _imports(pending.pop()) - found
        found |= new
        pending.extend(new)
    return found


@cache
def _imports(path: Path) -> set[Path]:
    files = set()
    for module, names in _IMPORT.findall(path.read_text(encoding="utf-8")):
        base = _SOURCE.joinpath(*module.split("."))
        files |= {base.with_suffix(".py"), *(base / f"{n}.py" for n in re.findall(r"\w+", names))}
    # Templates beside a module count as its code.
    files |= set(path.parent.glob(f"{path.stem}.*.jinja"))
    return {file for file in files if file.is_file()}
