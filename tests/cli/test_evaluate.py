"""`evaluate`, and handing unsure rows to a person."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from termwise import load_model
from termwise.cli.main import main
from termwise.statistics.selective import assured_precision, threshold_for

LABELS = ["<b>bold", "=sum", "plain"]


def write(path, rows, seed):
    """Noisy texts, and a rare class that nothing gives away."""
    random, made = np.random.default_rng(seed), []
    for number in range(rows):
        kind = number % 3
        cues = np.where(random.random(3) < 0.6, kind, random.integers(3, size=3))
        words = [f"cue{n}" for n in cues] + [f"w{n}" for n in random.integers(60, size=6)]
        made.append((f"0{number}", " ".join(words), LABELS[kind] if number % 25 else "rare"))
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("Ticket", "text", "label"), *made])
    return [list(column) for column in zip(*made, strict=True)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluate")
    write(folder / "train.csv", 1500, 0)
    arguments = [str(folder / "train.csv"), "--method=bow", "--precision=0.85"]
    assert main(["fit", *arguments, "--out", str(folder / "model.zip")]) == 0
    return folder


@pytest.fixture
def test_rows(folder, monkeypatch):
    monkeypatch.chdir(folder)
    return write(folder / "test.csv", 900, 1)


def run(capsys, *arguments):
    capsys.readouterr()
    assert main(arguments) == 0
    return capsys.readouterr()


def test_the_scores_are_scikit_learns(test_rows, capsys):
    _, texts, labels = test_rows
    found = json.loads(run(capsys, "evaluate", "model.zip", "test.csv", "--json").out)
    model = load_model("model.zip")
    shares = model.predict_proba(texts)
    predicted, sure = model.classes_[shares.argmax(axis=1)].tolist(), shares.max(axis=1)
    expected = metrics.classification_report(labels, predicted, output_dict=True, zero_division=0)
    assert found["accuracy"] == pytest.approx(expected["accuracy"])
    assert found["macro_f1"] == pytest.approx(expected["macro avg"]["f1-score"])
    assert found["macro_f1_interval"][0] < found["macro_f1"] < found["macro_f1_interval"][1]
    for name, own in found["classes"].items():
        ours = own["precision"] or 0, own["recall"], own["f1"], own["rows"]
        assert ours == pytest.approx(tuple(expected[name].values()))
    right = np.equal(labels, predicted)
    exact = stats.binomtest(right.sum(), len(right)).proportion_ci()
    assert found["accuracy_interval"] == pytest.approx(list(exact))
    for own in found["coverage"]:
        assert own["accuracy"] == pytest.approx(right[sure >= own["threshold"]].mean())
    matrix = metrics.confusion_matrix(labels, predicted)
    assert found["confusions"][0]["rows"] == (matrix - np.diag(matrix.diagonal())).max()
    assert sum(own["rows"] for own in found["calibration"]["bins"]) == 900
    assert list(found["rarely_found"]) == list(model.info["test"]["rarely_found"]) == ["rare"]


def test_a_few_right_rows_claim_no_certainty(test_rows, capsys):
    texts = test_rows[1][:12]
    with Path("right.csv").open("w", newline="") as file:
        model = load_model("model.zip")
        rows = zip(texts, model.classes_[model.predict_proba(texts).argmax(axis=1)], strict=True)
        csv.writer(file).writerows([("text", "label"), *rows])
    found = json.loads(run(capsys, "evaluate", "model.zip", "right.csv", "--json").out)
    assert (found["macro_f1"], found["macro_f1_interval"]) == (1, None)
    assert "common ones, is 100.0%." in run(capsys, "evaluate", "model.zip", "right.csv").out


def test_the_page_keeps_labels_as_text_and_both_name_the_missed_class(test_rows, capsys):
    out = run(capsys, "evaluate", "model.zip", "test.csv", "--out", "page.html").out
    page = Path("page.html").read_text(encoding="utf-8")
    assert "almost never finds 'rare'" in out and "almost never finds" in page
    assert "&lt;b&gt;bold" in page and "<b>bold" not in page and page.count("data:image/svg") == 2


def test_training_rows_are_scored_apart(test_rows, capsys):
    def scores(name):
        return json.loads(run(capsys, "evaluate", "model.zip", name, "--json").out)

    header, *trained = Path("train.csv").read_text().splitlines()
    shouted = [row.replace(",cue", f",#{n}: CUE") for n, row in enumerate(trained[:1000])]
    Path("seen.csv").write_text("\n".join([header, *shouted]))
    Path("mixed.csv").write_text(Path("test.csv").read_text() + "\n".join(shouted))
    new, seen, mixed = map(scores, ("test.csv", "seen.csv", "mixed.csv"))
    assert new["seen"] == {"rows": 0, "accuracy": None}
    assert (seen["rows"], seen["accuracy"], seen["seen"]["rows"]) == (0, None, 1000)
    assert 0.5 < seen["seen"]["accuracy"] < 1 and seen.keys() == new.keys()
    assert mixed == new | {"seen": seen["seen"]}
    printed = run(capsys, "evaluate", "model.zip", "seen.csv", "--out=seen.html").out
    for output in printed, Path("seen.html").read_text(encoding="utf-8"):
        assert "No row is new" in output and "Scored apart: 1,000 rows" in output


def test_doubtful_test_files_are_named(test_rows, capsys):
    Path("new.csv").write_text("text,label\ncue2 cue2,plain\ncue1,novel\n")
    found = json.loads(run(capsys, "evaluate", "model.zip", "new.csv", "--json").out)
    assert (found["accuracy"], found["unknown_labels"]) == (0.5, ["novel"])
    assert main(["evaluate", "model.zip", "test.csv", "--label", "Ticket"]) == 2
    assert main(["evaluate", "model.zip", "test.csv", "--out", "test.csv"]) == 2


def test_predict_hands_over_below_the_fitted_threshold_unless_told_otherwise(test_rows, capsys):
    ids, _, labels = test_rows
    out = run(
        capsys, "predict", "model.zip", "test.csv", "--keep", "ticket", "--top", "9", "--jsonl"
    )
    rows = [json.loads(line) for line in out.out.splitlines()]
    assert [row["ticket"] for row in rows] == ids
    right = [
        row["prediction"] == own for row, own in zip(rows, labels, strict=True) if row["prediction"]
    ]
    assert 100 < len(right) < 900 and np.mean(right) >= 0.85
    assert f"{900 - len(right)} rows below the threshold" in out.err
    for row in rows:
        shares = [own["probability"] for own in row["top"]]
        assert shares == sorted(shares, reverse=True) and sum(shares) == pytest.approx(1, abs=1e-3)
    out = run(
        capsys, "predict", "model.zip", "test.csv", "--threshold=0", "--top=2", "--keep=1"
    ).out
    table = list(csv.DictReader(io.StringIO(out)))
    assert list(table[0])[:4] == ["1", "prediction", "probability", "label_1"]
    assert all(row["prediction"] == row["label_1"] != row["label_2"] for row in table)
    assert "'=sum" in {row["label_2"] for row in table}


def test_kept_cells_stay_beside_their_rows(test_rows, capsys):
    Path("gaps.csv").write_text("id,text\na,cue0\n,\nb,\nc,cue2\n")
    for flags, ids in (([], "abc"), (["--keep-empty"], ["a", "", "b", "c"])):
        out = run(capsys, "predict", "model.zip", "gaps.csv", "--keep", "id", *flags).out
        assert [row["id"] for row in csv.DictReader(io.StringIO(out))] == list(ids)
    command = [sys.executable, "-m", "termwise", "predict", "model.zip", "--keep", "id", "--jsonl"]
    piped = '{"id": "a", "text": "cue0"}\n\n{"text": "cue1"}\n{"id": "c", "text": "cue2"}\n'
    out = subprocess.run(command, input=piped, capture_output=True, text=True, check=True).stdout
    assert [json.loads(line)["id"] for line in out.splitlines()] == ["a", "", "c"]
    for flags in (
        ["--keep", "nothing"],
        ["--keep", "id", "--format", "lines"],
        ["--keep=probability"],
    ):
        assert main(["predict", "model.zip", "gaps.csv", *flags]) == 2
        assert "--keep" in capsys.readouterr().err


def test_a_precision_out_of_reach_is_refused_with_one_in_reach(test_rows, capsys):
    fit = ["fit", "test.csv", "--precision=0.999", "--out=no.zip", "--suspects=check.csv"]
    assert main(fit) == 2
    assert len(Path("check.csv").read_text().splitlines()) > 50
    assert "or less" in capsys.readouterr().err and not Path("no.zip").exists()


def test_a_chosen_threshold_seldom_misses_its_precision():
    random, missed = np.random.default_rng(0), []
    for _ in range(300):
        confidence = random.uniform(0.5, 1, 600)
        right = random.random(600) < confidence
        assert threshold_for(assured_precision(confidence, right), confidence, right)
        # Above a threshold t, the true precision is (1 + t) / 2.
        missed.append((threshold_for(0.9, confidence, right) or 1) < 0.8)
    assert np.mean(missed) < 0.1
