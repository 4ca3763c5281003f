"""Read the texts and labels to learn from."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from termwise.core.errors import InputError
from termwise.core.files import PathLike
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.column_names import fold
from termwise.datasets.user_files.columns import find_label, find_texts, named_column
from termwise.datasets.user_files.folders import Folder
from termwise.datasets.user_files.grid import is_filled
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.source import open_source
from termwise.datasets.user_files.table import TextColumns, open_table
from termwise.datasets.user_files.tally import Tally, counted
from termwise.text.documents import Documents

_LISTED = 10


@dataclass
class Labelled:
    documents: Documents
    description: str  # the format, encoding and columns that were used
    notes: list[str] = field(default_factory=list)
    text_column: str | list[str] | None = None  # None unless they all have names
    label_column: str | None = None


def read_labelled(path: PathLike, options: ReadOptions, *, learning: bool = True) -> Labelled:
    """The rows that have a text and a label. For `learning`, these must form classes."""
    data = _read_folder(Path(path), options) if Path(path).is_dir() else _read_table(path, options)
    spellings = set(data.documents.labels)
    trimmed = {label: _trimmed(label) for label in spellings}
    data.documents.labels = [trimmed[label] for label in data.documents.labels]
    sizes = Counter(data.documents.labels)
    if learning or not sizes:
        flags = "--label" if sizes else "--text or --label"
        _check_classes(data, sizes, "" if Path(path).is_dir() else f" Is another {flags} meant?")
    data.notes += _label_notes(spellings, sizes)
    if learning:
        data.notes += _rare_notes(sizes)
    return data


def read_test_rows(
    path: PathLike,
    options: ReadOptions,
    learner: PathLike,
    classes: Iterable[str],
    text_column: str | list[str] | None = None,
    label_column: str | None = None,
) -> Labelled:
    """The columns that `learner` used come first, if no others are given and the file has them."""
    alike = replace(options, text=options.text or text_column, label=options.label or label_column)
    try:
        test = read_labelled(path, alike, learning=False)
    except InputError:
        if alike == options:
            raise
        test = read_labelled(path, options, learning=False)
    labels = set(test.documents.labels)
    unseen = sorted(labels - set(classes))
    if len(unseen) == len(labels):
        raise InputError(
            f"{test.description}\n{path}: none of its labels, such as {unseen[0][:60]!r}, "
            f"occurs in {learner}. Is another --label meant?"
        )
    if unseen:
        test.notes.append(
            f"{path}: no training row has the label {unseen[0]!r} ({len(unseen)} such)"
        )
    return test


def _read_folder(root: Path, options: ReadOptions) -> Labelled:
    folder, tally = Folder(root, options.encoding), Tally("file")
    documents = _complete(zip(folder.files, folder.texts(), folder.labels(), strict=True), tally)
    return Labelled(documents, f"{root}: {folder.description()}; label: the folder", tally.notes())


def _read_table(path: PathLike, options: ReadOptions) -> Labelled:
    with open_source(str(path)) as source:
        table = open_table(source, options, labelled=True)
        rows = [row for row in table.rows() if not row.is_empty]
    if not rows:
        raise InputError(f"{path}: has a header, but no rows below it")
    if len(table.names) < 2:
        advice = " If the file has both, give its --separator, which may be `space`."
        is_text = table.grid.names is None and table.grid.unit == "line"
        raise InputError(f"{path}: found one column, but no label beside it.{advice * is_text}")
    tally = Tally(table.grid.unit)
    if table.header:
        for row in rows:
            if row.cells == table.header.cells:
                tally.add("repeating the header, left out", row.line)
        rows = [row for row in rows if row.cells != table.header.cells]

    label = named_column(table, "--label", options.label) if options.label else None
    columns = find_texts(table, options.texts, label)
    if label is None:
        label = find_label(table, rows, columns)
    if label in columns:
        raise InputError(f"{path}: --text and --label both name {table.column_name(label)}")
    texts = TextColumns(table, columns, tally, label)
    documents = _complete(((row.line, texts.take(row), row.cell(label)) for row in rows), tally)
    description = table.describe(text=columns, label=[label])
    notes = tally.notes()
    if options.header is None and not any(table.names) and _starts_short(documents.texts):
        notes.append(table.header_advice())
    names = [table.names[column] for column in columns]
    text_column = (names if len(names) > 1 else names[0]) if all(names) else None
    return Labelled(documents, description, notes, text_column, table.names[label] or None)


def _starts_short(texts: list[str]) -> bool:
    """Is the first text as short as a column's name, unlike the next ones?"""
    short = [len(text.split()) <= 2 for text in texts[:_LISTED]]
    return any(short[:1]) and not any(short[1:])


def _complete(rows: Iterable[tuple[object, str, str]], tally: Tally) -> Documents:
    documents = Documents()
    for place, text, label in rows:
        if not _trimmed(label):
            tally.add("without a label, left out", place)
        elif not is_filled(text):
            tally.add("without text, left out", place)
        else:
            documents.add(text, label)
    return documents


def _trimmed(label: str) -> str:
    return unicodedata.normalize("NFC", " ".join(label.strip("\0\x1a\u200b").split()))


def _check_classes(data: Labelled, sizes: Counter[str], advice: str) -> None:
    rows, alone = sizes.total(), sum(size == 1 for size in sizes.values())
    if not rows:
        cause = "no row has both a text and a label"
    elif len(sizes) == 1:
        cause = f"every row has the label {min(sizes)[:60]!r}, but a classifier needs two classes"
    elif alone == rows <= _LISTED:
        cause = f"each of the {rows} rows has its own label, so a classifier needs more rows"
    elif alone == rows or alone > max(rows / 2, _LISTED):
        cause = f"{alone:,} of {rows:,} rows have a label of their own, so these are not classes"
    elif len(sizes) > limits.CLASSES:
        cause = f"{len(sizes):,} classes are more than the limit of {limits.CLASSES:,}"
    else:
        return
    raise InputError("\n".join([data.description, *data.notes, f"{cause}.{advice}"]))


def _label_notes(spellings: set[str], sizes: Counter[str]) -> list[str]:
    alike = defaultdict(list)
    for label in sorted(spellings):
        alike[re.sub(r"(?<=\d)[.,]0+$", "", fold(label))].append(label)
    notes = []
    for group in alike.values():
        if len(group) > 1:
            classes = len(set(map(_trimmed, group)))
            outcome = "one class" if classes == 1 else f"{classes} separate classes"
            notes.append(
                f"the labels {', '.join(map(repr, group))} differ only in case, spaces or "
                f"notation; they count as {outcome}"
            )
    several = [label for label in sizes if ", " in label and set(label.split(", ")) & sizes.keys()]
    if several:
        notes.append(
            f"{counted(sum(sizes[label] for label in several), 'row')} with several labels, such "
            f"as {min(several)[:60]!r}; each combination counts as a class of its own"
        )
    return notes


def _rare_notes(sizes: Counter[str]) -> list[str]:
    notes = []
    if rare := sorted(label for label, size in sizes.items() if size < 3):
        listed = ", ".join(repr(label[:60]) for label in rare[:_LISTED])
        notes.append(
            f"{counted(len(rare), 'label')} with only one or two examples, learned but not "
            f"tested: {listed}{' ...' * (len(rare) > _LISTED)}"
        )
    return notes
