"""Readers of recent collections, several of which were made for other tasks than search."""

import csv
import io
import json
from collections.abc import Sequence
from pathlib import Path

from termwise.datasets.archives import read_members
from termwise.datasets.catalog import Entry
from termwise.datasets.collection import Collection


def _rows(content: bytes) -> list[list[str]]:
    """Return the rows of a tab-separated file with CSV's quoting."""
    return list(csv.reader(io.StringIO(content.decode(), newline=""), delimiter="\t"))


def read_zipped_beir(entry: Entry, paths: Sequence[Path]) -> Collection:
    """Return a collection from BEIR's three files in an archive.

    Grades count from the entry's `irrelevant` one, and only those above it are kept.
    """
    members = read_members(paths[0])
    documents, queries, judgements = (members[name] for name in entry["members"])
    collection = Collection(_beir_texts(documents))
    text_of = _beir_texts(queries)
    for query, document, grade in _rows(judgements)[1:]:
        gain = int(grade) - entry["irrelevant"]
        if gain > 0:
            collection.queries[query] = text_of[query]
            collection.judge(entry["parts"][0], query, document, gain)
    return collection


def _beir_texts(lines: bytes) -> dict[str, str]:
    """Return the text of each JSON line, below any title, by its id."""
    return {
        record["_id"]: f"{record.get('title', '')}\n{record['text']}".strip()
        for record in map(json.loads, lines.splitlines())
    }


def read_checkthat(entry: Entry, paths: Sequence[Path]) -> Collection:
    """Return fact-checked claims, with the training and development tweets as their queries."""
    members = read_members(paths[0])
    claims = _rows(members["v3.0/verified_claims.docs.tsv"])[1:]
    collection = Collection({id: f"{title}\n{claim}" for id, claim, title in claims})
    for folder in ("v3.0/train", "v3.0/dev"):
        for tweet, text in _rows(members[f"{folder}/tweets.queries.tsv"])[1:]:
            collection.queries[tweet] = text
        for tweet, _, claim, _ in _rows(members[f"{folder}/tweet-vclaim-pairs.qrels"]):
            collection.judge(entry["parts"][0], tweet, claim, 1)
    return collection


def read_obliqa(entry: Entry, paths: Sequence[Path]) -> Collection:
    """Return passages of regulations, and the questions that were written from them.

    Passages that share an id are joined, and blank ones are left out.
    """
    collection = Collection()
    for name, content in read_members(paths[0]).items():
        if name.startswith("__MACOSX"):
            continue
        for passage in json.loads(content):
            document = _passage_id(passage)
            if text := f"{collection.documents.get(document, '')}\n{passage['Passage']}".strip():
                collection.documents[document] = text
    for question in json.loads(paths[1].read_bytes()):
        query = question["QuestionID"]
        answers = list(map(_passage_id, question["Passages"]))
        collection.queries[query] = question["Question"]
        collection.sources[query] = answers[0]
        for document in answers:
            collection.judge(entry["parts"][0], query, document, 1)
    return collection


def _passage_id(passage: dict[str, str]) -> str:
    return f"{passage['DocumentID']}:{passage['PassageID']}"


def read_wikiqa(entry: Entry, paths: Sequence[Path]) -> Collection:
    """Return every sentence as a document, and as queries the questions that one answers."""
    collection = Collection()
    for line in paths[0].read_bytes().decode().strip().split("\n")[1:]:
        query, question, _, _, document, sentence, label = line.split("\t")
        collection.documents[document] = sentence
        if int(label):
            collection.queries[query] = question
            collection.judge(entry["parts"][0], query, document, 1)
    return collection


def read_squad(entry: Entry, paths: Sequence[Path]) -> Collection:
    """Return the paragraphs in SQuAD's format, each to be found by the questions about it."""
    collection = Collection()
    for article in json.loads(paths[0].read_bytes())["data"]:
        for paragraph in article["paragraphs"]:
            questions = [record["question"] for record in paragraph["qas"]]
            _add_source(collection, entry["parts"][0], paragraph["context"], questions)
    return collection


def read_qmsum(entry: Entry, paths: Sequence[Path]) -> Collection:
    """Return transcripts of meetings, each to be found by the specific queries about it."""
    collection = Collection()
    for path in paths:
        for meeting in map(json.loads, path.read_bytes().splitlines()):
            transcript = meeting["meeting_transcripts"]
            turns = (f"{turn['speaker']}: {turn['content']}" for turn in transcript)
            queries = [record["query"] for record in meeting["specific_query_list"]]
            _add_source(collection, entry["parts"][0], "\n".join(turns), queries)
    return collection


def _add_source(collection: Collection, part: str, text: str, queries: Sequence[str]) -> None:
    """Add a document, and the queries that were written from it."""
    document = f"d{len(collection.documents) + 1}"
    collection.documents[document] = text
    for question in queries:
        query = f"q{len(collection.queries) + 1}"
        collection.queries[query] = question
        collection.sources[query] = document
        collection.judge(part, query, document, 1)


def read_proofwiki(entry: Entry, paths: Sequence[Path]) -> Collection:
    """Return mathematical statements. As a query, one is to find those that its proof cites.

    Their titles serve only as ids, and are not searched.
    """
    collection = Collection(json.loads(paths[0].read_bytes()))
    for path in paths[1:]:
        for title, premises in json.loads(path.read_bytes()).items():
            collection.queries[title] = collection.documents[title]
            for premise in premises:
                collection.judge(entry["parts"][0], title, premise, 1)
    return collection
