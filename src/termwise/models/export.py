"""A model as a package of its own, with those modules of termwise that prediction imports."""

import keyword
import re
import shutil
import sys
from datetime import UTC, datetime
from importlib.metadata import requires
from pathlib import Path

from termwise import __version__
from termwise.core.errors import InputError
from termwise.core.files import PathLike, atomic_write, check_replaceable, write_text
from termwise.core.privacy import keep_private
from termwise.models.export_stamps import stamped, unchanged_files
from termwise.models.file import load_model
from termwise.models.neighbors import NeighborsScorer

_LIBRARY = Path(__file__).parents[1]
_PROJECT_FILE = Path("pyproject.toml")
_VERSION = re.compile(r'^version = "1\.(\d+)"', re.MULTILINE)
_NEEDED = ("numpy", "regex")
# What only training and compiled code need is imported inside functions, and so stays behind.
_IMPORTED = re.compile(r"^from termwise\.([\w.]+) import", re.MULTILINE)
_ANY_IMPORT = re.compile(r"^( *from )termwise\b", re.MULTILINE)

_PROJECT = """[build-system]
requires = ["setuptools>=64"]
build-backend = "setuptools.build_meta"

[project]
name = "{name}"
version = "{version}"
description = "A text classifier, exported from termwise {termwise}"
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
    """Write a package into `out`: a new or empty folder, or an earlier export of this name.

    Whatever else that folder holds stays. The package is no more readable than the model.
    """
    is_taken = keyword.iskeyword(name) or name in {*sys.stdlib_module_names, *_NEEDED, "termwise"}
    if is_taken or not re.fullmatch(r"[A-Za-z](\w*[A-Za-z0-9])?", name, re.ASCII):
        cause = "Python has it already" if is_taken else "it takes letters, digits and inner _"
        raise InputError(f"--name: {name!r} cannot name a package: {cause}")
    if isinstance(load_model(model)._scorer, NeighborsScorer):
        raise InputError(f"{model}: a kNN model needs compiled code, so it cannot be exported")
    folder = Path(out)
    modules = _modules(name)
    model_copy = Path(name, "model.zip")
    _check_folder(folder, name, Path(model))
    earlier = unchanged_files(folder, name)
    for path in (_PROJECT_FILE, *modules):
        if (folder / path).exists() and path not in earlier:
            raise InputError(
                f"--out: {folder / path} is not as termwise wrote it, and would be lost; "
                "move it away, or name a new folder"
            )
    check_replaceable(folder / model_copy, "model")

    folder.mkdir(parents=True, exist_ok=True)
    keep_private(folder, [model])
    for path, text in modules.items():
        write_text(folder / path, stamped(text))
    with atomic_write(folder / model_copy, sources=[model]) as copy, Path(model).open("rb") as file:
        shutil.copyfileobj(file, copy)
    for path in earlier - {_PROJECT_FILE, *modules}:
        (folder / path).unlink()
    # pip would install its own earlier copies, if they seemed as new.
    for path in (*earlier, model_copy):
        (folder / "build" / "lib" / path).unlink(missing_ok=True)
    # Last, so that the new version never stands for the old model.
    write_text(folder / _PROJECT_FILE, stamped(_project(name, _next_version(folder))))


def _check_folder(folder: Path, name: str, model: Path) -> None:
    """Refuse a folder around the model or the current one, and any that has files but no export."""
    if any(path.resolve().is_relative_to(folder.resolve()) for path in (model, Path.cwd())):
        raise InputError(
            f"--out: {folder} holds the model or is the current folder; name a new one"
        )
    is_export = (folder / name / "_termwise").is_dir()
    if folder.exists() and not is_export and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"--out: {folder} exists and is no export of {name}; name a new folder")


def _next_version(folder: Path) -> str:
    """Return 1.TIME, to the millisecond in UTC, but always above the earlier export's."""
    project = folder / _PROJECT_FILE
    earlier = _VERSION.findall(project.read_text(encoding="utf-8")) if project.exists() else []
    now = int(f"{datetime.now(UTC):%Y%m%d%H%M%S%f}") // 1000
    return f"1.{max([now, *(int(number) + 1 for number in earlier)])}"


def _project(name: str, version: str) -> str:
    """Return the text of pyproject.toml."""
    needed = [line for line in requires("termwise") or () if line.split(">")[0] in _NEEDED]
    return _PROJECT.format(name=name, version=version, termwise=__version__, needed=needed)


def _modules(name: str) -> dict[Path, str]:
    """Return the text of each Python file of the package, by its path."""
    modules = {}
    for module in _modules_behind("models/file.py"):
        for path in (module, *(parent / "__init__.py" for parent in module.parents)):
            source = (_LIBRARY / path).read_text(encoding="utf-8")
            modules[Path(name, "_termwise", path)] = _ANY_IMPORT.sub(
                rf"\g<1>{name}._termwise", source
            )
    return modules | {Path(name, "__init__.py"): _MODULE.format(name=name)}


def _modules_behind(start: str) -> set[Path]:
    """Return this module, and all that importing it imports of termwise."""
    modules = set()
    pending = [Path(start)]
    while pending:
        module = pending.pop()
        if module not in modules:
            modules.add(module)
            names = _IMPORTED.findall((_LIBRARY / module).read_text(encoding="utf-8"))
            pending += [Path(*name.split(".")).with_suffix(".py") for name in names]
    return modules
