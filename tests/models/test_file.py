"""The fixtures were fitted on notes.csv or made-up tickets. Never refit them: add a newer set."""

import copy
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from termwise import load_model
from termwise.core.errors import InputError
from termwise.core.files import load_arrays, save_arrays
from termwise.methods.evaluation import evaluate

FIXTURES = Path(__file__).parent / "fixtures"
TEXTS = ["Butter and onion soup", "snow and wind", "my train ticket"]
WEIGHTING = {"mean_length": 1, "slope": 0, "k1": 1, "normalize": True}
FIRST_PROBABILITY = {
    "wordsum": 0.9999,
    "bow": 0.9807,
    "lsa": 0.9809,
    "elsa": 0.9823,
    "scm": 1.0,
    "wmd": 1.0,
}


@pytest.mark.parametrize("method", FIRST_PROBABILITY)
def test_format_1_still_opens(method):
    model = load_model(FIXTURES / f"{method}-1.zip")
    assert model.method == method
    assert model.predict(TEXTS).tolist() == ["kitchen", "weather", "travel"]
    assert model.predict_proba(TEXTS)[0, 0] == pytest.approx(FIRST_PROBABILITY[method], abs=1e-4)


def test_format_2_still_opens():
    """One model has its weights in bytes; the other gives a text several labels."""
    in_bytes, several = (load_model(FIXTURES / f"wordsum-{n}-2.zip") for n in ("bytes", "several"))
    assert in_bytes.predict(TEXTS).tolist() == ["kitchen-1", "weather-1", "travel-1"]
    assert in_bytes.predict_proba(TEXTS).max() == pytest.approx(0.4785, abs=1e-4)
    assert several.predict([*TEXTS, "soup and butter, snow and wind"]) == [
        ["kitchen"],
        ["weather"],
        ["travel"],
        ["weather", "kitchen"],
    ]
    assert several.predict_proba(TEXTS)[0, 0] == pytest.approx(0.9979, abs=1e-4)


def test_a_model_of_a_deleted_method_still_opens():
    model = load_model(FIXTURES / "wordsum-first-2.zip")
    assert model.method == "wordsum_first"
    assert model.predict(TEXTS).tolist() == ["kitchen", "weather", "travel"]
    assert model.predict_proba(TEXTS)[2, 1] == pytest.approx(0.999231, abs=1e-6)


@pytest.mark.parametrize(("method", "probability"), [("wordsum", 0.8639), ("nbsvm", 0.9627)])
def test_format_3_still_opens_and_knows_its_texts(method, probability):
    model, tickets = load_model(FIXTURES / f"{method}-3.zip"), pd.read_csv(FIXTURES / "tickets.csv")
    shares = model.predict_proba(["@devdesk KIRMIZI crashes, see www.status.example.net"])
    assert shares[0, 1] == pytest.approx(probability, abs=1e-4)
    assert evaluate(model, tickets["text"].tolist(), tickets["label"].tolist())["rows"] == 0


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
        ("bow", {"version": 4}, {}, "newer than this termwise"),
        ("bow", {"tokenizer": "future"}, {}, "Upgrade termwise"),
        ("bow", {"format": "corpus"}, {}, "not a termwise model"),
        ("bow", {}, {"coef": lambda coef: coef[1:]}, "damaged"),
        ("bow", {}, {"coef": lambda coef: coef * np.nan}, "damaged"),
        ("scm", {}, {"train_indices": lambda indices: indices + 10**6}, "damaged"),
        ("scm", {}, {"similarity_indptr": lambda ends: np.append(ends[:-1], 0)}, "damaged"),
        ("scm", {}, {"train_indptr": lambda ends: np.append(ends[:-1], 0)}, "damaged"),
        ("bow", {}, {"coef": lambda coef: coef * np.float32(1e37)}, "beyond"),
        ("bow", {"info": {"text_column": 5}}, {}, "text_column"),
        ("bow", {"info": [["a", 1]]}, {}, "a mapping"),
        ("bow", {"weighting": {**WEIGHTING, "scheme": "os:system"}}, {}, "lacks"),
        ("wmd", {}, {"labels": lambda labels: labels + 1}, "damaged"),
        ("wordsum", {}, {"pairs": lambda pairs: pairs * 0}, "damaged"),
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


STRANGE = [None, True, -1, 1e300, float("nan"), "", "x", [], ["a", "a"], [[1]], {}, {"a": 1}]


def mutate(header, arrays, random):
    """One change that leaves the zip whole."""
    if random.random() < 0.4:
        place = random.choice(
            [header, header["info"], header.get("weighting") or header.get("reading", header)]
        )
        key = random.choice([*place, "kind", "measure"])
        place[key] = STRANGE[random.integers(len(STRANGE))]
        return
    name = random.choice(sorted(arrays))
    array, kind = arrays[name].copy(), random.integers(7)
    if kind < 3:
        limits = np.finfo(array.dtype) if array.dtype.kind == "f" else np.iinfo(array.dtype)
        values = [0, 1, -1, 10**4, 10**9, limits.max, limits.min]
        value = np.array(values[random.integers(len(values))]).astype(array.dtype)
        array.flat[random.choice([0, -1, random.integers(array.size), slice(None)])] = value
    elif kind == 3:
        array = array.astype(random.choice(["f2", "f8", ">f4", "i1", "i8", "u8", "?", "c8", "U3"]))
    elif kind == 4:
        array = random.choice([np.ravel, np.transpose, np.sum, lambda a: a[None]])(array)
    elif kind == 5 and array.ndim:
        array = array[..., : random.integers(2)] if random.random() < 0.5 else array[::-1]
    arrays[name] = array
    if kind == 6:
        del arrays[name]


@pytest.mark.parametrize("name", sorted(path.name for path in FIXTURES.glob("*.zip")))
def test_a_changed_file_is_refused_or_answers_with_probabilities(tmp_path, name):
    """Set TERMWISE_FUZZ to a number of rounds for a longer run."""
    sound, path, refused = load_arrays(FIXTURES / name, "model", 3), tmp_path / "m", 0
    rounds = int(os.environ.get("TERMWISE_FUZZ", 150))
    for seed in range(rounds):
        header, arrays = copy.deepcopy(sound[0]), dict(sound[1])
        with np.errstate(all="ignore"):
            mutate(header, arrays, np.random.default_rng(seed))
        save_arrays(path, "model", 1, header, arrays)
        try:
            model = load_model(path)
        except InputError as error:
            assert str(path) in str(error), seed
            refused += 1
            continue
        shares = model.predict_proba([*TEXTS, ""])
        assert ((shares >= 0) & (shares <= 1 + 1e-4)).all(), seed
        assert model.thresholds_ is not None or np.allclose(shares.sum(axis=1), 1, 1e-4), seed
        model._until_compiled = 0
        np.testing.assert_allclose(
            model.predict_proba([*TEXTS, ""]), shares, 0, 1e-4, False, f"{seed}"
        )
        assert np.isfinite([*model.word_scores(TEXTS)[0].values()]).all(), seed
    assert 0.3 * rounds < refused < rounds
