import gzip
import json

import numpy as np
import pytest

from termwise.core.errors import InputError
from termwise.datasets.catalog import builtin_datasets
from termwise.datasets.description import describe
from termwise.datasets.loading import read_corpus
from termwise.datasets.readers import read_documents
from termwise.datasets.splits import Splits, paper_split, stratified_split
from termwise.studies.published import published
from termwise.text.corpus import load_corpus, save_corpus, tokenize
from termwise.text.documents import Documents
from termwise.text.tokenizers import letters, spelt


@pytest.mark.parametrize("name", ["CR", "MPQA", "MR", "SUBJ", "TREC"])
def test_statistics_equal_table_4_1(real_corpus, name):
    corpus = real_corpus(name)
    ours = describe(
        corpus, Splits(corpus.classes, corpus.labels, {0: stratified_split(corpus.labels, 0)})
    )
    table = published("thesis", "elsa_datasets").query("task == @name")
    assert len(table) >= 7
    for statistic, value in zip(table["statistic"], table["value"], strict=True):
        assert round(ours[statistic], 2) == value, statistic


@pytest.mark.parametrize("name", ["BBCSPORT", "TWITTER", "OHSUMED", "REUTERS", "20NEWS"])
def test_the_first_split_has_the_papers_sizes_and_test_classes(real_corpus, name):
    corpus = real_corpus(name)
    split = paper_split(corpus.is_test, builtin_datasets()[name].get("draw"), 0)
    paper = published("soft-cosine", "soft_cosine_datasets").set_index("dataset").loc[name]
    assert [len(rows) for rows in split.values()] == list(
        paper[["n_fit", "n_validation", "n_test"]]
    )
    assert (
        " ".join(map(str, np.bincount(corpus.labels[split["test"]]))) == paper["test_class_counts"]
    )


def test_the_stand_in_for_amazon_has_its_documented_sizes(real_corpus):
    assert list(np.bincount(real_corpus("AMAZON").labels)) == [2000] * 4


def test_a_reuters_story_is_its_title_and_body(tmp_path):
    def story(topics, text, split="TRAIN", is_labelled="YES"):
        listed = "".join(f"<D>{topic}</D>" for topic in topics)
        return (
            f'<REUTERS TOPICS="{is_labelled}" LEWISSPLIT="{split}" NEWID="1">\n'
            f"<TOPICS>{listed}</TOPICS>\n<PLACES><D>usa</D></PLACES>\n{text}</TEXT>\n</REUTERS>\n"
        )

    whole = (
        "<TEXT>&#2;\n<TITLE>ACME &lt;AC> UP</TITLE>\n<AUTHOR>By us</AUTHOR>"
        "<DATELINE>OSLO, Feb 26 - </DATELINE><BODY>Profit rose.\n Reuter\n&#3;</BODY>"
    )
    brief = '<TEXT TYPE="BRIEF">&#2;\n******<TITLE>OIL FALLS\n</TITLE>Blah blah blah.\n&#3;\n'
    unprocessed = '<TEXT TYPE="UNPROC">&#2;\nSHIPS WAIT\n\n REUTER\n&#3;\n'
    stories = [
        story(["earn"], whole),
        story(["crude"], brief, split="TEST"),
        story(["ship"], unprocessed),
        story(["earn", "cocoa"], whole),
        story(["cocoa"], whole),
        story(["earn"], whole, split="NOT-USED"),
        story(["earn"], whole, is_labelled="NO"),
    ]
    (tmp_path / "stories.sgm").write_text("".join(stories))
    documents = read_documents(builtin_datasets()["REUTERS"], [tmp_path / "stories.sgm"])
    assert documents.texts == ["ACME <AC> UP\nProfit rose.", "OIL FALLS", "SHIPS WAIT"]
    assert documents.labels == ["earn", "crude", "ship"]
    assert documents.is_test == [False, True, False]


def original(name, path):
    entry = builtin_datasets()[name]
    del entry["files"]
    return read_corpus(entry | {"reader": entry["original_reader"]}, [path])


def test_ohsumed_all_keeps_abstracts_in_one_of_ten_classes(tmp_path):
    for place in ("C01/1", "C01/2", "C02/2", "C02/3", "C11/3", "C11/4"):
        (tmp_path / place).parent.mkdir(exist_ok=True)
        (tmp_path / place).write_text("abstract " + "x" * int(place[-1]))
    corpus = original("OHSUMED", tmp_path)
    assert list(corpus) == [["abstract", "x"], ["abstract", "xxx"]]
    assert list(corpus.labels) == [0, 1]


def test_mcauleys_reviews_are_labelled_by_category(tmp_path):
    for category, count in (("Books", 9000), ("CDs_and_Vinyl", 3000)):
        line = json.dumps({"reviewText": f"Good {category}"}) + "\n"
        (tmp_path / f"reviews_{category}_5.json.gz").write_bytes(
            gzip.compress(line.encode() * count)
        )
    corpus = original("AMAZON", tmp_path)
    assert (corpus.classes, len(corpus)) == (["Books", "CDs_and_Vinyl"], 8000)
    assert corpus.labels.mean() == pytest.approx(0.25, abs=0.02)


def test_enwik8_loses_its_markup(tmp_path):
    (tmp_path / "enwik8").write_text(
        '<mediawiki><text xml:space="preserve">#REDIRECT [[Cat]]</text><text a="b" />'
        "<text>{{stub}}'''Cats''' eat [[Mouse|mice]]&lt;ref&gt;Book&lt;/ref&gt; in 19 "
        "[[Category:Pets]] [[de:Katze]]</text><text>cut off"
    )
    assert list(original("WIKIPEDIA", tmp_path / "enwik8")) == [
        ["cats", "eat", "mice", "in", "one", "nine", "pets"],
        ["cut", "off"],
    ]


def test_text8_is_cut_into_articles(tmp_path):
    (tmp_path / "text8").write_text(" word" * 6000)
    assert [len(words) for words in original("WIKIPEDIA", tmp_path / "text8")] == [2500, 2500, 1000]


def test_the_wrong_layout_is_named(tmp_path):
    with pytest.raises(InputError, match="holds no document in the ohsumed layout"):
        original("OHSUMED", tmp_path)


def test_tokenizers():
    assert letters("Café R2-D2's") == ["café", "r", "d", "s"]
    assert spelt("Café 42!") == ["caf", "four", "two"]


def test_a_corpus_numbers_terms_as_the_paper_does_and_survives_saving(tmp_path):
    documents = Documents(["b a b", "", "d c a"], ["y", "x", "y"], [False, False, True])
    save_corpus(tmp_path / "c.npz", tmp_path / "raw.npz", tokenize(documents, str.split))
    corpus = load_corpus(tmp_path / "c.npz", tmp_path / "raw.npz")
    assert corpus.raw == documents.texts
    assert corpus.terms == ["a", "b", "c", "d"]
    assert corpus.counts().toarray().tolist() == [[1, 2, 0, 0], [0, 0, 0, 0], [1, 0, 1, 1]]
    assert list(corpus) == [text.split() for text in documents.texts]
    assert list(corpus.labels) == [1, 0, 1]
