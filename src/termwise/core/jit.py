"""The one way to compile a numba kernel, with a cache that many jobs can share."""

import hashlib
import inspect
import logging
import os
import pickle
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from llvmlite import binding as llvm
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from termwise.core.errors import InputError

# Lets sums vectorize, yet keeps infinity and NaN meaningful, which full fastmath would not.
_REORDER = {"reassoc", "contract", "nsz", "arcp"}
_INLINED_ELSEWHERE = ("core/simd.py", "text/key_table.py", "text/scanning.py")
# Numba makes these attributes as it starts.
_SETTINGS: Any = numba.config


class _CompilingNotice(event.Listener):
    """Explains the wait, once a process. A kernel that loads from the cache raises no event."""

    def __init__(self) -> None:
        # The cache folder of each of termwise's kernels. Other libraries' kernels get no notice.
        self.folders: dict[object, Path | None] = {}
        self._was_shown = False

    def on_start(self, started: event.Event) -> None:
        dispatcher = started.data["dispatcher"]
        if not self._was_shown and dispatcher in self.folders:
            self._was_shown = True
            logging.getLogger(__name__).info(
                "compiling code for your processor, which takes some seconds; %s",
                "this happens once for each method"
                if self.folders[dispatcher]
                else "set NUMBA_CACHE_DIR to a folder that can be written and locked to keep it",
            )

    def on_end(self, ended: event.Event) -> None:
        pass


_NOTICE = _CompilingNotice()
event.register("numba:compile", _NOTICE)


def kernel(*, reorder: bool = False, inline: bool = False) -> Callable[[Callable[..., Any]], Any]:
    """Return a decorator that compiles a function on its first call, and caches it on disk.

    The kernel releases the GIL. `reorder` lets the compiler reorder floating-point operations, and
    `inline` has the function's code copied into the kernels that call it.
    """

    def decorate(function: Callable[..., Any]) -> Any:
        folder = cache_folder(Path(inspect.getfile(function)).parent)
        # Numba reads this setting as it decorates; other libraries' kernels keep their own.
        usual_folder, _SETTINGS.CACHE_DIR = _SETTINGS.CACHE_DIR, str(folder)
        try:
            dispatcher: Any = numba.njit(  # type: ignore[call-overload]
                cache=folder is not None,
                nogil=True,
                # Nothing calls a kernel from C.
                no_cfunc_wrapper=True,
                error_model="numpy",
                fastmath=_REORDER if reorder else False,
                inline="always" if inline else "never",
            )(function)
        finally:
            _SETTINGS.CACHE_DIR = usual_folder
        _NOTICE.folders[dispatcher] = folder
        if folder and hasattr(dispatcher, "compile"):
            dispatcher._cache.load_overload = partial(_load, dispatcher._cache)
            dispatcher.compile = _one_at_a_time(dispatcher.compile, folder)
        return dispatcher

    return decorate


def _load(kernel_cache: Any, signature: Any, context: Any) -> Any:
    """Return a kernel's cached code for this signature, or None, without preparing to compile.

    Numba would first import all that compiling needs, in 0.3 s. To run, a kernel that hashes no
    string needs only numba's runtime.
    """
    rtsys.initialize(context)
    return kernel_cache._load_overload(signature, context)


@cache
def cache_folder(package: Path) -> Path | None:
    """Return the cache folder for a package's kernels on this processor.

    It is None if it cannot be written and locked. Numba notices edits only in a kernel's own file,
    so the folder's name holds a hash of its siblings' code too.
    """
    shared = [Path(__file__).parents[1] / name for name in _INLINED_ELSEWHERE]
    paths = [*sorted(package.glob("*.py")), *shared]
    sources = [path.read_bytes() for path in paths]
    digest = hashlib.sha256(
        b"".join(source for source in sources if b"@kernel" in source or b"numba" in source)
    )
    processor = _SETTINGS.CPU_NAME or llvm.get_host_cpu_name()
    features = _SETTINGS.CPU_FEATURES
    digest.update(
        f"{_host_features() if features is None else features} {numba.__version__}".encode()
    )
    root = Path(_SETTINGS.CACHE_DIR or user_cache_path("termwise"))
    folder = root / processor / f"{package.name}-{digest.hexdigest()[:12]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as trial, _file_lock(Path(trial)):
            return folder
    except (OSError, NotImplementedError):
        return None


def _host_features() -> str:
    try:
        return llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        return ""


@cache
def _lock(folder: Path, process: int) -> FileLock:
    """Return the folder's lock for this process: a forked child must not share its parent's."""
    return _file_lock(folder)


def _file_lock(folder: Path) -> FileLock:
    # A soft lock outlives a killed job, and other nodes would wait for it for ever.
    return FileLock(folder / "lock", fallback_to_soft=False)


def _one_at_a_time(compile_: Callable[[Any], Any], folder: Path) -> Callable[[Any], Any]:
    """Return `compile_` under the folder's lock, so that one process compiles and the others load.

    Without it, processes would race to write numba's index of the cache.
    """

    def locked(signature: Any) -> Any:
        # Numba's own lock comes first, as it does when one kernel calls another.
        with global_compiler_lock, _lock(folder, os.getpid()):
            try:
                return compile_(signature)
            except (EOFError, pickle.UnpicklingError) as error:
                raise InputError(f"{folder}: damaged cache of compiled code; delete it") from error
            except OSError as error:
                raise InputError(f"{folder}: cannot cache compiled code: {error}") from error

    return locked
