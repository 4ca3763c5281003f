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
    """Grades count from the entry's `irrelevant` one, and only those above it are kept."""
    members = read_members(paths[0])
    documents, queries, judgements = (members[name] for name in entry["members"])
    collection = Collection(_beir_texts(documents))
    text_of = _beir_texts(queries)
    for query, document, grade in _rows(judgements)[1:]:
        if (gain := int(grade) - entry["irrelevant"]) > 0:
            collection.queries[query] = text_of[query]
            collection.judge(entry["parts"][0], query, document, gain)
    return collection


def _beir_texts(lines: bytes) -> dict[str, str]:
    records = map(json.loads, lines.splitlines())
    return {r["_id"]: f"{r.get('title', '')}\n{r['text']}".strip() for r in records}


def read_checkthat(entry: Entry, paths: Sequence[Path]) -> Collection:
    """The training and development tweets form one part."""
    members = read_members(paths[0])
    claims = _rows(members["v3.0/verified_claims.docs.tsv"])[1:]
    collection = Collection({id: f"{title}\n{claim}" for id, claim, title in claims})
    for folder in ("v3.0/train", "v3.0/dev"):
        collection.queries.update(_rows(members[f"{folder}/tweets.queries.tsv"])[1:])  # type: ignore[arg-type]
        for tweet, _, claim, _ in _rows(members[f"{folder}/tweet-vclaim-pairs.qrels"]):
            collection.judge(entry["parts"][0], tweet, claim, 1)
    return collection


def read_obliqa(entry: Entry, paths: Sequence[Path]) -> Collection:
    """Passages that share an id are joined, and blank ones are left out."""
    collection = Collection()
    for name, content in read_members(paths[0]).items():
        for passage in () if name.startswith("__MACOSX") else json.loads(content):
            id = _passage_id(passage)
            if text := f"{collection.documents.get(id, '')}\n{passage['Passage']}".strip():
                collection.documents[id] = text
    for question in json.loads(paths[1].read_bytes()):
        query, answers = question["QuestionID"], list(map(_passage_id, question["Passages"]))
        collection.queries[query], collection.sources[query] = question["Question"], answers[0]
        for document in answers:
            collection.judge(entry["parts"][0], query, document, 1)
    return collection


def _passage_id(passage: dict[str, str]) -> str:
    return f"{passage['DocumentID']}:{passage['PassageID']}"


def read_wikiqa(entry: Entry, paths: Sequence[Path]) -> Collection:
    """Every sentence is searched, by the questions that have a correct one."""
    collection = Collection()
    for line in paths[0].read_bytes().decode().strip().split("\n")[1:]:
        query, question, _, _, document, sentence, label = line.split("\t")
        collection.documents[document] = sentence
        if int(label):
            collection.queries[query] = question
            collection.judge(entry["parts"][0], query, document, 1)
    return collection


def read_squad(entry: Entry, paths: Sequence[Path]) -> Collection:
    """A question is to find the text that it was written from."""
    collection = Collection()
    for article in json.loads(paths[0].read_bytes())["data"]:
        for paragraph in article["paragraphs"]:
            questions = [record["question"] for record in paragraph["qas"]]
            _add_source(collection, entry["parts"][0], paragraph["context"], questions)
    return collection


def read_qmsum(entry: Entry, paths: Sequence[Path]) -> Collection:
    """A specific query is to find the meeting that it was written from."""
    collection = Collection()
    for path in paths:
        for meeting in map(json.loads, path.read_bytes().splitlines()):
            turns = (f"{t['speaker']}: {t['content']}" for t in meeting["meeting_transcripts"])
            queries = [record["query"] for record in meeting["specific_query_list"]]
            _add_source(collection, entry["parts"][0], "\n".join(turns), queries)
    return collection


def _add_source(collection: Collection, part: str, text: str, queries: Sequence[str]) -> None:
    """Add a document, and the queries that were written from it."""
    document = f"d{len(collection.documents) + 1}"
    collection.documents[document] = text
    for question in queries:
        query = f"q{len(collection.queries) + 1}"
        collection.queries[query], collection.sources[query] = question, document
        collection.judge(part, query, document, 1)


def read_proofwiki(entry: Entry, paths: Sequence[Path]) -> Collection:
    """A statement is to find the others that its proof cites. Titles are only ids."""
    collection = Collection(json.loads(paths[0].read_bytes()))
    for path in paths[1:]:
        for title, premises in json.loads(path.read_bytes()).items():
            collection.queries[title] = collection.documents[title]
            for premise in premises:
                collection.judge(entry["parts"][0], title, premise, 1)
    return collection
