import gzip
import pickle
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from termwise import load_vectors
from termwise.algorithms.embeddings.loading import read_embedding
from termwise.algorithms.embeddings.store import Embedding, save_embedding
from termwise.core.errors import InputError


def record(word, *values):
    return word + b" " + np.array(values, "<f4").tobytes()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "vectors"


@pytest.fixture(scope="module")
def embedding():
    words = ["2010", "žluť", "no\u00a0break", *(f"w{n}" for n in range(1000))]
    vectors = np.random.default_rng(0).standard_normal((len(words), 50), np.float32)
    return Embedding(words, vectors, counts=np.arange(len(words), 0, -1))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}])
def test_files_written_by_gensim(path, embedding, options, pack):
    embedding.to_keyed_vectors().save_word2vec_format(str(path), **options)
    path.write_bytes(pack(path.read_bytes()))
    loaded = load_vectors(path)
    assert loaded.index_to_key == embedding.words
    np.testing.assert_array_equal(loaded.vectors, embedding.vectors, strict=True)
    part = read_embedding(path, only=["w0", "žluť", "absent"])
    assert part.words == ["žluť", "w0"]
    assert np.array_equal(part.vectors, embedding.vectors[[1, 3]])


def test_stored_embedding(path, embedding):
    save_embedding(path, embedding)
    assert np.array_equal(load_vectors(path)["w0"], embedding.vectors[3])
    assert read_embedding(path, only=["w999"]).counts.tolist() == [1]
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="damaged"):
        load_vectors(path)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"2 2\na 1 2 \nb 3 4 \n", ["a", "b"]),
        (b"\xef\xbb\xbf2 2\r\na 1 2\r\nb 3 4\r\n\r\n", ["a", "b"]),
        (b"\xef\xbb\xbfa\t1.0\t2e0\nb 3 +4", ["a", "b"]),
        (b". . . 1 2\nat home 3 4\n", [". . .", "at home"]),
        (b"nan 1 2\n7 3 4\n", ["nan", "7"]),
        (b"2 2\n" + record(b"a", 1, 2) + b"\n" + record(b"b", 3, 4) + b"\n", ["a", "b"]),
    ],
)
def test_variants(path, content, words):
    path.write_bytes(content)
    loaded = read_embedding(path)
    assert (loaded.words, loaded.vectors.tolist()) == (words, [[1, 2], [3, 4]])


def test_repeated_words_keep_their_first_vector(path):
    path.write_bytes(b"3 1\na 1\nb 2\na 3\n")
    with pytest.warns(UserWarning, match="repeated.*line 4"):
        assert read_embedding(path).vectors.tolist() == [[1], [2]]


@pytest.mark.parametrize("header", [b"", b"3 2\n"])
@pytest.mark.parametrize("blank", [b"", b" ", b"\t", b"\n", b"\x0c"])
@pytest.mark.parametrize("row", [0, 1, 2])
def test_a_blank_word_is_skipped(path, header, blank, row):
    lines = [b"a 1 2\n", b"7 3 4\n"]
    lines.insert(row, blank + b" 0.5 0.25\n")
    path.write_bytes(header + b"".join(lines))
    with pytest.warns(UserWarning, match=r"blank words were skipped \(1 in all, from line"):
        loaded = read_embedding(path)
    assert (loaded.words, loaded.vectors.tolist()) == (["a", "7"], [[1, 2], [3, 4]])


def test_a_line_without_end_is_refused(path):
    path.write_bytes(gzip.compress(b"a 1 2\n" * 5 + b"b" * 2**23, 1))
    with pytest.raises(InputError, match="line 6: longer than 4 MB"):
        read_embedding(path)


def test_words_cut_inside_a_character(path):
    path.write_bytes(b"1 2\ncaf\xc3 1 2\n")
    with pytest.warns(UserWarning, match="not UTF-8.*line 2"):
        assert read_embedding(path).words == ["caf\ufffd"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no vectors"),
        (b"0 5\n", "holds no vectors"),
        (b"1 2\n 1 2\n", "holds no vectors that have a word"),
        (b"1 " + b"9" * 30 + b"\na 1\n", "line 1: more than 100,000 dimensions"),
        (b"2 2\ra 1 2\rb 3 4\r", "line 1: old Mac line ends"),
        (b"a 1 2\nb 3 4 \rc 5 6\n", "line 2: old Mac line ends"),
        (b"just some prose\n", "line 1: expected"),
        (b"3 2\na 1 2\nb 3 4\n", "truncated after line 3: 2 of the header's 3"),
        (b"99999999999999 2\na 1 2\n", "truncated after line 2"),
        (b"1 2\na 1 2\nb 3 4\n", "line 3: more than"),
        (b"2 2\na 1\nb 3 4\n", "line 2: expected a word and 2 numbers, found 1"),
        (b"a 1 2\nb 3", "line 2: expected a word and 2 numbers, found 1"),
        (b"a 1 2\nb 3 4 5\n", "line 2: expected a word and 2 numbers, found 3"),
        (b"a 1 x 3\nb 3 4 5\nc 6 7 8\n", "line 1: 'x' is not a number"),
        (b"a 1 2\nb 3 4,5\n", "line 2: '4,5' is not a number"),
        (b"a 1 2\nb nan 4\n", "line 2: the vector of 'b' holds NaN"),
        (b"a 1 2\nb 1e99 4\n", "line 2: the vector of 'b' holds NaN or infinity"),
        (b"2 2\n" + record(b"a", 1, 2) + record(b"b", 3), "byte 14: truncated"),
        (b"2 2\n" + record(b"a", 1, 2), "truncated after byte 4"),
        (b"1 2\n" + record(b"a", 1, np.inf), "byte 4: the vector of 'a'"),
        (gzip.compress(b"a 1 2\n", mtime=0)[:-4], "byte 6: truncated or damaged gzip"),
        (pickle.dumps({"a": [1]}, 4), "a pickle"),
        (gzip.compress(pickle.dumps({"a": [1]}, 4), mtime=0), "a pickle"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", r"use its \.vec"),
        ("a 1 2\n".encode("utf-16"), "UTF-16"),
    ],
)
def test_faults_name_the_file_and_the_place(path, content, message):
    path.write_bytes(content)
    with pytest.raises(InputError, match=message) as caught:
        load_vectors(path)
    assert str(path) in str(caught.value)


def test_missing_file_and_foreign_archive(path):
    with pytest.raises(InputError, match="cannot read"):
        load_vectors(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("glove.txt", "a 1 2\n")
    with pytest.raises(InputError, match="unpack it"):
        load_vectors(path)


def test_jobs_do_not_import_gensim():
    code = (
        "from termwise.algorithms.embeddings import alignment, analogies, cbow, loading;"
        "import sys;"
        "sys.exit(any(name in sys.modules for name in ('gensim', 'sklearn', 'pandas')))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
