"""Indexes that release 0.1.0 wrote under two versions of PyStemmer, and what it found in them."""

import json
from pathlib import Path

import pytest

from termwise import load_index

FOLDER = Path(__file__).parent
ANSWERS = json.loads((FOLDER / "index-1-answers.json").read_text())


def scores_by_id(index, query):
    (scores,), (rows,) = index._search([query], len(index))
    return {index.ids[row]: score for score, row in zip(scores, rows, strict=True) if row >= 0}


@pytest.mark.parametrize("stemmer", ["3.1"])
def test_a_released_index_answers_as_it_did(stemmer):
    index = load_index(FOLDER / f"index-1-stemmer-{stemmer}.zip")
    for query, expected in ANSWERS[stemmer].items():
        assert scores_by_id(index, query) == pytest.approx(expected, abs=1e-4), query
    assert index.texts[0] == "Flights\nInternational flights resume after the storm."
    assert index.columns["author"][4:6] == ["Dé", ""] and index.columns["desk"][6] == "science"
