"""Texts with their ids and other columns: the documents of an index, or its queries."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from termwise.datasets.user_files.column_names import fold, is_bookkeeping
from termwise.datasets.user_files.columns import find_texts, named_column
from termwise.datasets.user_files.folders import Folder
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.tally import counted
from termwise.datasets.user_files.unlabelled import TextReader

_ID_NAMES = ("id", "docid", "documentid", "docno", "queryid", "qid", "uuid", "guid")
_HEADINGS = ("title", "subject", "headline")
# The text's column, if there is no `text`.
_QUERY = "query"


@dataclass(frozen=True, eq=False)
class Searchable:
    texts: list[str]
    ids: list[str]
    columns: dict[str, deque[str]]


@dataclass(frozen=True)
class _Reader(TextReader):
    id: str | None = None
    # By name, and the ids under None.
    cells: dict[str | None, deque[str]] = field(default_factory=dict)

    def _holds_lines(self, top: list[str]) -> bool:
        return not self.id and super()._holds_lines(top)

    def _columns(self, table: Any) -> tuple[list[int], list[tuple[int, deque[str]]]]:
        folded = list(map(fold, table.names))
        if self.id:
            ids = [named_column(table, "--id", self.id)]
        else:
            ids = [folded.index(name) for name in _ID_NAMES if name in folded][:1]
        is_plain = "text" in folded or not self._fitted
        texts = find_texts(table, self.options.texts, ids, () if is_plain else self._fitted)
        if not self.options.texts:
            texts[:0] = [at for at, n in enumerate(folded) if n in _HEADINGS and at not in texts]
        if not ids and is_bookkeeping(table.names[0]) and 0 not in texts:
            ids = [0]
        self.tell(f"id: {table.column_name(ids[0]) if ids else 'the number of the row, from 1'}")
        kept = [(at, self.cells.setdefault(None, deque())) for at in ids]
        for at, name in enumerate(table.names):
            if at not in (*ids, *texts):
                own = name if name and name not in self.cells else f"{name} ({at + 1})".strip()
                kept.append((at, self.cells.setdefault(own, deque())))
        return texts, kept


def read_searchable(
    path: Path,
    options: ReadOptions,
    id: str | None,
    tell: Callable[[str], None],
    *,
    queries: bool = False,
    counting: Callable[[Iterator[list[str]]], Iterator[list[str]]] = iter,
) -> Searchable:
    """A title counts as text, unless `options` name the text. A file's id is its path."""
    reader = _Reader(options, tell, _QUERY if queries else None, id=id)
    folder = Folder(path, options.encoding) if path.is_dir() else None
    batches = reader.from_folder(folder) if folder else reader.from_file(path)
    texts = [text for batch in counting(batches) for text in batch]
    usual = map(Path.as_posix, folder.files) if folder else map(str, range(1, len(texts) + 1))
    ids = [own.strip() for own in reader.cells.pop(None, usual)]
    if repeated := len(ids) - len(set(ids)):
        example = Counter(ids).most_common(1)[0][0]
        tell(
            f"{path}: {counted(repeated, 'row')} with an earlier row's id, such as {example!r:.40}"
        )
    return Searchable(texts, ids, {str(name): own for name, own in reader.cells.items()})
