import json

import msgpack
import numpy as np
import pytest

from termwise import load_vectors
from termwise.algorithms.embeddings.loading import read_embedding
from termwise.core.errors import InputError

# The keys that spaCy gives these words. "number" is one of its built-in symbols.
KEYS = {
    "coffee": 3197928453018144401,
    "apple": 8566208034543834098,
    "number": 432,
    "café": 32833993555699147,
    "language": 8740476009882919263,
    "internationalization": 13482343820443705570,
}
ROWS = dict(zip(KEYS, [2, 0, 1, 2, 3, 3], strict=True))
TABLE = np.arange(8, dtype=np.float32).reshape(4, 2)


def save_table(vocab, table):
    with (vocab / "vectors").open("wb") as file:
        np.save(file, table)


@pytest.fixture
def vocab(tmp_path):
    folder = tmp_path / "model-3.8.0" / "vocab"
    folder.mkdir(parents=True)
    save_table(folder, TABLE)
    (folder / "key2row").write_bytes(msgpack.packb({KEYS[word]: ROWS[word] for word in KEYS}))
    strings = [word for word in KEYS if word != "number"]
    (folder / "strings.json").write_text(json.dumps([*strings, "no vector", ""]))
    return folder


@pytest.mark.parametrize("up", [0, 1, 2])
def test_every_word_gets_its_row(vocab, up):
    loaded = load_vectors([vocab, *vocab.parents][up])
    assert loaded.index_to_key == sorted(ROWS, key=ROWS.get)
    for word, row in ROWS.items():
        assert np.array_equal(loaded[word], TABLE[row])


def test_only_some_words(vocab):
    assert read_embedding(vocab, only=["coffee", "absent"]).vectors.tolist() == [[4, 5]]
    assert read_embedding(vocab, only=["absent"]).vectors.shape == (0, 2)


@pytest.mark.parametrize("name", ["vectors", "key2row", "strings.json"])
def test_truncated_files_are_named(vocab, name):
    (vocab / name).write_bytes((vocab / name).read_bytes()[:-3])
    with pytest.raises(InputError, match=f"{name}: damaged"):
        load_vectors(vocab)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (np.empty((0, 0), np.float32), "no word vectors"),
        (TABLE[:2], "names row 2"),
        (TABLE * np.nan, "holds NaN"),
        (TABLE.astype(complex), "not floating-point"),
        (TABLE.astype(object), "damaged"),
    ],
)
def test_unfit_tables(vocab, table, message):
    save_table(vocab, table)
    with pytest.raises(InputError, match=message):
        load_vectors(vocab)


def test_a_row_must_be_a_number(vocab):
    (vocab / "key2row").write_bytes(msgpack.packb({KEYS["coffee"]: True}))
    with pytest.raises(InputError, match="names row True"):
        load_vectors(vocab)


def test_subword_vectors_and_other_folders(vocab):
    (vocab / "vectors.cfg").write_text('{"mode": "floret"}')
    with pytest.raises(InputError, match="floret"):
        load_vectors(vocab)
    (vocab / "key2row").unlink()
    with pytest.raises(InputError, match="not a spaCy model"):
        load_vectors(vocab)
