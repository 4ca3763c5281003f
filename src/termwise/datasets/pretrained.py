"""The catalog's pretrained word vectors, which a name stands for wherever a path may."""

import logging
import os
import tempfile
from pathlib import Path

import platformdirs
from filelock import FileLock

from termwise.core.errors import InputError
from termwise.core.files import PathLike
from termwise.datasets.catalog import Entry, builtin_datasets


def catalog_entry(name: PathLike) -> Entry | None:
    """Return the entry of the pretrained vectors with this name, or None if `name` is a path.

    A file or folder of the same name comes before the catalog.
    """
    if not isinstance(name, str) or Path(name).exists():
        return None
    entry = builtin_datasets().get(name, {})
    return entry if "vectors" in entry else None


def unpack(package: Path, entry: Entry, folder: Path) -> Path:
    """Unpack a conda package into `folder`, and return the vectors' path. No code in it is run."""
    from rattler.exceptions import ExtractError
    from rattler.package_streaming import extract

    try:
        extract(package, folder)
    except ExtractError as error:
        raise InputError(f"{package}: cannot be unpacked into {folder} ({error})") from error
    return folder / entry["vectors"]


def located(name: PathLike) -> PathLike:
    """Return a path as it is, and for a catalog name the vectors' folder in the user's cache.

    They are fetched on their first use.
    """
    if not (entry := catalog_entry(name)):
        return name
    from termwise.datasets.download import fetch

    (file,) = entry["files"]
    cache = platformdirs.user_cache_path("termwise") / "vectors"
    target = cache / f"{name}-{file['sha256'][:8]}"
    if target.exists():
        return target
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"), tempfile.TemporaryDirectory(dir=cache) as scratch:
        if not target.exists():
            logging.getLogger(__name__).warning("fetching %s into %s, once", name, cache)
            package = Path(scratch, Path(file["name"]).name)
            fetch(file, package, os.environ.get("TERMWISE_MIRROR"))
            unpack(package, entry, Path(scratch, "unpacked")).rename(target)
    return target
