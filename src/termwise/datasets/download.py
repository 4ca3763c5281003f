"""Fetch a dataset file from the mirror, else from its source, and verify it."""

import gzip
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

import requests

from termwise.core.errors import InputError
from termwise.core.files import atomic_write, reading
from termwise.datasets.checksums import checksum

ATTEMPTS = 4
TIMEOUT_SECONDS = 30
_LONGEST_PAUSE_SECONDS = 30
_WORTH_RETRYING = {408, 429, 500, 502, 503, 504}


class _Unreachable(Exception):
    """The source gave no whole answer."""


def fetch(file: Mapping[str, Any], target: Path, mirror: str | None, pause: float = 1.0) -> None:
    """Write the catalog's `file` to `target`, which appears only if its checksum is right."""
    with atomic_write(target) as out:
        if copy := _find_in_mirror(file["name"], mirror):
            source = str(copy)
            _copy(copy, out, gunzip=copy.name != Path(file["name"]).name)
        else:
            source = file.get("wheel") or _urls(file)[0]
            try:
                _download(file, out, pause)
            except _Unreachable as error:
                raise InputError(_how_to_supply(file, mirror, error)) from error
        out.flush()
        _verify(Path(out.name), file, source)


def _find_in_mirror(name: str, mirror: str | None) -> Path | None:
    candidates = [Path(mirror, name), Path(mirror, f"{name}.gz")] if mirror else []
    return next((path for path in candidates if path.is_file()), None)


def _copy(source: Path, out: IO[bytes], gunzip: bool) -> None:
    with reading(source, "gzip" if gunzip else "dataset"):
        content = gzip.decompress(source.read_bytes()) if gunzip else source.read_bytes()
    out.write(content)


def _urls(file: Mapping[str, Any]) -> list[str]:
    if "parts" not in file:
        return [file["url"]]
    first, last = file["parts"]
    return [file["url"].format(part=part) for part in range(first, last + 1)]


def _download(file: Mapping[str, Any], out: IO[bytes], pause: float) -> None:
    if "wheel" in file:
        _download_wheel(file["wheel"], out)
    else:
        for url in _urls(file):
            out.write(_get(url, pause))


def _get(url: str, pause: float) -> bytes:
    for attempt in range(1, ATTEMPTS + 1):
        wait = pause * 2 ** (attempt - 1)
        try:
            response = requests.get(url, timeout=TIMEOUT_SECONDS)
        except requests.RequestException as error:
            problem = f"no whole answer ({type(error).__name__})"
        else:
            if response.ok:
                return response.content
            problem = f"HTTP {response.status_code} {response.reason}"
            if response.status_code not in _WORTH_RETRYING:
                break
            if (asked := response.headers.get("Retry-After", "")).isdigit():
                wait = int(asked)
        if attempt < ATTEMPTS:
            time.sleep(min(wait, _LONGEST_PAUSE_SECONDS))
    raise _Unreachable(f"{url}: {problem}, on attempt {attempt}")


def _download_wheel(requirement: str, out: IO[bytes]) -> None:
    # pip knows the user's index and proxy. A binary download runs none of the package's code.
    with tempfile.TemporaryDirectory() as folder:
        options = ["--no-deps", "--only-binary", ":all:", "--retries", str(ATTEMPTS - 1)]
        command = [sys.executable, "-m", "pip", "download", *options, "-d", folder, requirement]
        pip = subprocess.run(command, capture_output=True, text=True)
        if pip.returncode:
            raise _Unreachable(f"pip: {pip.stderr.strip().splitlines()[-1]}")
        with next(Path(folder).iterdir()).open("rb") as wheel:
            shutil.copyfileobj(wheel, out)


def _verify(path: Path, file: Mapping[str, Any], source: str) -> None:
    found = checksum(path, file["name"])
    if found == file["sha256"]:
        return
    with path.open("rb") as content:
        is_page = content.read(200).lstrip().lower().startswith((b"<!doctype html", b"<html"))
    advice = (
        "It is an HTML page, not the data: a proxy or a login page may be in the way."
        if is_page
        else "If you trust this copy, add to your config:\n"
        f"  checksums:\n    {file['name']}: {found}"
    )
    raise InputError(
        f"{file['name']}: wrong checksum from {source}\n"
        f"  expected {file['sha256']}\n  found    {found}\n{advice}"
    )


def _how_to_supply(file: Mapping[str, Any], mirror: str | None, error: Exception) -> str:
    if "wheel" in file:
        what = f"the wheel from `pip download --no-deps {file['wheel']}`"
    else:
        urls = _urls(file)
        what = urls[0] if len(urls) == 1 else f"{urls[0]} to {urls[-1]}, joined in order,"
    then = "" if mirror else " and run again with `--config mirror=mirror`"
    return (
        f"{file['name']}: not in a mirror, and the download failed ({error}).\n"
        f"Save {what} as {Path(mirror or 'mirror', file['name'])}{then}."
    )
