"""Texts with their ids and other columns: the documents of an index, or its queries."""

import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from io import BufferedReader
from pathlib import Path
from typing import Any, cast

from termwise.core.errors import InputError
from termwise.datasets.user_files.column_names import TEXT_NAMES, fold, is_bookkeeping
from termwise.datasets.user_files.columns import find_texts, named_column
from termwise.datasets.user_files.folders import Folder
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.pages import read_pages
from termwise.datasets.user_files.tally import counted
from termwise.datasets.user_files.trec import starts_trec, trec_records
from termwise.datasets.user_files.unlabelled import TextReader

_ID_NAMES = ("id", "docid", "documentid", "docno", "queryid", "qid", "uuid", "guid")
_TITLE_NAMES = {"title", "subject", "headline"}
_SEARCHED = TEXT_NAMES | _TITLE_NAMES | {"name", "summary", "answer"}
# The first that is there holds the queries.
_ASKING = ("query", "text", "question", "title")
_LEAST_WORDS = 4


@dataclass(frozen=True, eq=False)
class Searchable:
    texts: list[str]
    ids: list[str]
    columns: dict[str, deque[str]]
    is_numbered: bool = False  # the file has no ids, so the rows' numbers stand in
    titles: Iterable[str] | None = None


@dataclass(frozen=True)
class _Reader(TextReader):
    id: str | None = None
    queries: bool = False
    skipping: str = "with nothing in any column, skipped"
    # By name, and the ids under None.
    cells: dict[str | None, deque[str]] = field(default_factory=dict)
    titles: deque[str] = field(default_factory=deque)

    def _holds_lines(self, top: list[str]) -> bool:
        return not self.id and super()._holds_lines(top)

    def _columns(self, table: Any) -> tuple[list[int], list[tuple[int, deque[str]]]]:
        named = [named_column(table, "--id", self.id)] if self.id else []
        texts = self._text_columns(table, named)
        others = [at for at in range(len(table.names)) if at not in texts]
        ids = named or _id_columns(table, others, self.queries)[:1]
        numbered = "the number of the row; --id names a column instead"
        self.tell(f"id: {table.column_name(ids[0]) if ids else numbered}")
        kept = [(at, self.cells.setdefault(None, deque())) for at in ids]
        for at in (at for at in others if at not in ids):
            name = table.names[at]
            own = name if name and name not in self.cells else f"{name} ({at + 1})".strip()
            kept.append((at, self.cells.setdefault(own, deque())))
            words = sum(len(row.cell(at).split()) for row in table.sample)
            if words >= _LEAST_WORDS * len(table.sample) > 0 and not (
                self.queries or self.options.texts
            ):
                self.tell(f"{table.column_name(at)} is kept, but not searched; see --text")
        titles = [at for at in range(len(table.names)) if fold(table.names[at]) in _TITLE_NAMES]
        return texts, kept + [(at, self.titles) for at in titles[:1] if [at] != texts]

    def _text_columns(self, table: Any, taken: list[int]) -> list[int]:
        folded = {at: fold(name) for at, name in enumerate(table.names) if at not in taken}
        if self.queries:
            usual = [at for name in _ASKING for at in folded if folded[at] == name][:1]
        else:
            usual = [at for at, name in folded.items() if name in _SEARCHED]
            if not {folded[at] for at in usual} & TEXT_NAMES:
                # A title may stand beside a text of an unusual name.
                with suppress(InputError):
                    usual += find_texts(table, (), [*taken, *usual])
        return (not self.options.texts and usual) or find_texts(table, self.options.texts, taken)

    def _answerable(self, pipe: Any) -> None:
        """All is read before any is used."""


def _id_columns(table: Any, columns: list[int], may_repeat: bool) -> list[int]:
    """Return those named as ids; then others that might be, if the first rows differ in them.

    Queries' ids `may_repeat`, since judgements would not fit the rows' numbers in their place.
    """

    def tells_apart(at: int) -> bool:
        cells = [row.cell(at).split() for row in table.sample]
        distinct = len({words[0] for words in cells if len(words) == 1})
        return distinct >= len(cells) * (0.5 if may_repeat and len(columns) == 1 else 1)

    named = [at for name in _ID_NAMES for at in columns if fold(table.names[at]) == name]
    likely = [at for at in columns if is_bookkeeping(table.names[at])] + [0] * (0 in columns)
    return named + list(filter(tells_apart, likely))


def read_searchable(
    path: Path,
    options: ReadOptions,
    id: str | None,
    tell: Callable[[str], None],
    *,
    queries: bool = False,
    counting: Callable[[Iterator[list[str]]], Iterator[list[str]]] = iter,
) -> Searchable:
    """`-` is standard input. In a folder, a file's path is its id."""
    reader = _Reader(options, tell, "query" if queries else None, id=id, queries=queries)
    if path.is_dir():
        if id or options.texts:
            raise InputError(f"{path}: a folder has no columns for --id or --text")
        return _from_folder(Folder(path, options.encoding), tell)
    if str(path) == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed; name a file")
        batches = reader.from_stream(cast(BufferedReader, sys.stdin.buffer))
    else:
        batches = reader.from_file(path)
    texts = [text for batch in counting(batches) for text in batch]
    is_numbered = None not in reader.cells
    ids = [id.strip() for id in reader.cells.pop(None, map(str, range(1, len(texts) + 1)))]
    if repeated := len(ids) - len(set(ids)):
        example = Counter(ids).most_common(1)[0][0]
        tell(
            f"{path}: {counted(repeated, 'row')} with an earlier row's id, such as {example!r:.40}"
        )
    columns = {str(name): cells for name, cells in reader.cells.items()}
    return Searchable(texts, ids, columns, is_numbered, reader.titles or None)


def _from_folder(folder: Folder, tell: Callable[[str], None]) -> Searchable:
    pages = dict(read_pages(folder, tell))
    texts = [page.text for page in pages.values()]
    if any(map(starts_trec, texts)):
        return _from_trec_files(map(folder.root.joinpath, pages), texts, tell)
    titles = [page.title for page in pages.values()]
    return Searchable(texts, list(map(Path.as_posix, pages)), {}, titles=titles)


def _from_trec_files(
    files: Iterable[Path], contents: list[str], tell: Callable[[str], None]
) -> Searchable:
    """Return the documents of a collection that is spread over many files."""
    texts, ids = [], []
    for name, content in zip(map(str, files), contents, strict=True):
        if not starts_trec(content):
            tell(f"{name}: skipped, as it is not in TREC's format like the others")
            continue
        for line, fields in trec_records(name, [f"{line}\n" for line in content.split("\n")]):
            if "text" not in fields:
                raise InputError(f"{name}, line {line}: a topic; name a file of topics on its own")
            texts.append(fields["text"])
            ids.append(fields["id"])
    return Searchable(texts, ids, {})
