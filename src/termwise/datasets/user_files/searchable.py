"""Texts with their ids and other columns: the documents of an index, or its queries."""

import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from io import BufferedReader
from pathlib import Path
from typing import cast

from termwise.core.errors import InputError
from termwise.datasets.user_files.arriving import Arriving
from termwise.datasets.user_files.column_names import TEXT_NAMES, fold, is_bookkeeping
from termwise.datasets.user_files.columns import find_texts, named_column
from termwise.datasets.user_files.folders import Folder
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.pages import read_pages
from termwise.datasets.user_files.table import Table
from termwise.datasets.user_files.tally import counted
from termwise.datasets.user_files.trec import starts_trec, trec_records
from termwise.datasets.user_files.unlabelled import KeptColumn, TextReader

_ID_NAMES = ("id", "docid", "documentid", "docno", "queryid", "qid", "uuid", "guid")
_TITLE_NAMES = {"title", "subject", "headline"}
_SEARCHED = TEXT_NAMES | _TITLE_NAMES | {"name", "summary", "answer"}
# The first that is there holds the queries.
_QUERY_NAMES = ("query", "text", "question", "title")
_LEAST_WORDS = 4  # per row, from which a column may be one that the user wants searched


@dataclass(frozen=True, eq=False)
class Searchable:
    """The text and the id of each row, and by name the cells of the columns that are only kept."""

    texts: list[str]
    ids: list[str]
    columns: dict[str, deque[str]]
    is_numbered: bool = False  # the file has no ids, so the rows' numbers stand in
    titles: Iterable[str] | None = None


@dataclass(frozen=True)
class _Reader(TextReader):
    """A reader that also collects a table's ids, titles and other columns, beside its texts."""

    id: str | None = None  # the column that the user names for the ids
    queries: bool = False
    skipping: str = "with nothing in any column, skipped"
    # The kept columns by name, and the ids under None.
    cells: dict[str | None, deque[str]] = field(default_factory=dict)
    titles: deque[str] = field(default_factory=deque)

    def _holds_lines(self, top: list[str]) -> bool:
        """Return whether the file has a text on each line, which it cannot if ids are asked for."""
        return not self.id and super()._holds_lines(top)

    def _columns(self, table: Table) -> tuple[list[int], list[KeptColumn]]:
        """Return the columns of the text, and to be kept the id's, all others and the title's."""
        named_ids = [named_column(table, "--id", self.id)] if self.id else []
        text_columns = self._text_columns(table, named_ids)
        unsearched = [at for at in range(len(table.names)) if at not in text_columns]
        id_columns = named_ids or _id_columns(table, unsearched, self.queries)[:1]
        if id_columns:
            self.tell(f"id: {table.column_name(id_columns[0])}")
        else:
            self.tell("id: the number of the row; --id names a column instead")
        kept = [(at, self.cells.setdefault(None, deque())) for at in id_columns]
        for at in unsearched:
            if at in id_columns:
                continue
            name = table.names[at]
            if not name or name in self.cells:
                name = f"{name} ({at + 1})".strip()
            kept.append((at, self.cells.setdefault(name, deque())))
            words = sum(len(row.cell(at).split()) for row in table.sample)
            is_wordy = words >= _LEAST_WORDS * len(table.sample) > 0
            if is_wordy and not (self.queries or self.options.texts):
                self.tell(f"{table.column_name(at)} is kept, but not searched; see --text")
        titles = [at for at, name in enumerate(table.names) if fold(name) in _TITLE_NAMES]
        if titles and text_columns != titles[:1]:
            kept.append((titles[0], self.titles))
        return text_columns, kept

    def _text_columns(self, table: Table, taken: list[int]) -> list[int]:
        """Return the columns of --text, or else those with usual names, or else the likeliest."""
        if self.options.texts:
            return find_texts(table, self.options.texts, taken)
        folded = {at: fold(name) for at, name in enumerate(table.names) if at not in taken}
        if self.queries:
            usual = [at for name in _QUERY_NAMES for at in folded if folded[at] == name][:1]
        else:
            usual = [at for at, name in folded.items() if name in _SEARCHED]
            if not {folded[at] for at in usual} & TEXT_NAMES:
                # A title may stand beside a text of an unusual name.
                with suppress(InputError):
                    usual += find_texts(table, (), [*taken, *usual])
        return usual or find_texts(table, (), taken)

    def _as_they_arrive(self, pipe: Arriving) -> None:
        """Return None, so that a pipe is read whole: no text is used before the last has come."""


def _id_columns(table: Table, columns: list[int], may_repeat: bool) -> list[int]:
    """Return the columns named as ids, then others that might be, if the first rows differ in them.

    Queries' ids `may_repeat`, since judgements would not fit the rows' numbers in their place.
    """

    def tells_apart(at: int) -> bool:
        cells = [row.cell(at).split() for row in table.sample]
        distinct = len({words[0] for words in cells if len(words) == 1})
        least_share = 0.5 if may_repeat and len(columns) == 1 else 1
        return distinct >= len(cells) * least_share

    named = [at for name in _ID_NAMES for at in columns if fold(table.names[at]) == name]
    likely = [at for at in columns if is_bookkeeping(table.names[at])]
    if 0 in columns:
        likely.append(0)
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
    """Return the documents, or the `queries`, in a file, a folder or standard input (`-`).

    `id` names the column of the ids; in a folder, a file's path is its id. `tell` hears how the
    file was read, and the batches of texts pass through `counting`, which may show progress.
    """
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
    if is_numbered:
        ids = [str(number) for number in range(1, len(texts) + 1)]
    else:
        ids = [cell.strip() for cell in reader.cells.pop(None)]
    if repeated := len(ids) - len(set(ids)):
        example = Counter(ids).most_common(1)[0][0]
        tell(
            f"{path}: {counted(repeated, 'row')} with an earlier row's id, such as {example!r:.40}"
        )
    columns = {str(name): cells for name, cells in reader.cells.items()}
    return Searchable(texts, ids, columns, is_numbered, reader.titles or None)


def _from_folder(folder: Folder, tell: Callable[[str], None]) -> Searchable:
    """Return each file as a document or, if any is in TREC's format, the documents in those."""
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
