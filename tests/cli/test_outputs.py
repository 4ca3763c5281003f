"""What every command keeps to when it writes: the name's format, other files, and privacy."""

import gzip
import io
import json
import os
import pty
import shutil
import stat
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import duckdb
import pandas as pd
import pytest
from openpyxl.utils.escape import unescape

from termwise import SearchIndex, TextClassifier
from termwise.cli.answers import joined_labels
from termwise.cli.main import main
from termwise.core.errors import InputError

FIXTURES = Path(__file__).parents[1] / "models" / "fixtures"
AWKWARD = ["007", "a\r=1+1", "\x1b[31mred\x9b", "=A1", "<r>&</r>", 'tab\t"é"', "_x0041_"]
PREDICT = "predict model.zip new.jsonl --keep id"
SEARCH = "search texts.index --queries new.jsonl"
FIT = "fit notes.csv --method tfidf_svm"
# Each ends in the flag that names its output.
WRITERS = {
    "a.csv": f"{PREDICT} --out",
    "b.csv": f"{SEARCH} --out",
    "c.html": "evaluate model.zip notes.csv --out",
    "d.index": "index notes.csv --out",
    "e.zip": f"{FIT} --out",
    "f.csv": f"{FIT} --out other.zip --suspects",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    umask = os.umask(0o022)
    shutil.copyfile(FIXTURES / "bow-1.zip", "model.zip")
    shutil.copyfile(FIXTURES / "notes.csv", "notes.csv")
    records = [{"id": id, "text": f"snow and wind{'s' * at}"} for at, id in enumerate(AWKWARD)]
    Path("new.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    SearchIndex.build(["snow falls", "wind \x1b[2Jblows"], ids=["\x1b[1ma", "b"]).save(
        "texts.index"
    )
    yield
    os.umask(umask)


def run(command):
    return main(command.split())


def read(name):
    content = Path(name).read_bytes()
    file = io.BytesIO(gzip.decompress(content) if name.endswith(".gz") else content)
    match name.split(".")[1].lower():
        case "csv" | "tsv" as kind:
            return pd.read_csv(file, sep="," if kind == "csv" else "\t", dtype={"id": str})
        case "json":
            return pd.DataFrame(json.load(file))
        case "jsonl":
            return pd.DataFrame(map(json.loads, file))
        case "xlsx":
            return pd.read_excel(file, dtype={"id": str})
    return duckdb.read_parquet(name).df()


@pytest.mark.parametrize("suffix", ["tsv", "json", "jsonl", "xlsx", "parquet", "CSV.gz", "json.gz"])
def test_a_table_has_the_format_of_its_name_and_replaces_an_earlier_one(suffix):
    for name, command, numbers in [
        ("p", f"{PREDICT} --out", "probability"),
        ("h", f"{SEARCH} --out", "score"),
    ]:
        for out in (f"{name}.csv", f"{name}.{suffix}", f"{name}.{suffix}"):
            assert run(f"{command} {out}") == 0
        expected, written = read(f"{name}.csv"), read(f"{name}.{suffix}")
        assert list(written[numbers]) == pytest.approx(list(expected[numbers]), abs=1e-4)
        assert set(expected) <= set(written) and len(expected) >= len(AWKWARD)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "xlsx", "parquet"])
def test_awkward_cells_come_back_as_they_were(suffix):
    assert run(f"{PREDICT} --out p.{suffix}") == 0
    ids = list(read(f"p.{suffix}")["id"])
    if suffix == "xlsx":
        with zipfile.ZipFile("p.xlsx") as book:
            assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
            strings = ElementTree.fromstring(book.read("xl/sharedStrings.xml"))
        assert set(AWKWARD) <= {unescape("".join(text.itertext())) for text in strings}
    else:
        assert ids == [id.replace("=A1", "'=A1") if suffix[1:] == "sv" else id for id in AWKWARD]


@pytest.mark.parametrize("suffix", ["csv", "json", "jsonl.gz", "xlsx", "parquet"])
def test_a_table_without_rows_is_whole(suffix):
    for _ in range(2):
        assert run(f"search texts.index zebra --out h.{suffix}") == 0
    assert read(f"h.{suffix}").empty


def test_a_label_with_a_pipe_stays_one_label():
    assert joined_labels(["a", "b"]) == "a|b" and json.loads(joined_labels(["a|b"])) == ["a|b"]


def test_suspects_and_evaluations_have_the_format_of_their_name(capsys):
    for name in ("s.parquet", "s.jsonl.gz"):
        assert run(f"{FIT} --out m.zip --suspects {name}") == 0
    assert list(read("s.parquet")) == ["line", "label", "suggested", "doubt", "text"]
    assert read("s.parquet").to_dict("records") == read("s.jsonl.gz").to_dict("records")
    for _ in range(2):
        capsys.readouterr()
        assert run("evaluate model.zip notes.csv --json --out e.json") == 0
    assert json.loads(Path("e.json").read_text()) == json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"{PREDICT} --out x.xls", "not written as xls"),
        (f"{PREDICT} --out x.csv.bz2", "not written as bz2"),
        (f"{PREDICT} --out x.parquet.gz", "packed already"),
        (f"{PREDICT} --jsonl --out x.csv", "named as csv, but --jsonl"),
        (f"{FIT} --out m.zip --suspects x.html", "--suspects: x.html"),
        ("evaluate model.zip notes.csv --out x.xlsx", ".html, .json"),
        ("index notes.csv --out x.csv", "is a zip file"),
        ("search long.index snow --out x.xlsx", "row 2: 'text' has more than the 32,767"),
    ],
)
def test_a_name_that_cannot_be_kept_to_is_refused(command, message, capsys):
    SearchIndex.build(["snow " * 7000]).save("long.index")
    assert run(command) == 2
    assert message in capsys.readouterr().err and not list(Path().glob("x.*"))


@pytest.mark.parametrize("out", WRITERS)
def test_only_an_earlier_output_of_the_command_is_replaced(out, capsys):
    other_zip = "model.zip" if out == "d.index" else "texts.index"
    for other in ("notes.csv", "new.jsonl", other_zip):
        shutil.copyfile(other, out)
        assert run(f"{WRITERS[out]} {out}") == 2
        assert f"{out}: exists and is no" in capsys.readouterr().err
        assert Path(out).read_bytes() == Path(other).read_bytes()


def test_saving_in_python_replaces_no_other_file():
    model = TextClassifier("tfidf_svm", test=False).fit(["snow", "sun"] * 5, ["a", "b"] * 5)
    for made, other in (model, "texts.index"), (SearchIndex.build(["snow"]), "model.zip"):
        for path in (other, "notes.csv"):
            with pytest.raises(InputError, match="exists and is no"):
                made.save(path)


@pytest.mark.parametrize("out", WRITERS)
def test_an_output_is_as_private_as_its_input_even_if_it_replaces_a_public_one(out):
    for mode in (0o644, 0o600):
        for source in ("notes.csv", "new.jsonl"):
            Path(source).chmod(mode)
        assert run(f"{WRITERS[out]} {out}") == 0
        assert stat.S_IMODE(Path(out).stat().st_mode) == mode


@pytest.mark.parametrize("is_shared", [False, True])
def test_the_folder_of_compare_is_as_private_as_its_data(is_shared, monkeypatch):
    monkeypatch.setattr("termwise.cli.compare._wait_for", lambda command, folder: 1)
    Path("notes.csv").chmod(0o600)
    if is_shared:
        Path("out/mine").mkdir(parents=True)
    assert run("compare notes.csv --out out") == 1
    readable = {
        path.name for path in [Path("out"), *Path("out").iterdir()] if path.stat().st_mode & 0o077
    }
    assert readable == ({"out", "mine"} if is_shared else set())


def test_an_index_names_the_columns_that_it_stores(capsys):
    Path("a.csv").write_text(
        "id,text,salary,phone\n1,snow falls here,10,555\n2,wind blows,20,556\n"
    )
    assert run("index a.csv --out a.index") == 0
    assert "not searched but shown with hits: 'salary', 'phone'" in capsys.readouterr().err


@pytest.mark.parametrize("command", [PREDICT, SEARCH, f"{SEARCH} --trec", f"{PREDICT} --jsonl"])
def test_no_escape_code_reaches_a_terminal(command, monkeypatch):
    screen, terminal = pty.openpty()
    with os.fdopen(terminal, "w") as stdout, os.fdopen(screen, "rb", buffering=0) as shown:
        monkeypatch.setattr(sys, "stdout", stdout)
        assert run(command) == 0
        text = shown.read(10_000).decode().replace("\r\n", "\n")
    assert "[31mred" in text or "[1ma" in text
    assert not {"\x1b", "\x9b", "\r"} & set(text)


@pytest.mark.parametrize("name", ["a.csv", "f.csv"])
def test_a_table_with_a_column_of_corrections_stays(name, capsys):
    for flags in ("--explain --top 2", "") if name == "a.csv" else ("",):
        assert run(f"{WRITERS[name]} {name} {flags}") == 0
    read(name).assign(checked="yes").to_csv(name, index=False)
    assert run(f"{WRITERS[name]} {name}") == 2
    assert "the column 'checked' was added" in capsys.readouterr().err
    assert "checked" in read(name)


def test_a_text_that_starts_with_empty_lines_stays():
    Path("a.csv").write_text("\n\nmy notes\n")
    assert run(f"{PREDICT} --out a.csv") == 2
