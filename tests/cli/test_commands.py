import csv
import io
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from termwise import __version__
from termwise.cli.main import main

FIXTURES = Path(__file__).parents[1] / "models" / "fixtures"
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
PREDICT = [sys.executable, "-m", "termwise", "predict", "model.zip"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copy(FIXTURES / "notes.csv", tmp_path)
    shutil.copy(FIXTURES / "bow-1.zip", tmp_path / "model.zip")
    monkeypatch.chdir(tmp_path)


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_fit_then_predict(capsys):
    assert main(["fit", "notes.csv", "--out", "new/model.zip"]) == 0
    out, err = capsys.readouterr()
    assert "comma-separated, utf-8; text: 'text'; label: 'label'" in err
    assert "30 rows in 3 classes" in out
    assert "majority     33.3%" in out

    assert main(["predict", "new/model.zip", "--explain", "notes.csv"]) == 0
    predicted, truth = table(capsys.readouterr().out), table(Path("notes.csv").read_text("utf-8"))
    assert [row["prediction"] for row in predicted] == [row["label"] for row in truth]
    assert all(1 / 3 < float(row["probability"]) <= 1 for row in predicted)
    assert "soup" in predicted[0]["words"].split()


def test_labels_are_neither_formulas_nor_terminal_codes(capsys):
    Path("own.csv").write_text("text,label\n" + "good,=1+1\nbad,-1\nodd,\x1b[2J\n" * 2)
    assert main(["fit", "own.csv", "--out", "own.zip"]) == 0
    assert "\x1b" not in "".join(capsys.readouterr())
    assert main(["predict", "own.zip", "own.csv", "--out", "out.csv"]) == 0
    assert [row["prediction"] for row in table(Path("out.csv").read_text())][:2] == ["'=1+1", "-1"]


def test_predict_writes_into_a_device_without_replacing_it():
    reader, writer = os.pipe()
    assert main(["predict", "model.zip", "notes.csv", "--out", f"/dev/fd/{writer}"]) == 0
    os.close(writer)
    with os.fdopen(reader) as pipe:
        assert len(table(pipe.read())) == 30


def test_a_folder_is_predicted_file_by_file(capsys):
    Path("new").mkdir()
    Path("new/b.txt").write_text("snow\nand wind")
    Path("new/a.txt").write_text("soup")
    assert main(["predict", "model.zip", "new"]) == 0
    rows = [(row["file"], row["prediction"]) for row in table(capsys.readouterr().out)]
    assert rows == [("a.txt", "kitchen"), ("b.txt", "weather")]


def test_two_text_columns_in_fit_and_predict(capsys):
    rows = "".join(f"{word},same words {n},{word}s\n" for n in range(5) for word in ("cat", "dog"))
    Path("own.csv").write_text("subject,body,label\n" + rows)
    assert main(["fit", "own.csv", "--text", "subject", "--text", "body", "--out", "own.zip"]) == 0
    assert main(["predict", "own.zip", "own.csv", "--out", "out.csv"]) == 0
    assert capsys.readouterr().err.count("text: 'subject' + 'body'") == 2
    assert [row["prediction"] for row in table(Path("out.csv").read_text())] == ["cats", "dogs"] * 5


@pytest.mark.parametrize("data", ["new/a.txt", "new"])
def test_predict_does_not_read_its_own_output(capsys, monkeypatch, data):
    Path("new").mkdir()
    Path("new/a.txt").write_text("soup\n")
    with Path("new/a.txt").open("a") as output:
        monkeypatch.setattr(sys, "stdout", output)
        assert main(["predict", "model.zip", data]) == 2
    assert "both an input and where the output goes" in capsys.readouterr().err
    assert Path("new/a.txt").read_text() == "soup\n"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fit missing.csv --out m.zip", "missing.csv: cannot read"),
        ("fit notes.csv --out ./notes.csv", "would be overwritten"),
        ("fit notes.csv --out .", "is a folder"),
        ("fit notes.csv --out notes.csv/m.zip", "cannot write"),
        ("fit notes.csv --out m.zip --label lable", "Did you mean 'label'"),
        ("fit notes.csv --out m.zip --text 2 --label 2", "both name"),
        ("fit notes.csv --out m.zip --encoding hex", "unknown encoding"),
        ("fit notes.csv --out m.zip --label 1 --label 2", "give one column"),
        ("fit . --out m.zip", "inside the input folder"),
        ("predict model.zip notes.csv --out model.zip", "would be overwritten"),
        ("predict model.zip notes.csv --out notes.csv", "would be overwritten"),
        ("predict notes.csv model.zip", "not a model file"),
        ("predict model.zip model.zip --out out.csv", "no xlsx workbook"),
        ("compare missing.csv --out out", "cannot read"),
        ("compare notes.csv --out out --vectors missing.txt", "cannot read"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(capsys, command, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(command.split()) == 2
    out, err = capsys.readouterr()
    assert message in err
    assert not out
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_predict_answers_each_line_at_once_and_stops_quietly_on_ctrl_c():
    def listen():  # a test runner in the background may ignore the signal
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(PREDICT, text=True, preexec_fn=listen, **PIPES) as process:
        print("snow and wind", file=process.stdin, flush=True)
        assert process.stdout.readline() == "prediction,probability\n"
        assert process.stdout.readline().startswith("weather,")
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert "Traceback" not in process.stderr.read()


def test_a_closed_pipe_is_quiet():
    with subprocess.Popen([*PREDICT, "notes.csv"], text=True, **PIPES) as process:
        process.stdout.close()
        assert process.wait() == 141
        assert len(process.stderr.readlines()) == 1


@pytest.mark.parametrize(
    ("arguments", "shown", "unwanted"),
    [
        ("--version", __version__, {"numpy"}),
        ("fit --help", "examples:", {"numpy"}),
        (
            "predict model.zip notes.csv",
            "kitchen,",
            {"sklearn", "pandas", "numba", "gensim", "duckdb", "scipy", "tqdm"},
        ),
    ],
)
def test_commands_import_little(arguments, shown, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "termwise", *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert shown in done.stdout
    assert not unwanted & {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
