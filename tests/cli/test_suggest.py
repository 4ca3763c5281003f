"""`suggest`, the sheets that it writes, and lists of classes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from termwise import load_model
from termwise.algorithms.covering import covering
from termwise.cli.main import main
from termwise.core.errors import InputError
from termwise.datasets.user_files.class_list import read_class_list

TOPICS = {"=parcel late": 170, "refund money": 20, "login password": 10}


@pytest.fixture(autouse=True)
def pool(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = [f"{topic} w{row}" for topic, size in TOPICS.items() for row in range(size)]
    table = {"Subject": "a long subject line", "Body": [*texts, texts[0].upper(), ""]}
    pd.DataFrame(table).to_csv("pool.csv", index=False)
    return texts


def suggested(count, out, *flags):
    return main(["suggest", "pool.csv", "--text=Body", f"--count={count}", f"--out={out}", *flags])


def fill_in(path):
    sheet = pd.read_csv(path)
    sheet.assign(label=sheet["text"].str.split().str[1]).to_csv(path, index=False)
    return sheet


def test_the_lazy_choice_is_the_greedy_one():
    random = np.random.default_rng(0)
    similarities, weights, chosen = random.random((40, 40)), random.random(40), []
    for _ in range(8):
        nearest = similarities[chosen].max(axis=0, initial=0)
        chosen.append((np.maximum(similarities, nearest) @ weights).argmax())
    assert covering(similarities, weights, 8) == chosen


def test_rounds_cover_small_topics_repeat_nothing_and_give_no_score(capsys):
    assert suggested(3, "first.csv") == 0
    first = fill_in("first.csv")
    assert first["label"].isna().all() and first["text"].str.split().str[1].nunique() == 3
    assert suggested(999, "rest.csv", "--labelled=first.csv") == 0
    rest = fill_in("rest.csv")
    assert len(rest) == len({*rest["text"]} - {*first["text"]}) == 197
    for sheets in ["first.csv"], ["first.csv", "rest.csv"]:
        assert main(["fit", *sheets, "--out=m.zip"]) == 0
        assert "%" not in capsys.readouterr().out and "test" not in load_model("m.zip").info
    assert main(["fit", "rest.csv", "--out=m.zip", "--precision=0.5"]) == 2
    assert main(["evaluate", "m.zip", "rest.csv"]) == 0
    assert "no random sample" in capsys.readouterr().err


def test_later_rounds_ask_about_what_the_labels_leave_open(pool):
    known = [*pool[:5], *pool[170:175]]
    pd.DataFrame({"text": known, "label": [*"aaaaabbbbb"]}).to_csv("few.csv", index=False)
    assert suggested(1, "next.csv", "--labelled=few.csv") == 0
    assert "login" in Path("next.csv").read_text()


def test_only_the_rows_of_a_random_sample_are_held_out(pool):
    rows = pd.DataFrame({"text": pool, "label": [text.split()[1] for text in pool]})
    rows[::2].to_csv("sample.csv", index=False)
    rows[1::2].assign(picked_as="typical").to_csv("picked.csv", index=False)
    rows[1::2].to_csv("confirmed.csv", index=False)
    assert main(["fit", "sample.csv", "picked.csv", "confirmed.csv", "--out=m.zip"]) == 0
    info = load_model("m.zip").info
    assert (info["rows"], info["picked"], info["test"]["rows"]) == (200, 100, 13 + 2 + 1)


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx", "sheet.jsonl"])
def test_a_sheet_is_private_and_replaced_only_while_it_holds_no_label(name, capsys):
    Path("pool.csv").chmod(0o600)
    assert suggested(3, name) == suggested(4, name) == 0
    assert Path(name).stat().st_mode & 0o077 == 0
    sheet = pd.DataFrame({"text": ["a", "b"], "label": [None, "x"], "picked_as": "typical"})
    if name.endswith("jsonl"):
        sheet.to_json(name, orient="records", lines=True)
    else:
        (sheet.to_csv if name.endswith("csv") else sheet.to_excel)(name, index=False)
    assert suggested(3, name) == suggested(3, "pool.csv") == 2
    assert "holds labels" in capsys.readouterr().err


def test_a_list_of_classes():
    lines = ["class\tdescription", "lost_card ", "", 'lateParcel\t"late, or lost"', "7\tall else"]
    Path("classes.txt").write_text("\r\n".join(lines), encoding="utf-16")
    assert read_class_list("classes.txt") == {
        "lost_card": "lost card",
        "lateParcel": "late Parcel: late, or lost",
        "7": "all else",
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("bills\nBills\n", "line 2: 'Bills' is in line 1 too"),
        ("bills,about money\nparcels,about post\n", "line 1: has ',', but no tab"),
        ("label\nbills\nparcels\n", "looks like a header"),
        ("bills\n2\n", "line 2: '2' does not say"),
        ("bills\n\tabout post\n", "line 2: a description without a class"),
        ('bills\t"about\nparcels\n', "line 2: unexpected end"),
        ("bills\tmoney\t12\nparcels\n", "more than two columns"),
        ("# one\nbills\n", "these are 1"),
    ],
)
def test_a_doubtful_list_of_classes_is_refused(content, message):
    Path("classes.txt").write_text(content)
    with pytest.raises(InputError, match=message):
        read_class_list("classes.txt")
