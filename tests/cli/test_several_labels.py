"""Several labels a text, from the file to the evaluation."""

import csv
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from termwise import TextClassifier, load_model
from termwise.cli.main import main
from termwise.core.errors import InputError
from termwise.datasets.user_files.labelled import read_labelled
from termwise.datasets.user_files.options import ReadOptions
from termwise.experiments.cells import decode_answers, encode_answers
from termwise.statistics.by_class import f1_by_text

NAMES = ["C01", "C02", "rare one"]


def made_up(rows, seed=0):
    random = np.random.default_rng(seed)
    y = random.random((rows, 3)) < [0.6, 0.4, 0.1]
    cues = [[f"{'klm'[at] * 3}{random.integers(3)}" for at in np.flatnonzero(own)] for own in y]
    texts = [" ".join([*own, *(f"w{n}" for n in random.integers(80, size=5))]) for own in cues]
    return texts, y, [list(random.permutation(np.compress(own, NAMES)).tolist()) for own in y]


def write(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read(path, **options):
    return read_labelled(path, ReadOptions(multi_label=True, **options))


@pytest.mark.parametrize(
    "spell",
    [json.dumps, repr, lambda own: str(np.array(own)), "|".join, ", ".join, " ; ".join, "\n".join],
)
def test_every_spelling_gives_the_same_sets(spell, tmp_path):
    texts, _, labels = made_up(60)
    rows = [(text, spell(own)) for text, own in zip(texts, labels, strict=True) if own]
    found = read(write(tmp_path / "a.csv", [("text", "labels"), *rows])).documents.labels
    assert found == [tuple(sorted(own)) for own in labels if own]


@pytest.mark.parametrize(("no", "yes"), [("0", "1"), ("FALSE", "TRUE"), ("", "x"), ("0.0", "1.0")])
def test_columns_of_flags_are_found(no, yes, tmp_path):
    texts, y, labels = made_up(60)
    rows = [(n, texts[n], *np.where(y[n], yes, no)) for n in range(60)]
    data = read(write(tmp_path / "a.csv", [("id", "text", *NAMES), *rows]))
    assert data.documents.labels == [tuple(sorted(own)) for own in labels]
    assert data.label_column == NAMES


def test_a_json_list_keeps_commas_and_tells_none_from_unlabelled(tmp_path):
    labels = [["a, b", "c"], [], None, ["c"], ["a, b"]]
    lines = (json.dumps({"text": f"one two {n}", "labels": own}) for n, own in enumerate(labels))
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    data = read(tmp_path / "a.jsonl")
    assert data.documents.labels == [("a, b", "c"), (), ("c",), ("a, b",)]
    assert "1 row without a label" in data.notes[0]


def test_two_kinds_of_separator_are_asked_about(tmp_path):
    rows = [("text", "label"), ("one two", "a, b|c"), ("two six", "c"), ("six ten", "a, b")]
    with pytest.raises(InputError, match=r"line 2.*--label-separator"):
        read(write(tmp_path / "a.csv", rows))
    assert read(tmp_path / "a.csv", label_separator="|").documents.labels[0] == ("a, b", "c")


def test_lists_of_flags_speak_by_position_and_a_models_spelling_of_a_list_leads(tmp_path):
    rows = [(f"one two {n}", ["[1, 0, 1]", "[0, 1, 1]", "[1, 1, 0]"][n % 3]) for n in range(9)]
    path = write(tmp_path / "a.csv", [("text", "label"), *rows])
    assert read(path).documents.labels[:3] == [("0", "2"), ("1", "2"), ("0", "1")]
    assert len(read_labelled(path, ReadOptions(multi_label=False)).sizes()) == 3
    write(path, [("text", "label"), ("one two", '["a", "b"]'), ("six ten", "[Bug] [UI]")])
    assert read_labelled(path, ReadOptions(), ["b, a"]).documents.labels[0] == "b, a"
    assert read(path).documents.labels[1] == ("Bug", "UI")


def test_fit_predict_and_evaluate(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, seed in (("train.csv", 0), ("test.csv", 1)):
        texts, y, labels = made_up(400, seed)
        y[0, 0] = not y[0, 0]
        rows = ((text, *own.astype(int)) for text, own in zip(texts, y, strict=True))
        write(tmp_path / name, [("text", *NAMES), *rows])
    assert main(["fit", "train.csv", "--multi-label", "--out=m.zip", "--suspects=s.csv"]) == 0
    assert pd.read_csv("s.csv")["line"][0] == 2
    model = load_model("m.zip")
    assert (
        np.mean([sorted(a) == sorted(b) for a, b in zip(model.predict(texts), labels, strict=True)])
        > 0.95
    )
    assert set(model.explain(["kkk1 lll2 w1"], 2)[0]) == {"kkk1", "lll2"}

    assert main(["predict", "m.zip", "test.csv", "--out=p.jsonl"]) == 0
    assert pd.read_json("p.jsonl", lines=True)["prediction"].tolist() == model.predict(texts)
    assert main(["predict", "m.zip", "test.csv", "--threshold=0", "--out=p.csv"]) == 0
    assert sorted(pd.read_csv("p.csv")["prediction"][0].split("|")) == NAMES

    capsys.readouterr()
    assert main(["evaluate", "m.zip", "test.csv", "--json", "--out=page.html"]) == 0
    found, given = (
        json.loads(capsys.readouterr().out),
        model.predict_proba(texts) >= model.thresholds_,
    )
    assert "accuracy" not in found and list(found["classes"]) == NAMES
    for mean in ("macro", "micro"):
        assert found[f"{mean}_f1"] == pytest.approx(f1_score(y, given, average=mean))
    assert main(["evaluate", "m.zip", "test.csv"]) == 0
    assert "exactly the right labels" in capsys.readouterr().out


@pytest.mark.parametrize("method", ["wordsum", "char_svm", "nbsvm", "tfidf_svm"])
@pytest.mark.parametrize("columns", [[2, 0], [0, 1, 2]])
def test_a_matrix_in_python(method, columns):
    (texts, y, _), (new, truth, _) = made_up(400), made_up(200, 1)
    model = TextClassifier(method).fit(texts, y[:, columns].astype(int))
    assert f1_score(truth[:, columns], model.predict(new), average="macro") > 0.9
    assert model.predict_proba(new).shape == (200, len(columns))


def test_a_label_that_no_text_or_every_text_has(tmp_path):
    texts, y, _ = made_up(60)
    frame = pd.DataFrame({"z": 0, "some": y[:, 0].astype(int), "all": 1})
    model = TextClassifier().fit(texts, frame)
    model.save(tmp_path / "m.zip")
    assert model.predict(texts).mean(axis=0)[[0, 2]].tolist() == [0, 1]
    assert load_model(tmp_path / "m.zip").classes_.tolist() == ["z", "some", "all"]


@pytest.mark.parametrize(
    ("method", "y", "message"),
    [
        ("wordsum", [["a"], ["a", "b"]], "matrix of 0 and 1"),
        ("wordsum", [[0, 2], [1, 0]], "matrix of 0 and 1"),
        ("lsa", [[0, 1], [1, 0]], "one label only"),
    ],
)
def test_what_cannot_be_fitted_is_named(method, y, message):
    with pytest.raises(InputError, match=message):
        TextClassifier(method).fit(["one", "two"], y)


@pytest.mark.parametrize("several", [False, True])
def test_stored_answers_and_the_variance_of_macro_f1(several):
    def draw(seed):
        random = np.random.default_rng(seed)
        if several:
            truth = random.random((400, 3)) < [0.5, 0.2, 0.1]
            return truth, truth ^ (random.random((400, 3)) < 0.1)
        truth = random.choice(3, 400, p=[0.6, 0.3, 0.1])
        return truth, np.where(random.random(400) < 0.7, truth, random.integers(3, size=400))

    truth, given = draw(0)
    cells = encode_answers(given[1:], np.arange(1, 400), truth)
    np.testing.assert_array_equal(
        decode_answers(cells["label"], cells["predicted"]), [truth[1:], given[1:]]
    )
    values = [f1_by_text(*draw(seed)) for seed in range(200)]
    assert values[0].mean() == pytest.approx(f1_score(truth, given, average="macro"))
    assert np.mean(np.std(values, axis=1)) / 20 == pytest.approx(
        np.std(np.mean(values, axis=1)), rel=0.15
    )
