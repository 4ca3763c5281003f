"""Spellings of a label mean one class in every command."""

import json
from pathlib import Path

import pandas as pd
import pytest

from termwise import TextClassifier, load_model
from termwise.cli.main import main
from termwise.datasets.user_files.dataset import read_dataset
from termwise.datasets.user_files.options import ReadOptions

TEXTS = [f"{cue} w{n} v{n % 7}" for n in range(20) for cue in ("invoice", "refund", "crash")]
LABELS = ["billing", "Billing", "1"] * 20


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": TEXTS, "label": LABELS}).to_csv("train.csv", index=False)
    Path("test.csv").write_text("text,label\nan invoice,BILLING\na refund,billing\na crash,1.0\n")


def evaluated(capsys):
    capsys.readouterr()
    assert main(["evaluate", "model.zip", "test.csv", "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_fit_and_evaluate(capsys):
    arguments = ["--method=tfidf_svm", "--class-weight=BILLING=2", "--class-weight=1.0=3"]
    assert main(["fit", "train.csv", "--out=model.zip", *arguments]) == 0
    assert list(load_model("model.zip").classes_) == ["1", "Billing"]
    assert evaluated(capsys)["accuracy"] == 1


@pytest.mark.parametrize("several", [False, True])
def test_a_model_that_learned_two_spellings_is_right_with_either(capsys, several):
    TextClassifier().fit(TEXTS, pd.get_dummies(LABELS) if several else LABELS).save("model.zip")
    assert len(load_model("model.zip").classes_) == 3
    scores = evaluated(capsys)
    assert (scores["macro_f1"], list(scores["classes"])) == (1, ["1", "Billing"])


def test_a_test_file_takes_the_training_files_names():
    labels = read_dataset(["train.csv", "test.csv"], ReadOptions()).documents.labels
    assert labels[-3:] == ["Billing", "Billing", "1"]
