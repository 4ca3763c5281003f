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
    """Some texts hold characters at which `splitlines` would cut."""
    return [own.rstrip("\r") for own in path.read_bytes().decode("utf-8-sig").split("\n") if own]


def _beir(entry: Entry, paths: Sequence[Path]) -> Collection:
    return read_tables(paths[0], paths[1], dict(zip(entry["parts"], paths[2:], strict=True)))


def _question(subject: str | None, body: str | None) -> str:
    return f"{subject or ''}\n{body or ''}".strip()


def _semeval_xml(entry: Entry, paths: Sequence[Path]) -> Collection:
    """A new question is repeated for each related one, and these come in the engine's order."""
    collection = Collection(reranking=True)
    for path in paths:
        for new in ElementTree.parse(path).getroot():
            query, old = new.get("ORGQ_ID"), new.find("Thread/RelQuestion")
            document, label = old.get("RELQ_ID"), old.get("RELQ_RELEVANCE2ORGQ")
            collection.queries[query] = _question(*map(new.findtext, ("OrgQSubject", "OrgQBody")))
            collection.documents[document] = _question(
                *map(old.findtext, ("RelQSubject", "RelQBody"))
            )
            collection.judge(entry["parts"][0], query, document, int(label != "Irrelevant"))
    return collection


def _semeval_lines(entry: Entry, paths: Sequence[Path]) -> Collection:
    collection = Collection(reranking=True)
    for new in map(json.loads, _lines(paths[0])):
        collection.queries[new["id"]] = _question(new["subject"], new["body"])
        for old in sorted(new["related"], key=lambda own: own["rank"]):
            collection.documents[old["id"]] = _question(old["subject"], old["body"])
            collection.judge(entry["parts"][0], new["id"], old["id"], int(old["relevant"]))
    return collection


def _pairs(entry: Entry, paths: Sequence[Path]) -> Collection:
    """A pair's first sentence is a query, and its second is that query's only document."""
    collection = Collection(reranking=True)
    for part, path in zip(entry["parts"], paths, strict=True):
        for number, line in enumerate(_lines(path)[entry["header_lines"] :], 1):
            cells, id = line.split("\t"), f"{part}-{number}"
            grade, collection.queries[id], collection.documents[id] = (
                cells[n] for n in entry["columns"]
            )
            collection.judge(part, id, id, float(grade))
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
    collection = _READERS[entry["reader"]](entry, [Path(path) for path in paths])
    collection.language = language_of(list(collection.documents.values()))
    return collection
