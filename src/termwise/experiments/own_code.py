"""What the results of a user's method or scheme depend on: its code, and the files that it reads.

Nobody declares those files. So a job notes each one as the code opens it, and a later run looks
whether any has changed. A compiled library opens files unseen, so a file that the code names in a
string counts too.
"""

import ast
import json
import os
import site
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from termwise.core.files import file_sha256, write_text
from termwise.core.imports import PACKAGE, syntax_tree
from termwise.core.user_code import source_file
from termwise.experiments.code_hash import files_behind, hash_of_code
from termwise.experiments.fingerprints import short_hash
from termwise.experiments.results import CACHE

_WRITTEN = "written by the code itself"
_MISSING = "missing"


def state_of_code(address: str, folder: str) -> str:
    """Return a hash that changes when the code at `address` does, or a file that it reads."""
    modules = files_behind(address, folder)
    notes = _folder_of_notes(address, folder)
    content_of = cache(_content)  # A file may be both named and noted.
    noted = dict(json.loads(note.read_bytes()) for note in notes.glob("*.json"))
    named = {path for module in modules for path in _named_files(module)}
    contents = [content_of(path) for path in sorted(named) if noted.get(path) != _WRITTEN]
    # A file that is still as it was first read adds nothing, or the first run would outdate itself.
    changes = [
        (path, content_of(path))
        for path, first_content in sorted(noted.items())
        if first_content != _WRITTEN and content_of(path) != first_content
    ]
    return short_hash([hash_of_code(modules), _identity(notes), contents, changes], 16)


def _folder_of_notes(address: str, folder: str) -> Path:
    """Return the folder that has a note on each file which this code has opened.

    The notes hold absolute paths, so a project that was moved or copied starts new ones.
    """
    place = [str(source_file(address, folder)), str(Path.cwd())]
    return Path(".snakemake", "termwise", "reads", short_hash(place, 16)).absolute()


def _identity(notes: Path) -> str:
    """Return a random name for these notes, so that no result outlives their deletion."""
    notes.mkdir(parents=True, exist_ok=True)
    if not any(notes.glob("*.id")):
        (notes / f"{uuid.uuid4().hex}.id").touch()
    return min(notes.glob("*.id")).stem


def _named_files(module: Path) -> Iterator[str]:
    """Yield the existing files whose paths stand as strings in a user's module."""
    if module.is_relative_to(PACKAGE):
        return
    for node in ast.walk(syntax_tree(module)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            for base in (module.parent, Path.cwd()):
                with suppress(OSError, RuntimeError):  # Most strings are no path at all.
                    if (path := base / Path(node.value).expanduser()).is_file():
                        yield os.path.normpath(path)


def _content(path: str) -> str:
    """Return a hash of a file's bytes, or of the names in a folder."""
    if Path(path).is_dir():
        names = {entry.name for entry in Path(path).iterdir()} - {"__pycache__"}
        return short_hash(sorted(names), 16)
    return file_sha256(path) if Path(path).is_file() and os.access(path, os.R_OK) else _MISSING


@contextmanager
def noting_reads(addresses: Iterable[tuple[str, str]], job_files: Iterable[str]) -> Iterator[None]:
    """Note each file that the block opens, except `job_files`, for each (address, folder)."""
    folders = [_folder_of_notes(address, folder) for address, folder in addresses]
    watcher = _Watcher([folder for folder in folders if folder.is_dir()], job_files)
    if watcher.folders:
        sys.addaudithook(watcher.on_event)
    try:
        yield
    finally:
        watcher.finish()


class _Watcher:
    """An audit hook that writes a note into each of `folders` on every file that is opened."""

    def __init__(self, folders: list[Path], job_files: Iterable[str]) -> None:
        self.folders = folders
        system = ["/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share/zoneinfo", "/lib"]
        python = [*site.getsitepackages(), site.getusersitepackages(), Path(os.__file__).parent]
        caches = [
            user_cache_path("termwise"),
            os.environ.get("NUMBA_CACHE_DIR") or CACHE,
            ".snakemake",
        ]
        tracked = [PACKAGE, CACHE, *job_files]
        ignored = [*system, *python, *caches, *tracked]
        self._ignored = [Path(str(path)).absolute() for path in ignored]
        self._seen: dict[str, str] = {}
        self._is_paused = False

    def on_event(self, event: str, arguments: tuple[object, ...]) -> None:
        if self._is_paused or event not in ("open", "os.listdir", "os.scandir"):
            return
        name = arguments[0]
        if not isinstance(name, str | bytes | os.PathLike):  # a descriptor, or the working folder
            return
        flags = arguments[2] if event == "open" else 0
        is_written = isinstance(flags, int) and bool(flags & (os.O_WRONLY | os.O_CREAT))
        # Taking a hash and writing a note open files too.
        self._is_paused = True
        try:
            self._note(Path(os.path.abspath(os.fsdecode(name))), is_written)  # noqa: PTH100
        finally:
            self._is_paused = False

    def _note(self, path: Path, is_written: bool) -> None:
        if str(path) in self._seen or "__pycache__" in path.parts:
            return
        if any(path.is_relative_to(folder) for folder in self._ignored):
            return
        # Python lists the folders in which it looks for modules, and results come and go there.
        if path.resolve() in (Path(folder).resolve() for folder in (*sys.path, ".")):
            return
        content = _WRITTEN if is_written else _content(str(path))
        self._seen[str(path)] = content
        for note in self._notes_on(str(path)):
            # The first note on a file stays, as results were named by the changes since.
            if not note.exists():
                write_text(note, json.dumps([str(path), content]))

    def _notes_on(self, path: str) -> list[Path]:
        return [folder / f"{short_hash(path, 16)}.json" for folder in self.folders]

    def finish(self) -> None:
        """Stop, and forget the temporary files, which existed and are gone."""
        self._is_paused = True
        for path, content in self._seen.items():
            if content != _MISSING and not Path(path).exists():
                for note in self._notes_on(path):
                    note.unlink(missing_ok=True)
