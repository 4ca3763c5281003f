"""Damaged vectors load as sound ones or are refused by name. TERMWISE_FUZZ sets the rounds."""

import gzip
import io
import json
import os
import random
import zipfile

import msgpack
import numpy as np
import pytest

from termwise.algorithms.embeddings.loading import read_embedding
from termwise.algorithms.embeddings.store import Embedding, quantize, save_embedding
from termwise.core.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ROUNDS = int(os.environ.get("TERMWISE_FUZZ", 100))
WORDS = ["coffee", "café", "7"]
TABLE = np.float32([[1, -2.5, 3], [0.25, 5, -6], [7, 8, 9e-3]])
ROWS = [(word.encode(), row) for word, row in zip(WORDS, TABLE, strict=True)]
GLOVE = b"".join(b"%s %g %g %g\n" % (word, *row) for word, row in ROWS)
BINARY = b"3 3\n" + b"".join(b"%s %s\n" % (word, row.tobytes()) for word, row in ROWS)
PIECES = [b"\n", b"\r", b" ", b"\0", b"\xff", b"-", b"0", b"nan", b"1e99", b"9" * 12, b"9" * 30]
VALUES = [None, True, -1, 0, 1, 2.5, 10**13, 2**63, "", "ab", [], [1, 2, 3], [[]] * 3, {}, {"a": 1}]
TYPES = ["<f2", ">f4", "<f8", "<c8", "u1", "?", "<i8", "<U1", "S0", "V4", "O", "<M8[s]", "i4,i4"]
SHAPES = [(), (0,), (3,), (3, 0), (3, 1), (3, 3), (9, 3), (3, 3, 1), (-3, -3), (10**13, 3)]


def damage_bytes(content, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(content) + 1)
        end = start + rng.choice([0, 1, 1, 1, 4, len(content)])
        piece = rng.choice([b"", rng.randbytes(1), rng.randbytes(4), rng.choice(PIECES)])
        content = content[:start] + piece + content[end:]
    return content


def damage_value(value, rng):
    """Replace it, or one part of it."""
    if isinstance(value, dict | list) and value and rng.random() < 0.8:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = damage_value(value[key], rng)
        return value
    return rng.choice(VALUES)


def damage_part(name, content, rng):
    """Half of the damage is well-formed, so that it gets past the parsers."""
    if rng.random() < 0.5:
        return damage_bytes(content, rng)
    if name.endswith((".json", ".cfg")):
        return json.dumps(damage_value(json.loads(content), rng)).encode()
    if name == "key2row":
        return msgpack.packb(damage_value(msgpack.unpackb(content, strict_map_key=False), rng))
    dtype, shape, file = np.dtype(rng.choice(TYPES)), rng.choice(SHAPES), io.BytesIO()
    descr = np.lib.format.dtype_to_descr(dtype)
    header = {"descr": descr, "fortran_order": rng.random() < 0.5, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    return file.getvalue() + rng.randbytes(min(int(np.prod(shape)) * dtype.itemsize, 500))


def check(path, rng):
    try:
        embedding = read_embedding(path, only=rng.choice([None, ["coffee"]]))
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        assert isinstance(embedding.words, list)
        assert all(isinstance(word, str) for word in embedding.words)
        aligned = embedding.aligned(WORDS)
        assert aligned.shape[1] > 0 and np.isfinite(aligned).all()


@pytest.mark.parametrize("content", [GLOVE, b"3 3\n" + GLOVE, BINARY], ids=["glove", "text", "bin"])
def test_streams(tmp_path, content):
    for rng in map(random.Random, range(ROUNDS)):
        plain = damage_bytes(content, rng)
        packed = damage_bytes(gzip.compress(content, mtime=0), rng)
        for damaged in (plain, gzip.compress(plain, mtime=0), packed):
            (tmp_path / "v").write_bytes(damaged)
            check(tmp_path / "v", rng)


@pytest.mark.parametrize("bits", [1, 32])
def test_stored(tmp_path, bits):
    whole, path = tmp_path / "whole", tmp_path / "v"
    save_embedding(whole, Embedding(WORDS, quantize(TABLE), bits, np.arange(3)))
    with zipfile.ZipFile(whole) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for rng in map(random.Random, range(ROUNDS)):
        path.write_bytes(damage_bytes(whole.read_bytes(), rng))
        check(path, rng)
        chosen = rng.choice(list(parts))
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in (
                parts | {chosen: damage_part(chosen, parts[chosen], rng)}
            ).items():
                archive.writestr(name, content)
        check(path, rng)


def test_spacy_folder(tmp_path):
    np.save(table := io.BytesIO(), TABLE)
    parts = {
        "vectors": table.getvalue(),
        "vectors.cfg": b'{"mode": "default"}',
        "key2row": msgpack.packb({3197928453018144401: 0, 32833993555699147: 1, 432: 2}),
        "strings.json": json.dumps(WORDS).encode(),
    }
    for rng in map(random.Random, range(ROUNDS)):
        chosen = rng.choice(list(parts))
        for name, content in (parts | {chosen: damage_part(chosen, parts[chosen], rng)}).items():
            (tmp_path / name).write_bytes(content)
        check(tmp_path, rng)
