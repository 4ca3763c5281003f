"""Readers of the judged collections of 1960 to 1991: Cranfield, MED, CACM, TIME and others."""

import re
from collections.abc import Sequence
from pathlib import Path

from defusedxml import ElementTree

from termwise.datasets.archives import read_members
from termwise.datasets.catalog import Entry
from termwise.datasets.collection import Collection

# TIME's judgements count two articles that its file lacks, somewhere from 371 to 377.
_LAST_BEFORE_GAP, _LOST_ARTICLES = 370, 2


def read_smart(entry: Entry, paths: Sequence[Path]) -> Collection:
    """Return a collection in SMART's format, from an archive.

    The judgements number documents and queries by position, whatever their ids.
    """
    members = {Path(name).name: content for name, content in read_members(paths[0]).items()}
    documents, queries, judgements = (members[name].decode() for name in entry["members"])
    collection = Collection(_smart_records(documents), _smart_records(queries))
    for fields in map(str.split, judgements.strip().split("\n")):
        query = _without_leading_zeros(fields[0])
        document = _without_leading_zeros(fields[entry.get("document_field", 1)])
        collection.judge(entry["parts"][0], query, document, entry["grades"][fields[-1]])
    return collection


def _smart_records(content: str) -> dict[str, str]:
    """Return the title and text of each record in SMART's format, by its position."""
    texts = []
    for record in re.split(r"(?m)^\.I .*\n", content.replace("\r", ""))[1:]:
        fields = re.split(r"(?m)^\.([TABWXNKC]) *$", record)[1:]
        pairs = zip(fields[::2], fields[1::2], strict=True)
        # .T marks the title, and .W the words of the text.
        texts.append(" ".join(text for mark, text in pairs if mark in "TW"))
    return _by_position(texts)


def _without_leading_zeros(number: str) -> str:
    return str(int(number))


def _by_position(texts: Sequence[str]) -> dict[str, str]:
    """Return the texts with single spaces, by their numbers from 1."""
    return {str(number): " ".join(text.split()) for number, text in enumerate(texts, 1)}


def read_time(entry: Entry, paths: Sequence[Path]) -> Collection:
    """Return the articles of TIME magazine, from files of documents, queries and judgements."""
    documents, queries, judgements = (path.read_text("utf-8") for path in paths)
    collection = Collection(
        _by_position(re.split(r"(?m)^\*TEXT.*$", documents)[1:]),
        _by_position(re.split(r"(?m)^\*FIND.*$", queries)[1:]),
    )
    for query, *numbers in filter(None, map(str.split, judgements.split("\n"))):
        for number in map(int, numbers):
            position = number - _LOST_ARTICLES if number > _LAST_BEFORE_GAP else number
            collection.judge(entry["parts"][0], query, str(position), 1)
    return collection


def read_cystic_fibrosis(entry: Entry, paths: Sequence[Path]) -> Collection:
    """Return the Cystic Fibrosis collection, from XML files of which the last has the queries.

    A grade is the sum of four judges' marks, each from 0 to 2.
    """
    collection = Collection()
    for path in paths[:-1]:
        for record in ElementTree.parse(path).getroot():
            parts = (record.findtext(tag, "") for tag in ("TITLE", "ABSTRACT", "EXTRACT"))
            document = _without_leading_zeros(record.findtext("RECORDNUM"))
            collection.documents[document] = " ".join(" ".join(parts).split())
    for topic in ElementTree.parse(paths[-1]).getroot():
        query = _without_leading_zeros(topic.findtext("QueryNumber"))
        collection.queries[query] = " ".join(topic.findtext("QueryText").split())
        for item in topic.iter("Item"):
            marks = item.get("score")
            # The judgements of the lost query 93 start here, inside those of query 92.
            if len(marks) != 4:
                break
            document = _without_leading_zeros(item.text)
            collection.judge(entry["parts"][0], query, document, sum(map(int, marks)))
    return collection
