"""Weights, suspect labels, and the exported package."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from termwise import TextClassifier, load_model
from termwise.cli.main import main
from termwise.core.errors import InputError

FIXTURES = Path(__file__).parents[1] / "models" / "fixtures"


@pytest.fixture
def frame(topics, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = topics(600)
    return pd.DataFrame({"text": list(map(" ".join, corpus)), "label": corpus.named_labels()})


def shares(frame, weights=None, method="wordsum", **options):
    model = TextClassifier(method, test=False, **options).fit(
        frame["text"], frame["label"], weights
    )
    return model.predict_proba(["w1 w2 w3", "w20 w21 w1"])


@pytest.mark.parametrize("method", ["wordsum", "tfidf_svm"])
def test_a_weight_moves_the_answers_and_only_ratios_matter(frame, method):
    heavy = shares(frame, method=method, class_weight={"b": 9})
    assert heavy[0, 1] > shares(frame, method=method)[0, 1]
    np.testing.assert_allclose(
        shares(frame, np.where(frame["label"] == "b", 90, 10), method), heavy, atol=1e-3
    )


def test_rows_of_weight_zero_are_as_if_absent(frame):
    kept = np.arange(600) % 3 > 0
    np.testing.assert_allclose(shares(frame, kept), shares(frame[kept]), atol=1e-6)


def test_balanced_undoes_the_classes_sizes(frame):
    skewed = frame[(frame["label"] == "a") | (frame.index < 80)]
    by_hand = shares(skewed, class_weight={"b": 300 / 40})
    np.testing.assert_allclose(shares(skewed, class_weight="balanced"), by_hand, atol=1e-3)
    assert by_hand[0, 1] > shares(skewed)[0, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": [-1] * 600}, "row 0 is -1"),
        ({"weights": [1, 2]}, "2 weights"),
        ({"class_weight": {"c": 2}}, "unknown label 'c'"),
        ({"class_weight": {"a": 0}}, "class 'a' has weight 0"),
        ({"class_weight": "balanced", "method": "lsa"}, "takes no weights"),
    ],
)
def test_bad_weights_are_named(frame, options, message):
    with pytest.raises(InputError, match=message):
        shares(frame, **options)


def test_the_command_takes_both_kinds_of_weight(frame, capsys):
    weights = 1 + np.arange(600) % 4 / 2
    frame.assign(w=weights).to_csv("a.csv", index=False, sep=";", decimal=",")
    assert main(["fit", "a.csv", "--weight=w", "--class-weight=b=3", "--out=m.zip"]) == 0
    found = load_model("m.zip").predict_proba(["w1 w2 w3", "w20 w21 w1"])
    np.testing.assert_allclose(found, shares(frame, weights, class_weight={"b": 3}))
    frame.assign(w=["1", "much"] * 300).to_csv("a.csv", index=False)
    assert main(["fit", "a.csv", "--weight=w", "--out=m.zip"]) == 2
    assert "a.csv, line 3: the weight 'much'" in capsys.readouterr().err


def test_a_planted_wrong_label_heads_the_suspects(frame):
    frame.loc[105] = "=" + " ".join(f"w{n}" for n in range(20, 30)), "b"
    frame.to_csv("a.csv", index=False)
    assert main(["fit", "a.csv", "--out=m.zip", "--suspects=s.csv"]) == 0
    top = pd.read_csv("s.csv").iloc[0]
    assert (top["line"], top["label"], top["suggested"], top["text"][:2]) == (107, "b", "a", "'=")
    assert main(["fit", "a.csv", "--out=m.zip", "--suspects=a.csv"]) == 2


PROGRAM = """
import json, sys
for name in "termwise scipy numba sklearn snakemake pandas tqdm psutil".split():
    sys.modules[name] = None
sys.path.insert(0, "package")
import tickets
texts = json.load(sys.stdin)
answers = tickets.predict(texts).tolist(), tickets.predict_proba(texts).tolist()
print(json.dumps([*answers, tickets.explain(texts)]))
"""


@pytest.mark.parametrize("model", ["m.zip", FIXTURES / "wordsum-1.zip", FIXTURES / "lsa-1.zip"])
def test_an_export_answers_alike_with_numpy_and_regex_alone(frame, model):
    TextClassifier().fit(frame["text"], frame["label"]).save("m.zip")
    for _ in range(2):
        assert main(["export", str(model), "--out=package", "--name=tickets"]) == 0
    texts = [*frame["text"], "", "Schnee und Wind über 東京", "snow " * 250_000]
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], input=json.dumps(texts), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    (labels, probabilities, words), own = json.loads(done.stdout), load_model(model)
    assert (labels, words) == (own.predict(texts).tolist(), own.explain(texts))
    np.testing.assert_allclose(probabilities, own.predict_proba(texts), atol=1e-9)


@pytest.mark.parametrize(
    ("model", "out", "name", "message"),
    [
        ("scm", "new", "fine", "cannot be exported"),
        ("bow", "new", "my-model", "cannot name a package"),
        ("bow", "new", "json", "has it already"),
        ("bow", "mine", "fine", "mine exists and is no export of fine"),
        ("bow", ".", "fine", "current folder"),
    ],
)
def test_a_refused_export_changes_nothing(frame, capsys, model, out, name, message):
    Path("mine").mkdir()
    Path("mine/notes.txt").touch()
    assert main(["export", str(FIXTURES / f"{model}-1.zip"), "--out", out, "--name", name]) == 2
    assert message in capsys.readouterr().err
    assert sorted(map(str, Path().rglob("*"))) == ["mine", "mine/notes.txt"]
