import errno
import io
import json
import os
import resource
import signal
import stat
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from termwise.core.errors import InputError
from termwise.core.files import atomic_write, load_arrays, save_arrays, write_text
from termwise.core.spreadsheet import guard, unguard


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    with pytest.raises(InputError, match="out: cannot write: No space"), atomic_write(path) as file:
        file.write(b"new")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_running_out_of_room_names_the_file(tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(InputError, match=r"big\.npz: cannot write"):
            save_arrays(tmp_path / "big.npz", "test", 1, {}, {"a": np.zeros(10_000)})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert not list(tmp_path.iterdir())


WRITER = """
import os, sys
from termwise.core.files import atomic_write
if sys.argv[2] == "named":
    vars(os).pop("O_TMPFILE", None)
with atomic_write(sys.argv[1]) as file:
    file.write(b"theirs")
    print(flush=True)
    sys.stdin.read()
"""


@pytest.mark.parametrize("killed", [False, True])
def test_only_a_killed_writers_file_is_cleared_away(tmp_path, killed):
    command = [sys.executable, "-c", WRITER, tmp_path / "out", "named"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        if killed:
            writer.kill()
            writer.wait()
        write_text(tmp_path / "out", "ours")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["ours" if killed else "theirs"]


@pytest.mark.skipif(not hasattr(os, "O_TMPFILE"), reason="needs files without a name")
def test_a_killed_writer_leaves_nothing(tmp_path):
    command = [sys.executable, "-c", WRITER, tmp_path / "out", "unnamed"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline()
        writer.kill()
    assert not list(tmp_path.iterdir())


def test_another_machines_file_gets_a_week_and_a_users_file_stays(tmp_path):
    live, dead = (f".00000000-9999999-{digit * 32}.partial" for digit in "ab")
    for name in (live, dead, f".{'c' * 32}.partial", ".mine.partial"):
        (tmp_path / name).touch()
        if name != live:
            os.utime(tmp_path / name, (0, 0))
    write_text(tmp_path / "out", "")
    assert {file.name for file in tmp_path.iterdir()} == {live, ".mine.partial", "out"}


@pytest.mark.parametrize("mode", [0o600, 0o400, 0o640, 0o666])
def test_a_files_mode_is_kept_and_never_wider(tmp_path, monkeypatch, mode):
    path, seen, chmod = tmp_path / "out", [], os.chmod
    path.write_text("old")
    path.chmod(mode)
    os.utime(path, (0, 0))

    def watched(file, *arguments, **options):
        seen.append(stat.S_IMODE(Path(file).stat().st_mode))
        chmod(file, *arguments, **options)

    monkeypatch.setattr(os, "chmod", watched)
    write_text(path, "")
    assert seen == [mode & 0o600]
    assert stat.S_IMODE(path.stat().st_mode) == mode
    assert path.stat().st_mtime > 0


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_files_owner_and_group_are_kept(tmp_path):
    (path := tmp_path / "out").touch()
    os.chown(path, 1234, 4321)
    write_text(path, "new")
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 4321)


def test_a_write_goes_through_a_link_even_a_dangling_one(tmp_path):
    (link := tmp_path / "link").symlink_to("elsewhere/real")
    for text in ("first", "second"):
        write_text(link, text)
        assert link.is_symlink() and (tmp_path / "elsewhere" / "real").read_text() == text


@pytest.mark.parametrize("name", ["pipe", "loop", "folder"])
def test_what_is_no_regular_file_is_not_replaced(tmp_path, name):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "folder").mkdir()
    (tmp_path / "link").symlink_to(name)
    with pytest.raises(InputError, match="link: cannot write: not a regular file"):
        write_text(tmp_path / "link", "")


def pack(path, shape, content, method=zipfile.ZIP_STORED, version=1):
    start = io.BytesIO()
    described = {"descr": "|u1", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(start, described)
    with zipfile.ZipFile(path, "w", method) as archive:
        archive.writestr("header.json", json.dumps({"format": "test", "version": version}))
        archive.writestr("a.npy", start.getvalue() + content)
    return path


@pytest.mark.parametrize(
    ("shape", "size", "method", "message"),
    [
        ((10**13,), 8, zipfile.ZIP_STORED, "claims uint8 of shape .* but holds 8 bytes"),
        ((2**70, 2**70), 0, zipfile.ZIP_STORED, "claims"),
        ((10**13, 0), 0, zipfile.ZIP_STORED, "claims"),
        ((4,), 8, zipfile.ZIP_STORED, "claims"),
        ((2**24,), 2**24, zipfile.ZIP_DEFLATED, "over 200 times its size"),
        ((8,), 8, zipfile.ZIP_BZIP2, "neither stored nor deflated"),
    ],
)
def test_members_that_would_fill_the_memory_are_refused(tmp_path, shape, size, method, message):
    with pytest.raises(InputError, match=f"a.npz: damaged.*{message}"):
        load_arrays(pack(tmp_path / "a.npz", shape, bytes(size), method), "test", 1)


def test_members_may_be_zipped_again(tmp_path):
    path = pack(tmp_path / "a.npz", (2,), b"\1\2", zipfile.ZIP_DEFLATED)
    assert load_arrays(path, "test", 1)[1]["a"].tolist() == [1, 2]


def test_damage_at_the_end_of_a_long_array_is_noticed(tmp_path):
    path = pack(tmp_path / "a.npz", (100_004,), bytes(100_000) + b"last")
    path.write_bytes(path.read_bytes().replace(b"last", b"lost"))
    with pytest.raises(InputError, match="CRC"):
        load_arrays(path, "test", 1)


@pytest.mark.parametrize("version", ["1", None, [1], True, 0.5, float("nan"), 0])
def test_a_version_must_be_a_whole_number(tmp_path, version):
    with pytest.raises(InputError, match=r"a\.npz: damaged: its format version is"):
        load_arrays(pack(tmp_path / "a.npz", (0,), b"", version=version), "test", 1)


def test_every_damaged_byte_is_harmless_or_named(tmp_path):
    path = tmp_path / "a.npz"
    save_arrays(path, "test", 1, {"name": "x"}, {"a": np.arange(4)})
    whole = path.read_bytes()
    cut = [whole[:end] for end in range(0, len(whole), 7)]
    flipped = [whole[:i] + bytes([whole[i] ^ 1]) + whole[i + 1 :] for i in range(len(whole))]
    for content in cut + flipped:
        path.write_bytes(content)
        try:
            header, arrays = load_arrays(path, "test", 1)
            numbers = list(arrays["a"])
        except InputError as error:
            assert str(error).startswith(str(path))
        else:
            assert (header["name"], numbers) == ("x", [0, 1, 2, 3])


@pytest.mark.parametrize(
    ("kind", "version", "message"), [("other", 2, "not a"), ("test", 1, "newer")]
)
def test_other_and_newer_formats_are_refused(tmp_path, kind, version, message):
    save_arrays(tmp_path / "a.npz", "test", 2, {}, {})
    with pytest.raises(InputError, match=message):
        load_arrays(tmp_path / "a.npz", kind, version)


@pytest.mark.parametrize("text", ["=1+1", "\0=1", "+cmd", "-", "@x", "\tx", " =1", "'=1", "''-x"])
def test_formulas_are_guarded_reversibly(text):
    assert guard(text) == f"'{text}"
    assert unguard(guard(text)) == text


@pytest.mark.parametrize("text", ["word", "-1", "+0.5", "'s", "a=b", "'"])
def test_other_text_is_left_alone(text):
    assert guard(text) == unguard(text) == text
