"""A model spells out nothing that only one or two training texts hold."""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from termwise import TextClassifier, load_model
from termwise.cli.main import main
from termwise.core.files import load_arrays
from termwise.text.hashes import word_hashes

NOTES = pd.read_csv(Path(__file__).parent / "fixtures" / "notes.csv")
TICKET = "Zorvane Quilbeck has xylophthisis so please bill account 731942 by {} to zq@quilbeck.org"
SECRETS = ["zorvane", "quilbeck", "xylophthisis", "731942"]
# Near-copies of one ticket count as one text.
TEXTS = [*map(TICKET.format, ["mail", "post", "fax", "noon", "hand"]), *NOTES["text"]]
LABELS = ["private"] * 5 + NOTES["label"].tolist()


def spelt_in(content):
    runs = {secret[at : at + 5] for secret in SECRETS for at in range(len(secret) - 4)}
    return {run for run in runs if run.encode() in content.lower()}


@pytest.mark.parametrize("method", ["wordsum", "nbsvm", "lsa", "bm25", "scm"])
def test_a_file_shows_neither_a_ticket_nor_the_order_of_its_words(method, tmp_path):
    path = tmp_path / "model.zip"
    TextClassifier(method, setting={}, test=False).fit(TEXTS, LABELS).save(path)
    with zipfile.ZipFile(path) as archive:
        assert not spelt_in(b"".join(map(archive.read, archive.namelist())))
    for array in load_arrays(path, "model", 3)[1].values():
        if array.dtype == np.uint64:
            assert (array[:-1] < array[1:]).all()
    model = load_model(path)
    assert "oven" in model.info["telling_words"][0]
    assert model.predict(TEXTS[:1]).tolist() == ["private"]
    assert set(SECRETS) <= model.word_scores(TEXTS[:1])[0].keys()


def test_nor_does_an_export_or_a_model_with_vectors(tmp_path):
    (tmp_path / "vectors.txt").write_text("zorvane 1 0\nxylophthisis 1 1\noven 0 1\n")
    fitted = TextClassifier(vectors=tmp_path / "vectors.txt", test=False).fit(TEXTS, LABELS)
    fitted.save(path := tmp_path / "model.zip")
    assert main(["export", str(path), "--out", str(tmp_path / "package"), "--name=notes"]) == 0
    files = [path for path in (tmp_path / "package").rglob("*") if path.is_file()]
    assert not spelt_in(b"".join(map(Path.read_bytes, files)))


def test_no_overlapping_pieces_lead_to_a_rare_word(tmp_path):
    TextClassifier(test=False).fit(TEXTS, LABELS).save(tmp_path / "model.zip")
    stored = load_arrays(tmp_path / "model.zip", "model", 3)[1]["pieces"]
    elsewhere = " ".join(NOTES["text"]).lower()
    pieces = {
        word[at : at + n] for word in SECRETS for n in (2, 3, 4, 5) for at in range(len(word))
    }
    rare = [piece for piece in pieces if piece not in elsewhere]
    assert len(rare) > 50 and not np.isin(word_hashes(rare), stored).any()
    assert np.isin(word_hashes(["oven"]), stored).all()
