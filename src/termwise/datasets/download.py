"""Fetch a dataset file from the mirror, else from its source, and verify it."""

import gzip
import io
import shutil
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import tenacity

from termwise.core.errors import InputError
from termwise.core.files import atomic_write, reading
from termwise.datasets.checksums import checksum, is_intact

ATTEMPTS = 4
TIMEOUT_SECONDS = 30
_LONGEST_PAUSE_SECONDS = 30
_WORTH_RETRYING = {408, 429, 500, 502, 503, 504}


class _Unreachable(Exception):
    """The source gave no whole answer."""

    def __init__(self, problem: str, passing: bool = False, retry_after: str = "") -> None:
        super().__init__(problem)
        self.passing, self.retry_after = passing, retry_after


def fetch(file: Mapping[str, Any], target: Path, mirror: str | None, pause: float = 1.0) -> None:
    """Write the catalog's `file` to `target`, which appears only if its checksum is right."""
    with atomic_write(target) as out:
        if copy := find_in_mirror(file["name"], mirror):
            _copy(copy, out, gunzip=copy.name != Path(file["name"]).name)
            _verify(out, file, str(copy))
            return
        try:
            if not has_source(file):
                raise InputError(f"{file['name']}: not in a mirror, and it has no public source")
            if "wheel" in file:
                _download_wheel(file["wheel"], out)
                _verify(out, file, file["wheel"])
            else:
                _retrying(pause)(_download, file, out, pause)
        except _Unreachable as error:
            raise InputError(_how_to_supply(file, mirror, error)) from error


def has_source(file: Mapping[str, Any]) -> bool:
    """Return whether the catalog's `file` can be downloaded, and needs no mirror."""
    return bool(file.keys() & {"wheel", "conda", "url"})


def find_in_mirror(name: str, mirror: str | None) -> Path | None:
    candidates = [Path(mirror, name), Path(mirror, f"{name}.gz")] if mirror else []
    return next((path for path in candidates if path.is_file()), None)


def _copy(source: Path, out: IO[bytes], gunzip: bool) -> None:
    with reading(source, "gzip" if gunzip else "dataset"):
        content = gzip.decompress(source.read_bytes()) if gunzip else source.read_bytes()
    out.write(content)


def _urls(file: Mapping[str, Any]) -> list[str]:
    if "conda" in file:
        from rattler import Channel

        channel, folder = Channel(file["conda"]["channel"]), file["conda"]["folder"]
        return [f"{channel.base_url}{folder}/{Path(file['name']).name}"]
    if "parts" not in file:
        return [file["url"]]
    first, last = file["parts"]
    return [file["url"].format(part=part) for part in range(first, last + 1)]


def _retrying(pause: float) -> tenacity.Retrying:
    def wait(state: Any) -> float:
        asked = state.outcome.exception().retry_after
        seconds = float(asked) if asked.isdecimal() else pause * 2 ** (state.attempt_number - 1)
        return min(seconds, _LONGEST_PAUSE_SECONDS)

    def give_up(state: Any) -> None:
        raise _Unreachable(f"{state.outcome.exception()}, in {ATTEMPTS} attempts")

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception(lambda e: isinstance(e, _Unreachable) and e.passing),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=wait,
        retry_error_callback=give_up,
    )


def _download(file: Mapping[str, Any], out: IO[bytes], pause: float) -> None:
    out.seek(0)
    out.truncate()
    known_whole = True
    for url in _urls(file):
        response = _retrying(pause)(_get, url)
        out.write(_member(response.content, file.get("member")))
        # Any other answer ends with its connection, so only the checksum can show a cut.
        known_whole &= response.raw.chunked or response.raw.length_remaining == 0
    _verify(out, file, _urls(file)[0], known_whole)


def _member(content: bytes, name: str | None) -> bytes:
    """Of a zip archive. What is none stays whole, and fails its checksum."""
    with suppress(zipfile.BadZipFile, zlib.error):
        for member in (archive := zipfile.ZipFile(io.BytesIO(content))).namelist() if name else ():
            if f"/{member}".endswith(f"/{name}"):
                return archive.read(member)
    return content


def _get(url: str) -> Any:
    import requests

    try:
        response = requests.get(url, timeout=TIMEOUT_SECONDS)
    except requests.RequestException as error:
        problem = f"{url}: no whole answer ({type(error).__name__})"
        raise _Unreachable(problem, passing=True) from error
    if not response.ok:
        raise _Unreachable(
            f"{url}: HTTP {response.status_code} {response.reason}",
            passing=response.status_code in _WORTH_RETRYING,
            retry_after=response.headers.get("Retry-After", ""),
        )
    return response


def _download_wheel(requirement: str, out: IO[bytes]) -> None:
    # pip knows the user's index and proxy. A binary download runs none of the package's code.
    with tempfile.TemporaryDirectory() as folder:
        options = ["--no-deps", "--only-binary", ":all:", "--retries", str(ATTEMPTS - 1)]
        command = [sys.executable, "-m", "pip", "download", *options, "-d", folder, requirement]
        pip = subprocess.run(command, capture_output=True, text=True)
        if pip.returncode:
            last_line = pip.stderr.strip().rpartition("\n")[2]
            raise _Unreachable(f"pip: {last_line or f'status {pip.returncode}'}")
        with next(Path(folder).iterdir()).open("rb") as wheel:
            shutil.copyfileobj(wheel, out)


def _verify(out: IO[bytes], file: Mapping[str, Any], source: str, known_whole: bool = True) -> None:
    out.flush()
    path = Path(out.name)
    if is_intact(path, file):
        return
    found = checksum(path, file)
    with path.open("rb") as content:
        is_page = content.read(200).lstrip().lower().startswith((b"<!doctype html", b"<html"))
    if not (known_whole or is_page):
        problem = f"{source}: wrong checksum and no stated length, so probably cut off"
        raise _Unreachable(problem, passing=True)
    advice = (
        "It is an HTML page, not the data: a proxy or a login page may be in the way."
        if is_page
        else "If this copy is whole and you trust it, add to your config:\n"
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
        what = f"{file['member']} of {what}" if "member" in file else what
    then = (
        "" if mirror else " and run again with TERMWISE_MIRROR=mirror or `--config mirror=mirror`"
    )
    return (
        f"{file['name']}: not in a mirror, and the download failed ({error}).\n"
        f"Save {what} as {Path(mirror or 'mirror', file['name'])}{then}."
    )
