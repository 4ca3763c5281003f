"""A model as a package of its own, with those modules of termwise that prediction imports."""

import keyword
import os
import re
import shutil
import sys
import tempfile
from importlib.metadata import requires
from pathlib import Path

from termwise import __version__
from termwise.core.errors import InputError
from termwise.core.files import PathLike
from termwise.models.file import load_model
from termwise.models.neighbors import NeighborsScorer

_LIBRARY = Path(__file__).parents[1]
_FIRST_LINE = "# Written by `termwise export`.\n"
_NEEDED = ("numpy", "regex")
# What only training and compiled code need is imported inside functions, and so stays behind.
_IMPORTED = re.compile(r"^from termwise\.([\w.]+) import", re.MULTILINE)
_ANY_IMPORT = re.compile(r"^( *from )termwise\b", re.MULTILINE)

_PROJECT = """[build-system]
requires = ["setuptools>=64"]
build-backend = "setuptools.build_meta"

[project]
name = "{name}"
version = "1.0"
description = "A text classifier, exported from termwise {version}"
requires-python = ">=3.11"
dependencies = {needed}

[tool.setuptools.packages.find]
include = ["{name}", "{name}.*"]

[tool.setuptools.package-data]
{name} = ["model.zip"]
"""
_MODULE = '''"""A text classifier. Each function takes a list of texts; `model` has the rest."""

from pathlib import Path

from {name}._termwise.models.file import load_model

model = load_model(Path(__file__).with_name("model.zip"))
model._until_compiled = float("inf")
classes = model.classes_.tolist()
predict, predict_proba = model.predict, model.predict_proba
explain, word_scores = model.explain, model.word_scores
'''


def export_package(model: PathLike, out: PathLike, name: str) -> None:
    """`out` is a new or empty folder, or an earlier export, which is replaced."""
    is_taken = keyword.iskeyword(name) or name in {*sys.stdlib_module_names, *_NEEDED, "termwise"}
    if is_taken or not re.fullmatch(r"[A-Za-z](\w*[A-Za-z0-9])?", name, re.ASCII):
        cause = "Python has it already" if is_taken else "it takes letters, digits and inner _"
        raise InputError(f"--name: {name!r} cannot name a package: {cause}")
    if isinstance(load_model(model)._scorer, NeighborsScorer):
        raise InputError(f"{model}: a kNN model needs compiled code, so it cannot be exported")
    target = Path(os.path.realpath(out))
    _check_replaceable(target, out, name, Path(model).resolve())
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        _write(new := Path(scratch, "new"), model, name)
        if target.exists():
            target.rename(Path(scratch, "old"))
        new.rename(target)


def _check_replaceable(target: Path, out: PathLike, name: str, model: Path) -> None:
    if model.is_relative_to(target) or Path.cwd().resolve().is_relative_to(target):
        raise InputError(f"--out: {out} holds the model or is the current folder; name a new one")
    found = {path.name for path in target.iterdir()} if target.is_dir() else set()
    project = target / "pyproject.toml"
    is_ours = project.is_file() and project.read_bytes().startswith(_FIRST_LINE.encode())
    # pip leaves the last two.
    others = found - ({project.name, name, "build", f"{name}.egg-info"} if is_ours else set())
    if others or target.is_file():
        raise InputError(
            f"--out: {Path(out, *sorted(others)[:1])} would be lost; name a new folder"
        )


def _write(folder: Path, model: PathLike, name: str) -> None:
    needed = [own for own in requires("termwise") or () if own.split(">")[0] in _NEEDED]
    facts = {"name": name, "version": __version__, "needed": needed}
    files = {"pyproject.toml": _FIRST_LINE + _PROJECT.format(**facts)}
    files[f"{name}/__init__.py"] = _MODULE.format(**facts)
    for module in _modules_behind("models/file.py"):
        for own in (module, *(parent / "__init__.py" for parent in module.parents)):
            source = (_LIBRARY / own).read_text(encoding="utf-8")
            files[f"{name}/_termwise/{own}"] = _ANY_IMPORT.sub(rf"\g<1>{name}._termwise", source)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    shutil.copyfile(model, folder / name / "model.zip")


def _modules_behind(start: str) -> set[Path]:
    found, pending = set(), [Path(start)]
    while pending:
        if (module := pending.pop()) not in found:
            found.add(module)
            names = _IMPORTED.findall((_LIBRARY / module).read_text(encoding="utf-8"))
            pending += [Path(*name.split(".")).with_suffix(".py") for name in names]
    return found
