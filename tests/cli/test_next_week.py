"""Corrections in a later file, a model against the one before, and a threshold's rate."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import f1_score

from termwise import Method, TextClassifier, evaluate, load_model
from termwise.cli.main import main
from termwise.core.errors import InputError
from termwise.datasets.user_files.merged import read_merged
from termwise.datasets.user_files.options import ReadOptions


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def noisy(rows, seed):
    random, kinds = np.random.default_rng(seed), np.arange(rows) % 3
    cues = np.where(random.random((3, rows)) < 0.6, kinds, random.integers(3, size=(3, rows))).T
    filler = random.integers(300, size=(rows, 3))
    return [f"c{a} c{b} c{c} w{x} w{y} w{z}" for a, b, c, x, y, z in np.c_[cues, filler]], kinds


def test_the_later_files_label_wins():
    Path("a.csv").write_text("text,label,w\n@al hi,ham,1\nwin,ham,2\nwin,ham,3\nyo,ham,4\n")
    Path("b.csv").write_text("w,label,text\n5,spam,'@al hi\n6,spam, WIN\n7,Ham,yo\n8,ham,new\n")
    Path("c.jsonl").write_text('{"text": "@al  hi", "label": "ham", "w": 9}\n')
    data = read_merged(["a.csv", "b.csv", "c.jsonl"], ReadOptions(weight="w"))
    assert data.documents.labels == ["spam", "ham", "ham", "ham"]
    assert data.weights == [6, 7, 8, 9] and data.places[0] == "b.csv, line 3"
    assert "b.csv: changes the label of 2 texts, confirms 1 and adds 1" in data.notes
    assert main(["fit", "a.csv", "c.jsonl", "--out=one_class.zip"]) == 2


def test_a_later_set_of_labels_replaces_the_earlier_one():
    Path("a.csv").write_text("text,label\none,a|b\ntwo,b|c\nsix,a\n")
    Path("b.csv").write_text("text,label\none,c\ntwo,c|b\n")
    data = read_merged(["a.csv", "b.csv"], ReadOptions(multi_label=True))
    assert data.documents.labels == [("a",), ("c",), ("b", "c")]
    assert "b.csv: changes the label of 1 text, confirms 1 and adds 0" in data.notes


def test_mended_suspects_go_back_into_fit(capsys):
    texts = [f"=c{n % 2} w{n}" for n in range(60)]
    pd.DataFrame({"Body": texts, "Queue": ["b", *"ba" * 29, "b"]}).to_csv("old.csv", index=False)
    fit = ["fit", "--text=Body", "--label=Queue", "--out=m.zip", "old.csv"]
    assert main([*fit, "--suspects=check.csv"]) == 0
    sheet = pd.read_csv("check.csv")
    sheet.assign(label=sheet["suggested"]).to_csv("check.csv", index=False)
    assert main([*fit, "check.csv", "--suspects=check.csv"]) == 2
    Path("check.csv").chmod(0o600)
    assert main([*fit, "check.csv", "--suspects=again.csv"]) == 0
    assert "check.csv: changes the label of 1 text, confirms 0" in capsys.readouterr().err
    assert load_model("m.zip").info["class_sizes"] == [30, 30]
    assert Path("m.zip").stat().st_mode & 0o077 == 0


def test_against_gives_the_paired_difference_on_rows_new_to_both(capsys):
    (texts, labels), few = noisy(400, 0), noisy(24, 1)
    old, new = (TextClassifier(test=False).fit(*rows) for rows in (few, noisy(600, 2)))
    old.save("old.zip"), new.save("new.zip")
    rows = {"text": few[0] + texts, "label": [*few[1], *labels]}
    pd.DataFrame(rows).to_csv("test.csv", index=False)
    command = ["evaluate", "new.zip", "test.csv", "--against=old.zip"]
    assert main([*command, "--json"]) == 0
    against = json.loads(capsys.readouterr().out)["against"]

    before, after = old.predict(texts), new.predict(texts)
    paired = stats.ttest_rel(1.0 * (after == labels), 1.0 * (before == labels))
    assert against["rows"] == 400 and against["accuracy"]["p"] == pytest.approx(paired.pvalue)
    interval = against["accuracy"]["difference_interval"]
    assert interval == pytest.approx(list(paired.confidence_interval()))
    gains = f1_score(labels, after, average=None) - f1_score(labels, before, average=None)
    assert [against["classes"][name]["difference"] for name in "012"] == pytest.approx(gains)
    assert against["macro_f1"]["difference"] == pytest.approx(gains.mean())
    broken = np.flatnonzero((before == labels) & (after != labels))
    assert [row["line"] for row in against["broken"]] == list(broken + 26)
    in_python = evaluate(new, texts, labels, against=old)["against"]
    assert [row["index"] for row in in_python["broken"]] == list(broken)

    assert main([*command, "--out=page.html"]) == 0
    for output in capsys.readouterr().out, Path("page.html").read_text(encoding="utf-8"):
        assert "By accuracy it is better" in output and texts[broken[0]] in output
    assert main(["evaluate", "new.zip", "test.csv", "--against=new.zip"]) == 0
    assert "By macro F1 it is not clearly better or worse" in capsys.readouterr().out


def test_evaluate_in_python_takes_labels_as_fit_does():
    (texts, kinds), (new, truth) = noisy(90, 0), noisy(30, 1)
    one, several = (TextClassifier(test=False).fit(texts, y) for y in (kinds, np.eye(3)[kinds]))
    shifted = pd.Series(truth, index=range(5, 35))
    assert evaluate(one, pd.Series(new), shifted)["accuracy"] == one.score(new, truth)
    assert one.word_scores(new) == one.model_.word_scores(new)
    scores = evaluate(several, new, np.eye(3)[truth], against=several)
    assert scores == evaluate(several.model_, new, [[kind] for kind in truth], against=several)
    assert scores["against"]["exact_match"]["old"] == several.score(new, np.eye(3)[truth])
    for arguments, message in (
        ((one, new, truth[1:]), "30 texts and 29 labels"),
        ((one, new, [None] * 30), "label 0 is missing"),
        ((several, new, truth), "a list of labels"),
        ((one, new, truth, several), "several labels"),
        ((TextClassifier(), new, truth), "a fitted"),
    ):
        with pytest.raises(InputError, match=message):
            evaluate(*arguments)


class Remembering(Method):
    """It is sure of its training texts, and else as sure as the first word says."""

    def prepare(self, train, context):
        return lambda setting: self.but(labels=dict(zip(train.raw, train.labels, strict=True)))

    def predict_proba(self, texts):
        second = [self.labels.get(text, int(text[1:4]) / 1000) for text in texts.raw]
        return np.c_[np.subtract(1, second), second]

    def predict(self, texts):
        return self.predict_proba(texts).argmax(axis=1)


def test_a_fitted_threshold_seldom_misses_its_precision_and_wastes_few_answers():
    random, thresholds = np.random.default_rng(0), []
    for _ in range(60):
        chances = random.integers(1000, size=1000)
        texts = [f"p{chance:03} w{row}" for row, chance in enumerate(chances)]
        model = TextClassifier(Remembering(), precision=0.85, test=False)
        thresholds.append(model.fit(texts, random.random(1000) < chances / 1000).info_["threshold"])
    # Above a threshold t, the true precision is (1 + t) / 2.
    assert np.mean(np.less(thresholds, 0.7)) <= 0.1 and np.median(thresholds) < 0.77
