"""One model gives one answer, whichever way it is asked."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from termwise import TextClassifier, load_model
from termwise.cli.main import main
from termwise.methods.evaluation import evaluate

# Pieces of the first word and all the punctuation are known to the models.
WITHOUT_KNOWN_WORD = ["", " ", "hellos zqxv.", "?!", "Привет, мир!"]


def messages(count, seed):
    """Nine in ten are ham, so an empty text looks like ham."""
    random = np.random.default_rng(seed)
    is_spam = random.random(count) < 0.1
    cues = np.where(is_spam ^ (random.random(count) < 0.04), "prize", "hello")
    texts = [f"{cue} w{random.integers(40)}, w{random.integers(40)}?!." for cue in cues]
    return texts, np.where(is_spam, "spam", "ham")


def predicted_by_command(capsys, model, texts, folder, *flags):
    pd.DataFrame({"text": texts}).to_json(folder / "new.jsonl", orient="records", lines=True)
    assert main(["predict", str(model), str(folder / "new.jsonl"), "--jsonl", *flags]) == 0
    return [json.loads(line)["prediction"] for line in capsys.readouterr().out.splitlines()]


def test_the_threshold_holds_everywhere(tmp_path, capsys):
    fitted, path = TextClassifier(precision=0.9).fit(*messages(1500, 0)), tmp_path / "model.zip"
    fitted.info_["threshold"] = 0.9
    fitted.save(path)
    texts, labels = messages(200, 1)
    answers = predicted_by_command(capsys, path, texts, tmp_path)
    assert 0 < answers.count(None) < 100
    assert fitted.predict(texts).tolist() == load_model(path).predict(texts).tolist() == answers
    assert fitted.score(texts, labels) == np.mean(labels == np.array(answers))

    assert main(["export", str(path), "--out", str(tmp_path / "package"), "--name=spam"]) == 0
    program = f"import json, spam; print(json.dumps(spam.predict({texts}).tolist()))"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path / "package")
    assert json.loads(printed) == answers


@pytest.mark.parametrize("method", ["wordsum", "nbsvm", "identity"])
def test_a_text_without_a_known_word_passes_no_threshold(method, tmp_path, capsys):
    path, texts = tmp_path / "model.zip", [*WITHOUT_KNOWN_WORD, "hello w1"]
    TextClassifier(method, setting={}, test=False).fit(*messages(300, 0)).save(path)
    answers = predicted_by_command(capsys, path, texts, tmp_path, "--threshold=0.1")
    assert answers == [None] * len(WITHOUT_KNOWN_WORD) + ["ham"]
    assert None not in predicted_by_command(capsys, path, texts, tmp_path)

    model = load_model(path)
    model.info["threshold"], model._until_compiled = 0.1, 0
    assert model.predict(texts).tolist() == answers
    coverage = evaluate(model, texts, ["ham"] * len(texts))["coverage"]
    assert [row["rows"] for row in coverage[:2]] == [len(texts), 1]


@pytest.mark.parametrize("method", ["wordsum", "tfidf_svm"])
def test_a_text_without_a_known_word_gets_none_of_several_labels(method):
    texts, labels = messages(300, 0)
    marks = np.column_stack([labels == "ham", labels == "spam"])
    fitted = TextClassifier(method, test=False).fit(texts, marks)
    assert fitted.predict(["hello w1"]).tolist() == [[1, 0]]
    assert not fitted.predict(WITHOUT_KNOWN_WORD).any()
    assert fitted.model_.predict(WITHOUT_KNOWN_WORD) == [[]] * len(WITHOUT_KNOWN_WORD)
