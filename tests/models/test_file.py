"""The fixtures were saved by `termwise fit notes.csv`. Never refit them: add a newer set."""

from pathlib import Path

import numpy as np
import pytest

from termwise import load_model
from termwise.core.errors import InputError
from termwise.core.files import load_arrays, save_arrays
from termwise.models.names import METHODS

FIXTURES = Path(__file__).parent / "fixtures"
TEXTS = ["Butter and onion soup", "snow and wind", "my train ticket"]
FIRST_PROBABILITY = {
    "wordsum": 0.9999,
    "bow": 0.9807,
    "lsa": 0.9809,
    "elsa": 0.9823,
    "scm": 1.0,
    "wmd": 1.0,
}


@pytest.mark.parametrize("method", METHODS)
def test_format_1_still_opens(method):
    model = load_model(FIXTURES / f"{method}-1.zip")
    assert model.method == method
    assert model.predict(TEXTS).tolist() == ["kitchen", "weather", "travel"]
    assert model.predict_proba(TEXTS)[0, 0] == pytest.approx(FIRST_PROBABILITY[method], abs=1e-4)


def test_damage_is_an_error_or_harmless(tmp_path):
    content = (FIXTURES / "bow-1.zip").read_bytes()
    expected = load_model(FIXTURES / "bow-1.zip").predict_proba(TEXTS)
    path, refused = tmp_path / "model.zip", 0
    for at in range(0, len(content), 17):
        for damaged in (content[:at], content[:at] + bytes([content[at] ^ 65]) + content[at + 1 :]):
            path.write_bytes(damaged)
            try:
                np.testing.assert_array_equal(load_model(path).predict_proba(TEXTS), expected)
            except InputError as error:
                refused += str(path) in str(error)
    assert refused > 1.8 * len(content) / 17


@pytest.mark.parametrize(
    ("method", "header", "change", "message"),
    [
        ("bow", {"version": 2}, {}, "newer than this termwise"),
        ("bow", {"tokenizer": "future"}, {}, "Upgrade termwise"),
        ("bow", {"format": "corpus"}, {}, "not a termwise model"),
        ("bow", {}, {"coef": lambda coef: coef[1:]}, "damaged"),
        ("bow", {}, {"coef": lambda coef: coef * np.nan}, "damaged"),
        ("scm", {}, {"train_indices": lambda indices: indices + 10**6}, "damaged"),
        ("wmd", {}, {"labels": lambda labels: labels + 1}, "damaged"),
        ("wordsum", {}, {"pairs": lambda pairs: pairs[::-1]}, "damaged"),
        ("wordsum", {}, {"weights": lambda weights: weights[1:]}, "damaged"),
    ],
)
def test_unusable_content_is_refused(tmp_path, method, header, change, message):
    old_header, arrays = load_arrays(FIXTURES / f"{method}-1.zip", "model", 1)
    arrays |= {name: apply(arrays[name]) for name, apply in change.items()}
    save_arrays(tmp_path / "model.zip", "model", 1, old_header | header, arrays)
    with pytest.raises(InputError, match=message):
        load_model(tmp_path / "model.zip")


@pytest.mark.parametrize("texts", ["one string", ["fine", None], np.array([["a"], ["b"]])])
def test_only_a_list_of_texts_is_predicted(texts):
    with pytest.raises(InputError, match="texts"):
        load_model(FIXTURES / "bow-1.zip").predict(texts)
