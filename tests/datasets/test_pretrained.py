import hashlib
import tarfile

import pytest

from termwise.algorithms.embeddings.loading import read_embedding
from termwise.core.errors import InputError
from termwise.datasets import pretrained


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A catalog entry `tiny`, whose package lies in a mirror."""
    (tmp_path / "words.txt").write_text("snow 1 2\nwind 3 4\n")
    path = tmp_path / "tiny-1-0.tar.bz2"
    with tarfile.open(path, "w:bz2") as archive:
        archive.add(tmp_path / "words.txt", "inside/words.txt")
    file = {"name": path.name, "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
    entry = {"vectors": "inside/words.txt", "files": [file]}
    monkeypatch.setattr(pretrained, "builtin_datasets", lambda: {"tiny": entry, "CR": {}})
    monkeypatch.setattr(pretrained.platformdirs, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setenv("TERMWISE_MIRROR", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return path


def test_a_name_is_fetched_once(package):
    assert read_embedding("tiny").words == ["snow", "wind"]
    package.unlink()
    assert read_embedding("tiny").vectors.tolist() == [[1, 2], [3, 4]]


def test_a_wrong_package_is_refused_and_not_kept(package):
    package.write_bytes(b"something else")
    with pytest.raises(InputError, match="wrong checksum"):
        read_embedding("tiny")
    assert [path.suffix for path in package.parent.glob("cache/vectors/*")] in ([], [".lock"])


def test_a_file_of_the_same_name_wins_and_a_dataset_is_no_vectors(package):
    package.with_name("tiny").write_text("rain 5 6\n")
    assert read_embedding("tiny").words == ["rain"]
    assert pretrained.located("CR") == "CR"
