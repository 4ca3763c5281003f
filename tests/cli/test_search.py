import csv
import io
import json
import sys

import ir_measures
import pytest

from termwise import load_index
from termwise.cli.main import main

TABLE = """id,title,text,score
a 1,Cats,Cats live for fifteen years.,5
b2,Walks,=A dog needs one daily.,4
c3,,The engine broke \x1b[31mdown.,
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.csv").write_text(TABLE)
    (tmp_path / "vectors.txt").write_text("cats 1 0 0\nkitten 0.9 0.1 0\ndog 0 1 0\nengine 0 0 1\n")

    def run(*arguments, status=0):
        assert main(arguments) == status
        return capfd.readouterr()

    run("index", "data.csv", "--vectors", "vectors.txt", "--out", "index")
    return run


def test_a_hit_shows_its_columns_and_which_words_matched(run):
    out, err = run("search", "index", "kitten", "lifespan")
    assert out.startswith("1. id a 1, score ") and "score: 5" in out and "kitten>cats +" in out
    assert "known to be like them: lifespan" in err
    assert "\x1b" not in run("search", "index", "engine").out
    out, err = run("search", "index", "lifespan")
    assert not out and "no text matches the query" in err


def test_a_file_of_queries_gives_csv_json_or_a_trec_run(run, tmp_path):
    (tmp_path / "q.csv").write_text("qid,query\nq1,walk\nq2,nothing\nq3,engines or cats\n")
    out, err = run("search", "index", "--queries", "q.csv")
    rows = list(csv.DictReader(io.StringIO(out)))
    assert [(row["query_id"], row["rank"]) for row in rows] == [
        ("q1", "1"),
        ("q3", "1"),
        ("q3", "2"),
    ]
    assert rows[0]["id"] == "b2" and rows[0]["document_score"] == "4" and "1 of the queries" in err
    run("search", "index", "--queries", "q.csv", "--out", "hits.jsonl")
    hits = list(map(json.loads, (tmp_path / "hits.jsonl").read_text().splitlines()))
    for hit, row in zip(hits, rows, strict=True):
        assert sum(own["score"] for own in hit["matches"]) == pytest.approx(
            float(row["score"]), abs=1e-3
        )
    found = ir_measures.read_trec_run(run("search", "index", "--queries", "q.csv", "--trec").out)
    assert [own.doc_id for own in found] == [row["id"].replace(" ", "%20") for row in rows]


def test_queries_come_from_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"dog\r\nengine\n")))
    hits = map(json.loads, run("search", "index", "--jsonl").out.splitlines())
    assert [(hit["query"], hit["id"]) for hit in hits] == [("dog", "b2"), ("engine", "c3")]


def test_each_line_on_a_pipe_gets_one_reply(run, monkeypatch):
    def replies(*flags):
        lines = io.BytesIO(b"zebra\n\nthe\ncats or dogs\n")
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(lines))
        return run("search", "index", *flags).out

    assert [reply[:7] for reply in replies().split("\n\n")] == [
        *["no hits"] * 2,
        *["1. id c", "1. id a", ""],
    ]
    records = map(json.loads, replies("--jsonl").splitlines())
    counts = [(record["query_id"], record["hits"]) for record in records]
    assert counts == [("1", 0), ("2", 0), ("3", 1), ("4", 2), ("4", 2)]


def test_typos_minus_signs_and_where(run):
    out, err = run("search", "index", "engnie")
    assert "The **engine** broke" in out and "searched engine for engnie" in err
    for narrowing in (["-kitten", "-cats"], ["--where", "score=4"], ["--where=id=b2"]):
        hit = json.loads(run("search", "index", "cats", "dog", *narrowing, "--jsonl").out)
        assert (hit["id"], hit["title"]) == ("b2", "Walks")
    assert "COL=VALUE" in run("search", "index", "dog", "--where", "score", status=2).err


def test_a_folder_of_pages_is_read_without_its_markup_and_pictures(run, tmp_path):
    from matplotlib.figure import Figure

    (folder := tmp_path / "help").mkdir()
    (folder / "a.html").write_text(
        "<title>Wi-Fi &amp; you</title><style>p {color: red}</style><nav>menu</nav>"
        "<p>Re<b>start</b> it.<script>var secret</script></p><ul><li>one<li>two</ul>"
    )
    (folder / "b.md").write_text("--- \rtitle: 'Bills'\r\n---\nPay **by** [card](http://x.org).\n")
    (figure := Figure()).text(0.1, 0.5, "Warranty terms")
    figure.savefig(folder / "c.pdf", metadata={"Title": "Manual"})
    for name in ("logo.png", "blob", "broken.pdf"):
        figure.savefig(folder / name, format="png")
    err = run("index", "help", "--out", "index").err
    assert "skipped 1 file of other kinds: 1 .png" in err and "2 files that could not" in err
    index = load_index("index")
    assert list(index.ids) == ["a.html", "b.md", "c.pdf"]
    assert list(index.titles) == ["Wi-Fi & you", "Bills", "Manual"]
    assert [" ".join(text.split()) for text in index.texts] == [
        "Wi-Fi & you Restart it. one two",
        "Bills Pay by card.",
        "Manual Warranty terms",
    ]


def test_lines_and_folders_get_ids_of_their_own(run, tmp_path):
    (tmp_path / "notes" / "old").mkdir(parents=True)
    (tmp_path / "notes" / "old" / "a.txt").write_text("Cats sleep all day\n\nDogs bark at night\n")
    for data, ids in ("notes", ["old/a.txt"]), ("notes/old/a.txt", ["1", "2", "3"]):
        run("index", data, "--out", "index")
        assert list(load_index("index").ids) == ids


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("index", "data.csv", "--out", "data.csv"), "also an input"),
        (("index", "data.csv", "--id", "key", "--out", "new"), "--id: unknown column 'key'"),
        (("search", "data.csv", "cat"), "data.csv: damaged, or not"),
        (("search", "index", "cat", "--out", "index"), "also an input"),
        (("search", "index", "cat", "--queries", "data.csv"), "not both"),
        (("predict", "index", "data.csv"), "not a termwise model file"),
    ],
)
def test_bad_input_is_named(run, arguments, message):
    assert message in run(*arguments, status=2).err


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.tsv", "7\tcats sleep all day\n9\tdogs bark at night\n", "cats sleep all day"),
        ("a.csv", ",text\n7,cats sleep\n9,dogs bark\n", "cats sleep"),
        ("a.csv", "user_id,review_id,text\nu,7,cats sleep\nu,9,dogs bark\n", "cats sleep"),
        (
            "a.csv",
            "id,question,answer\n7,cats?,They sleep all day long\n9,dogs?,No\n",
            "cats?\nThey sleep all day long",
        ),
        (
            "a.csv",
            "id,title,Inhalt\n7,Cats,they sleep all day\n9,Dogs,bark at the moon\n",
            "Cats\nthey sleep all day",
        ),
    ],
)
def test_ids_and_texts_are_found_in_the_usual_layouts(run, tmp_path, name, content, text):
    (tmp_path / name).write_text(content)
    run("index", name, "--out", "index")
    assert list(load_index("index").ids) == ["7", "9"] and load_index("index").texts[0] == text


def test_a_table_of_queries_comes_from_standard_input(run, monkeypatch):
    table = "id,answer,question\n7,the engine broke down again,dog\n".encode("utf-16")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(table))))
    assert run("search", "index", "--queries", "-", "--trec").out.split()[:3] == ["7", "Q0", "b2"]


def test_repeated_ids_are_reported_and_make_no_trec_run(run, tmp_path):
    (tmp_path / "twice.csv").write_text("id,text\n1,cats sleep\n1,cats purr\n")
    assert "earlier row's id" in run("index", "twice.csv", "--out", "index").err
    assert "two hits have one id" in run("search", "index", "cat", "--trec", status=2).err


def ranked(run, *arguments):
    lines = run("search", "index", "--trec", *arguments).out.splitlines()
    return [(fields[0], fields[2]) for fields in map(str.split, lines)]


@pytest.mark.parametrize("content", ["id,query\n7,dog\n7,cats\n", "7\tmy dog\n7\tmy cats\n"])
def test_repeated_query_ids_make_no_trec_run(run, tmp_path, content):
    (tmp_path / "q.txt").write_text(content)
    out, err = run("search", "index", "--queries", "q.txt", "--trec", status=2)
    assert not out and "q.txt: 2 rows have the id '7'" in err


def test_a_query_without_an_id_makes_no_trec_run(run, tmp_path):
    (tmp_path / "q.csv").write_text("id,query\n7,dog\n,cats\n")
    err = run("search", "index", "--queries", "q.csv", "--trec", status=2).err
    assert "q.csv: query 2 has no id" in err


def test_in_a_run_a_query_does_not_find_the_document_that_it_is(run, tmp_path):
    (tmp_path / "all.csv").write_text("id,text\n1,cats purr\n2,cats sleep a lot\n")
    run("index", "all.csv", "--out", "index")
    assert ranked(run, "--queries", "all.csv", "--top", "1") == [("1", "2"), ("2", "1")]
    (tmp_path / "q.csv").write_text("id,text\n1,purr\n")
    assert ranked(run, "--queries", "q.csv") == [("1", "1")]
    assert ranked(run, "cats purr", "--top", "1") == [("1", "1")]


def test_a_topics_file_may_come_on_standard_input(run, monkeypatch):
    topics = b"<top>\n<num> Number: 051\n<title> Topic: dog\n<desc> engine\n</top>\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(topics)))
    assert ranked(run) == [("51", "b2")]


def test_piped_queries_may_be_in_a_code_page(run, monkeypatch):
    query = "dog, zboží přišlo pozdě a obsluha nebyla příjemná"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(query.encode("cp1250"))))
    assert json.loads(run("search", "index", "--jsonl").out)["query"] == query


def test_a_hit_whose_matches_all_round_to_zero_still_names_them(run, tmp_path):
    (tmp_path / "alike.txt").write_text("".join(f"refund {n}\n" for n in range(200)))
    run("index", "alike.txt", "--out", "index")
    assert run("search", "index", "refund", "--top", "1").out.endswith("= refund +0.00\n")
