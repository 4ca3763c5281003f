"""A collection in tables: documents, queries, and which documents answer which query."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from termwise.core.errors import InputError
from termwise.datasets.collection import Collection
from termwise.datasets.trec_runs import check_distinct
from termwise.datasets.user_files.column_names import fold
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.searchable import read_searchable
from termwise.datasets.user_files.source import open_source
from termwise.datasets.user_files.table import open_table

_BEIR = "corpus.jsonl", "queries.jsonl", "qrels/test.tsv"
_QUERY = ("query-id", "query_id", "qid", "question_id", "query", "topic")
_DOCUMENT = ("corpus-id", "doc_id", "document_id", "docno", "document", "doc")
_GRADE = ("score", "relevance", "relevant", "grade", "rel", "label")
# The second field of TREC's qrels, which no measure reads. TREC-COVID has its rounds there.
_ITERATION = re.compile(r"[Qq]?\d+(\.\d+)?")


def read_own_collection(entry: Mapping[str, Any], paths: Sequence[Path]) -> Collection:
    """A file that the entry does not name lies where BEIR's layout has it."""
    named = dict(
        zip([k for k in ("path", "queries", "judgements") if k in entry], paths, strict=True)
    )
    folder, documents = paths[0], paths[0] / _BEIR[0]
    if len(named) < 3 and not documents.exists():
        raise InputError(
            f"{folder}: give the collection `queries` and `judgements`, or as its `path` a folder "
            f"with {', '.join(_BEIR)}"
        )
    return read_tables(
        documents if documents.exists() else folder,
        named.get("queries", folder / _BEIR[1]),
        {"test": named.get("judgements", folder / _BEIR[2])},
        **entry["options"],
    )


def read_tables(
    documents: Path, queries: Path, parts: Mapping[str, Path], text: Any = None, id: Any = None
) -> Collection:
    held, asked = _by_id(documents, text, id, False), _by_id(queries, None, None, True)
    collection = Collection(held)
    for part, path in parts.items():
        for place, query, document, grade in _judgements(path):
            if query not in asked:
                raise InputError(f"{place}: {queries} has no query with the id {query!r:.40}")
            if collection.parts.get(part, {}).get(query, {}).get(document, grade) != grade:
                raise InputError(
                    f"{place}: an earlier row gives this query and document another grade"
                )
            collection.queries[query] = asked[query]
            collection.judge(part, query, document, grade)
        judged = [name for own in collection.parts.get(part, {}).values() for name in own]
        # Published collections do judge a few documents that they lack.
        lacking = [name for name in judged if name not in held]
        if 2 * len(lacking) >= len(judged):
            cause = (
                f"no document with the id {lacking[0]!r:.40}" if lacking else "no judged document"
            )
            raise InputError(f"{path}: {documents} has {cause}")
    return collection


def _by_id(path: Path, text: Any, id: Any, queries: bool) -> dict[str, str]:
    rows = read_searchable(path, ReadOptions(text=text), id and str(id), print, queries=queries)
    check_distinct(path, rows.ids)
    return dict(zip(rows.ids, rows.texts, strict=True))


def _judgements(path: Path) -> Iterator[tuple[str, str, str, int]]:
    """Each one's place, query, document and grade. Without a column of grades, all are 1."""
    for place, cells in _rows(path):
        query, document, grade = (cell.strip() for cell in [*cells, "1"][:3])
        try:
            if not float(grade).is_integer():
                raise ValueError
        except ValueError:
            raise InputError(f"{place}: the grade {grade!r:.40} is no whole number") from None
        yield place, query, document, int(float(grade))


def _rows(path: Path) -> Iterator[tuple[str, list[str]]]:
    with open_source(str(path)) as source:
        if source.is_text:
            lines = enumerate(map(str.split, source.lines(source.encoding(None))), 1)
            filled = [(number, fields) for number, fields in lines if fields]
            if all(len(fields) == 4 and _ITERATION.fullmatch(fields[1]) for _, fields in filled):
                for number, (query, _, document, grade) in filled:
                    yield f"{path}, line {number}", [query, document, grade]
                return
        table = open_table(
            source,
            ReadOptions(format="table" if source.suffix != ".jsonl" else None),
            [*_QUERY, *_DOCUMENT, *_GRADE],
        )
        columns = _columns(table.names)
        if len(columns) not in (2, 3):
            raise InputError(
                f"{path}: cannot tell its columns. Name them {_QUERY[0]}, {_DOCUMENT[0]} and, if "
                f"there are grades, {_GRADE[0]}."
            )
        for row in table.rows():
            if not row.is_empty:
                yield table.grid.place(row.line), list(map(row.cell, columns))


def _columns(names: Sequence[str]) -> list[int]:
    """By their names; without any, in the usual order. Empty if that leaves a doubt."""
    if not any(names):
        return list(range(len(names)))
    folded = list(map(fold, names))
    query, document, grade = (
        [folded.index(name) for name in map(fold, usual) if name in folded][:1]
        for usual in (_QUERY, _DOCUMENT, _GRADE)
    )
    return [*query, *document, *grade] if query and document and (grade or len(names) == 2) else []
