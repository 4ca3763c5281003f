import gzip
import hashlib
import io
import socket
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from termwise.core.errors import InputError
from termwise.datasets.archives import read_members
from termwise.datasets.catalog import builtin_datasets
from termwise.datasets.checksums import check_downloads, checksum
from termwise.datasets.download import ATTEMPTS, fetch
from termwise.datasets.readers import read_documents

CONTENT = b"a fine phone\nthe battery died\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()
UNSTATED = -1


class Scripted(BaseHTTPRequestHandler):
    """Gives the server's `answers` in turn, then repeats the last."""

    def do_GET(self):
        self.server.paths.append(self.path)
        answers = self.server.answers
        status, body, length = answers[min(len(self.server.paths), len(answers)) - 1]
        self.send_response(status)
        if length != UNSTATED:
            self.send_header("Content-Length", str(length))
        if status == 503:
            self.send_header("Retry-After", "7")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


def answer(status=200, body=CONTENT, length=None):
    return status, body, length or len(body)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.paths, server.answers = [], [answer()]
        url = f"http://127.0.0.1:{server.server_port}/data"
        server.file = {"name": "cr/reviews", "url": url, "sha256": SHA256}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    "fault",
    [answer(429), answer(500), *(answer(body=b"a fi", length=n) for n in (99, UNSTATED))],
)
def test_a_passing_fault_is_retried(server, tmp_path, fault):
    server.answers = [fault, fault, answer()]
    fetch(server.file, tmp_path / "out", None, pause=0)
    assert (tmp_path / "out").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("fault", "requests", "message"),
    [
        (answer(404), 1, "HTTP 404"),
        (answer(429), ATTEMPTS, "HTTP 429"),
        (answer(500), ATTEMPTS, "HTTP 500"),
        (answer(body=b"a fi", length=99), ATTEMPTS, "no whole answer"),
        (answer(body=b"<!DOCTYPE html><title>Log in</title>"), 1, "an HTML page"),
        (answer(body=b"<html>", length=UNSTATED), 1, "an HTML page"),
        (answer(body=b"other text"), 1, f"expected {SHA256}"),
    ],
)
def test_a_lasting_fault_leaves_no_file(server, tmp_path, fault, requests, message):
    server.answers = [fault]
    with pytest.raises(InputError, match=message):
        fetch(server.file, tmp_path / "out", None, pause=0)
    assert len(server.paths) == requests
    assert not list(tmp_path.iterdir())


def test_a_copy_that_may_be_cut_is_never_offered_for_trust(server, tmp_path):
    server.answers = [answer(body=b"a fi", length=UNSTATED)]
    with pytest.raises(InputError, match="probably cut off, in 4 attempts") as caught:
        fetch(server.file, tmp_path / "out", None, pause=0)
    assert "trust" not in str(caught.value)
    assert len(server.paths) == ATTEMPTS


def test_a_whole_answer_needs_no_stated_length(server, tmp_path):
    server.answers = [answer(length=UNSTATED)]
    fetch(server.file, tmp_path / "out", None)
    assert ((tmp_path / "out").read_bytes(), len(server.paths)) == (CONTENT, 1)


def test_pauses_double_unless_the_server_names_one(server, tmp_path, monkeypatch):
    monkeypatch.setattr("time.sleep", (pauses := []).append)
    server.answers = [answer(500), answer(503), answer(500), answer()]
    fetch(server.file, tmp_path / "out", None, pause=10)
    assert pauses == [10, 7, 30]


def test_a_wrong_checksum_shows_the_override(server, tmp_path):
    with pytest.raises(InputError, match=f"checksums:\n    cr/reviews: {SHA256}"):
        fetch(server.file | {"sha256": "0"}, tmp_path / "out", None)


def test_parts_are_joined_in_order(server, tmp_path):
    server.answers = [answer(body=CONTENT[:9]), answer(body=CONTENT[9:])]
    file = server.file | {"url": server.file["url"] + "{part:02d}", "parts": [7, 8]}
    fetch(file, tmp_path / "out", None)
    assert server.paths == ["/data07", "/data08"]


@pytest.mark.parametrize(("name", "pack"), [("reviews", bytes), ("reviews.gz", gzip.compress)])
def test_the_mirror_comes_first(server, tmp_path, name, pack):
    (tmp_path / "cr").mkdir()
    (tmp_path / "cr" / name).write_bytes(pack(CONTENT))
    fetch(server.file, tmp_path / "out", str(tmp_path))
    assert (tmp_path / "out").read_bytes() == CONTENT
    assert not server.paths


def test_without_mirror_or_network_it_says_what_to_put_where(server, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/data"
        with pytest.raises(InputError, match=f"Save {url} as mirror/cr/reviews and run again"):
            fetch(server.file | {"url": url}, tmp_path / "out", None, pause=0)


def test_later_damage_is_noticed(tmp_path):
    (tmp_path / "reviews").write_bytes(CONTENT[:-5])
    entry = {"files": [{"name": "cr/reviews", "sha256": SHA256}]}
    with pytest.raises(InputError, match="reviews: damaged"):
        check_downloads(entry, [str(tmp_path / "reviews")])


def pack(path, names):
    with tarfile.open(path, "w:gz") as archive:
        for name in names:
            member = tarfile.TarInfo(name)
            member.size = len(CONTENT)
            archive.addfile(member, io.BytesIO(CONTENT))
    return path


def test_a_tarballs_checksum_ignores_its_packing(tmp_path):
    packings = (["a", "b"], ["./b", "./a"], ["a", "c"])
    file = {"name": "x.tar.gz"}
    one, same, other = (checksum(pack(tmp_path / "x", names), file) for names in packings)
    assert one == same != other


@pytest.mark.parametrize(
    ("dataset", "member"),
    [
        ("OHSUMED", "ohsumed-all/C01/0000011"),
        ("OHSUMED-all", "ohsumed-first-20000-docs/training/C23/0000011"),
        ("20NEWS", "20news-bydate-train/sci.med/57110"),
    ],
)
def test_stray_members_are_neither_checked_nor_read(dataset, member, tmp_path):
    entry = builtin_datasets()[dataset]
    strays = ["README", member.rpartition("/")[0] + "/.DS_Store"]
    packings = {"clean": [member], "untidy": [member, *strays], "more": [member, member + "0"]}
    clean, untidy, more = (
        checksum(pack(tmp_path / name, names), entry["files"][0])
        for name, names in packings.items()
    )
    assert clean == untidy != more
    assert len(read_documents(entry, [tmp_path / "untidy"]).texts) == 1


def test_a_file_with_its_published_hash_is_accepted(server, tmp_path):
    file = server.file | {"sha256": "0", "published_sha256": SHA256}
    fetch(file, tmp_path / "out", None)
    check_downloads({"files": [file]}, [str(tmp_path / "out")])
    server.answers = [answer(body=b"other text")]
    with pytest.raises(InputError, match="wrong checksum"):
        fetch(file, tmp_path / "other", None)


def test_20news_is_the_file_that_scikit_learn_fetches():
    from sklearn.datasets._twenty_newsgroups import ARCHIVE

    (file,) = builtin_datasets()["20NEWS"]["files"]
    assert (file["url"], file["published_sha256"]) == (ARCHIVE.url, ARCHIVE.checksum)


def test_reading_an_archive_writes_nothing(tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    archive = pack(tmp_path / "inner" / "x.tar.gz", ["../escaped", str(tmp_path / "absolute")])
    assert list(read_members(archive).values()) == [CONTENT] * 2
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [archive]
