"""The built-in collections' files. workflow/datasets.yaml names each one's reader."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from defusedxml import ElementTree

from termwise.datasets import classic_collections as classic
from termwise.datasets import recent_collections as recent
from termwise.datasets.catalog import Entry
from termwise.datasets.collection import Collection
from termwise.datasets.user_files.judged import read_own_collection, read_tables
from termwise.text.languages import language_of

Reader = Callable[[Entry, Sequence[Path]], Collection]


def _lines(path: Path) -> list[str]:
    """Return the lines that are not empty. `splitlines` would also cut inside some texts."""
    lines = path.read_bytes().decode("utf-8-sig").split("\n")
    return [line.rstrip("\r") for line in lines if line]


def _beir(entry: Entry, paths: Sequence[Path]) -> Collection:
    """Return a collection from BEIR's files: documents, queries, then each part's judgements."""
    return read_tables(paths[0], paths[1], dict(zip(entry["parts"], paths[2:], strict=True)))


def _question(subject: str | None, body: str | None) -> str:
    return f"{subject or ''}\n{body or ''}".strip()


def _semeval_xml(entry: Entry, paths: Sequence[Path]) -> Collection:
    """Return SemEval's new forum questions as queries, each with the related ones to rerank.

    The XML repeats a new question for each related one, and has these in the search engine's order.
    """
    collection = Collection(reranking=True)
    for path in paths:
        for new in ElementTree.parse(path).getroot():
            related = new.find("Thread/RelQuestion")
            query, document = new.get("ORGQ_ID"), related.get("RELQ_ID")
            collection.queries[query] = _question(
                new.findtext("OrgQSubject"), new.findtext("OrgQBody")
            )
            collection.documents[document] = _question(
                related.findtext("RelQSubject"), related.findtext("RelQBody")
            )
            is_relevant = related.get("RELQ_RELEVANCE2ORGQ") != "Irrelevant"
            collection.judge(entry["parts"][0], query, document, int(is_relevant))
    return collection


def _semeval_lines(entry: Entry, paths: Sequence[Path]) -> Collection:
    """Return SemEval's questions to rerank, from JSON Lines with a new question on each line."""
    collection = Collection(reranking=True)
    for new in map(json.loads, _lines(paths[0])):
        collection.queries[new["id"]] = _question(new["subject"], new["body"])
        for related in sorted(new["related"], key=lambda question: question["rank"]):
            collection.documents[related["id"]] = _question(related["subject"], related["body"])
            collection.judge(entry["parts"][0], new["id"], related["id"], int(related["relevant"]))
    return collection


def _pairs(entry: Entry, paths: Sequence[Path]) -> Collection:
    """Return graded pairs of sentences: the first is a query, and the second its only document."""
    collection = Collection(reranking=True)
    grade_column, query_column, document_column = entry["columns"]
    for part, path in zip(entry["parts"], paths, strict=True):
        for number, line in enumerate(_lines(path)[entry["header_lines"] :], 1):
            cells = line.split("\t")
            pair = f"{part}-{number}"
            collection.queries[pair] = cells[query_column]
            collection.documents[pair] = cells[document_column]
            collection.judge(part, pair, pair, float(cells[grade_column]))
    return collection


_READERS: dict[str, Reader] = {
    "beir": _beir,
    "smart": classic.read_smart,
    "time": classic.read_time,
    "cystic_fibrosis": classic.read_cystic_fibrosis,
    "zipped_beir": recent.read_zipped_beir,
    "checkthat": recent.read_checkthat,
    "obliqa": recent.read_obliqa,
    "wikiqa": recent.read_wikiqa,
    "squad": recent.read_squad,
    "qmsum": recent.read_qmsum,
    "proofwiki": recent.read_proofwiki,
    "semeval_xml": _semeval_xml,
    "semeval_lines": _semeval_lines,
    "pairs": _pairs,
    "tables": read_own_collection,
}


def read_collection(entry: Entry, paths: Sequence[str | Path]) -> Collection:
    """Return the collection in an entry's files, given in its order, with its language detected."""
    collection = _READERS[entry["reader"]](entry, [Path(path) for path in paths])
    collection.language = language_of(list(collection.documents.values()))
    return collection
