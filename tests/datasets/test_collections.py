from types import SimpleNamespace

import numpy as np
import pytest

from termwise.core.errors import InputError
from termwise.datasets.catalog import builtin_datasets
from termwise.datasets.collection import Collection
from termwise.datasets.collection_readers import read_collection
from termwise.datasets.download import fetch
from termwise.experiments.search.driver import SearchTask


def built_in(name, mirror, folder):
    entry = builtin_datasets()[name]
    for file in entry["files"]:
        fetch(file, folder / file["name"], str(mirror))
    return read_collection(entry, [folder / file["name"] for file in entry["files"]])


@pytest.mark.parametrize(
    ("name", "documents", "parts"),
    [
        ("SCIFACT", 5183, {"test": (300, 339), "train": (809, 919)}),
        ("NFCORPUS", 3633, {"test": (323, 12334), "dev": (324, 11385)}),
        ("CRANFIELD", 1400, {"all": (225, 1837 - 225)}),
        ("MED", 1033, {"all": (30, 696)}),
        ("CACM", 3204, {"all": (52, 796)}),
        ("NPL", 11429, {"all": (93, 2083)}),
        ("TIME", 423, {"all": (83, 324)}),
        ("CYSTIC-FIBROSIS", 1239, {"all": (99, 4801)}),
        ("ACORD", 3931, {"test": (57, 620)}),
        ("NQ-UTD", 800, {"test": (80, 94 + 203)}),
        ("WIKIQA", 5961, {"test": (243, 293)}),
        ("COVID-QA", 98, {"all": (1380, 1380)}),
        ("PROOFWIKI", 450, {"all": (241, 425)}),
        ("CHECKTHAT-dev", 10375, {"dev": (800 + 197, 801 + 198)}),
        ("XQUAD-de", 240, {"all": (1190, 1190)}),
        ("SEMEVAL-dev", 1170, {"dev": (117, 296 + 214)}),
        ("MSRP", 5801, {"test": (1725, 1147), "train": (4076, 2753)}),
    ],
)
def test_a_collection_has_its_published_counts(name, documents, parts, mirror, tmp_path):
    own = built_in(name, mirror, tmp_path)
    assert len(own.documents) == documents
    for part, judged in own.parts.items():
        relevant = sum(grade > 0 for grades in judged.values() for grade in grades.values())
        assert (len(judged), relevant) == parts[part] and judged.keys() <= own.queries.keys()
    for judged in () if own.reranking else own.parts.values():
        is_document = SearchTask(own, judged, None).self_rows >= 0
        assert is_document.mean() == (name == "PROOFWIKI")
    if name.startswith("SCIFACT"):  # whose queries carry their answers as metadata
        assert not any("SUPPORT" in text for text in own.queries.values())


@pytest.mark.parametrize(("year", "published"), [(2016, 74.75), (2017, 41.85)])
def test_semevals_own_order_has_the_official_map(year, published, mirror, tmp_path):
    own = built_in(f"SEMEVAL-{year}", mirror, tmp_path)
    task = SearchTask(own, own.parts["test"], None)
    assert 100 * task.measured(task.given_run())["map"].mean() == pytest.approx(
        published, abs=0.005
    )


@pytest.mark.parametrize(
    ("query", "answer", "ndcg"),
    [
        ("cats  purr at night", "2", 1),  # the query is document 1, which is left out
        ("cats", "2", 1 / np.log2(3)),  # only their ids are equal, so it is a wrong hit
        ("cats purr at night", "1", 1),  # it is judged to answer itself
    ],
)
def test_a_query_that_is_a_document_does_not_find_itself(query, answer, ndcg):
    documents = {"1": "Pets\ncats purr at night", "2": "cats sleep at night"}
    collection = Collection(documents, {"1": query})
    index = SimpleNamespace(search=lambda queries, k: ([[2.0, 1.0]], [[0, 1]]))
    task = SearchTask(collection, {"1": {answer: 1}}, lambda setting: index)
    assert task.measured(task.run(task.rank({}), "run"))["ndcg_10"] == pytest.approx([ndcg])


def own_tables(folder, judgements, name="qrels.txt"):
    (folder / "documents.csv").write_text("id,text\n1,cats purr\nd2,dogs bark\n")
    (folder / "queries.csv").write_text("qid,query\n7,a purring cat\n8,not judged\n")
    (folder / name).write_bytes(judgements.encode())
    entry = dict.fromkeys(("path", "queries", "judgements")) | {"reader": "tables", "options": {}}
    return read_collection(entry, [folder / own for own in ("documents.csv", "queries.csv", name)])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("qrels.txt", "7 0 1 1\n7 0 d2 0\n"),
        ("rounds.txt", "7 4.5 1 1\n\n7\tQ0\td2\t0\n7 1 d2 0\n"),
        ("test.tsv", "\ufeffquery-id\tcorpus-id\tscore\r\n7\t1\t1\r\n7\td2\t0\r\n"),
        ("turned.csv", "doc_id,query_id,relevant\n1,7,1\nd2,7,0\n"),
        ("plain.csv", "7,1,1\n7,d2,0\n"),
        ("other.csv", "grade;doc_id;note;qid\n1.0;1;good;7\n0;d2;bad;7\n"),
        (
            "own.jsonl",
            '{"qid": 7, "doc_id": 1, "score": 1}\n{"qid": 7, "doc_id": "d2", "score": 0}\n',
        ),
    ],
)
def test_judgements_are_read_as_people_save_them(name, content, tmp_path):
    own = own_tables(tmp_path, content, name)
    assert own.parts == {"test": {"7": {"1": 1, "d2": 0}}} and own.queries == {"7": "a purring cat"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("7 0 1 1\n9 0 1 1\n", "line 2: .*queries.csv has no query with the id '9'"),
        ("doc_id,query_id,annotator\n1,7,2\n", "cannot tell its columns"),
        ("7 0 1 1\n7 0 1 0\n", "line 2: an earlier row gives .* another grade"),
        ("7 0 x 1\n", "no document with the id 'x'"),
        ("7 0 1 good\n", "line 1: the grade 'good' is no whole number"),
    ],
)
def test_judgements_that_do_not_fit_are_named(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        own_tables(tmp_path, content)


def test_a_collection_in_trecs_format(mirror):
    names = "doc-text.trec.gz", "query-text.trec.gz", "qrels.gz"
    entry = dict.fromkeys(("path", "queries", "judgements")) | {"reader": "tables", "options": {}}
    npl = read_collection(entry, [mirror / "npl" / name for name in names])
    assert (len(npl.documents), len(npl.queries)) == (11429, 93)
    assert npl.documents["1"].startswith("compact memories have flexible capacities a digital")
    assert npl.queries["2"].startswith("MATHEMATICAL ANALYSIS")
