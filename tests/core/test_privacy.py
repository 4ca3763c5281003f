import os
import stat
import struct

import pytest

from termwise.core.files import write_text
from termwise.core.privacy import keep_private


@pytest.fixture(autouse=True, params=["unnamed", "named"])
def usual_umask_and_either_kind_of_partial_file(request, monkeypatch):
    if request.param == "named":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    before = os.umask(0o022)
    yield
    os.umask(before)


def made(path, mode):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("text")
    path.chmod(mode)
    return path


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def mode_from(folder, *sources):
    write_text(folder / "out", "", sources)
    return mode_of(folder / "out")


@pytest.mark.parametrize("replaces", [False, True])
@pytest.mark.parametrize(
    ("source", "expected"), [(0o644, 0o644), (0o640, 0o640), (0o400, 0o600), (0o604, 0o600)]
)
def test_an_output_is_no_more_readable_than_its_source(tmp_path, source, expected, replaces):
    if replaces:
        made(tmp_path / "out", 0o644)
    public = made(tmp_path / "public", 0o666)
    assert mode_from(tmp_path, public, made(tmp_path / "data", source), None, "minilm") == expected


def test_a_closed_folder_counts_unless_it_holds_the_output_too(tmp_path):
    data = made(tmp_path / "closed" / "inner" / "data", 0o644)
    (tmp_path / "closed").chmod(0o700)
    (tmp_path / "link").symlink_to(data)
    assert mode_from(tmp_path / "a", data) == mode_from(tmp_path / "b", tmp_path / "link") == 0o600
    assert mode_from(tmp_path / "closed", data) == 0o644


def test_one_private_file_makes_a_folder_of_texts_private(tmp_path):
    made(tmp_path / "texts" / "spam" / "1.txt", 0o644)
    (tmp_path / "texts" / "dangling").symlink_to("nowhere")
    assert mode_from(tmp_path, tmp_path / "texts") == 0o644
    made(tmp_path / "texts" / "spam" / "2.txt", 0o600)
    assert mode_from(tmp_path, tmp_path / "texts") == 0o600


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to any group")
def test_another_group_gets_nothing(tmp_path):
    os.chown(data := made(tmp_path / "data", 0o640), -1, 4321)
    assert mode_from(tmp_path, data) == 0o600


def test_an_access_list_does_not_pass_for_the_group(tmp_path):
    # The owner, user 1234, the group, the mask and the others, each with its permissions.
    entries = (1, 6, -1), (2, 4, 1234), (4, 0, -1), (16, 4, -1), (32, 0, -1)
    listed = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(data := made(tmp_path / "data", 0o600), "system.posix_acl_access", listed)
    except (AttributeError, OSError):
        pytest.skip("needs access lists")
    assert (mode_of(data), mode_from(tmp_path, data)) == (0o640, 0o600)


@pytest.mark.parametrize(("source", "expected"), [(0o644, 0o755), (0o640, 0o750), (0o600, 0o700)])
def test_a_folder_is_closed_as_far_as_its_source(tmp_path, source, expected):
    (tmp_path / "results").mkdir()
    keep_private(tmp_path / "results", [made(tmp_path / "data", source)])
    assert mode_of(tmp_path / "results") == expected
