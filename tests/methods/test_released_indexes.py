"""Indexes that release 0.1.0 wrote under two versions of PyStemmer, and what it found in them."""

import json
from pathlib import Path

import pytest

from termwise import SearchIndex, load_index
from termwise.text.stems import Stems

FOLDER = Path(__file__).parent
ANSWERS = json.loads((FOLDER / "index-1-answers.json").read_text())


def scores_by_id(index, query):
    (scores,), (rows,) = index._search([query], len(index))
    return {index.ids[row]: score for score, row in zip(scores, rows, strict=True) if row >= 0}


@pytest.mark.parametrize("stemmer", ANSWERS)
def test_a_released_index_answers_as_it_did(stemmer):
    index = load_index(FOLDER / f"index-1-stemmer-{stemmer}.zip")
    for query, expected in ANSWERS[stemmer].items():
        assert scores_by_id(index, query) == pytest.approx(expected, abs=1e-4), query
    assert index.texts[0] == "Flights\nInternational flights resume after the storm."
    assert index.columns["author"][4:6] == ["Dé", ""] and index.columns["desk"][6] == "science"


@pytest.mark.parametrize("saved_anew", [False, True])
def test_another_stemmer_loses_no_word_of_an_index(saved_anew, tmp_path, monkeypatch):
    path = FOLDER / "index-1-stemmer-3.1.zip"
    if saved_anew:
        load_index(path).save(path := tmp_path / "index")
    # It merges "intern", "internal" and "international", as PyStemmer 3.0 does.
    monkeypatch.setattr(Stems, "stemmed", lambda _, words: [word[:6] for word in words])
    index = load_index(path)
    for query in ("international", "internal", "intern", "interference", "intervals"):
        assert scores_by_id(index, query) == pytest.approx(ANSWERS["3.1"][query], abs=1e-4), query


def test_a_new_index_keeps_the_words_of_its_vectors_too(tmp_path, monkeypatch):
    (tmp_path / "v.txt").write_text("cats 1 0\nkittens 0.9 0.1\ndogs 0 1\n")
    SearchIndex.build(["cats", "dogs"], vectors=tmp_path / "v.txt").save(tmp_path / "index")
    monkeypatch.setattr(Stems, "stemmed", lambda _, words: [word[:3] for word in words])
    assert list(scores_by_id(load_index(tmp_path / "index"), "kittens")) == ["1"]


def test_a_released_index_has_todays_name_of_its_method():
    index = load_index(FOLDER / "index-1-bm25.zip")
    assert index.method == "bm25_stems" and list(scores_by_id(index, "dogs")) == ["2"]
