import errno
import resource
import signal

import numpy as np
import pytest

from termwise.core.errors import InputError
from termwise.core.files import atomic_write, load_arrays, save_arrays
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


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-", "@x", "\tx", " =1", "'=1", "''-x"])
def test_formulas_are_guarded_reversibly(text):
    assert guard(text) == f"'{text}"
    assert unguard(guard(text)) == text


@pytest.mark.parametrize("text", ["word", "-1", "+0.5", "'s", "a=b", "'"])
def test_other_text_is_left_alone(text):
    assert guard(text) == unguard(text) == text
