"""A folder per class, with a file per document."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from termwise.core.errors import InputError
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.source import open_source, suffix_of

_SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini"}
_TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson")


class Folder:
    """The files below `root` in the order of their paths, without hidden and system files."""

    def __init__(self, root: Path, encoding: str | None) -> None:
        self.root = root
        self.files = [path.relative_to(root) for path in _walk(root, {root.resolve()})]
        if not self.files:
            raise InputError(f"{root}: the folder holds no file")
        tables = [file for file in self.files if suffix_of(file.name) in _TABLE_SUFFIXES]
        if len(tables) >= len(self.files) / 2:
            raise InputError(
                f"{root}: holds tables, but each file of a folder is read as one text. "
                f"Name a table itself, such as {root / tables[0]}."
            )
        self._encoding = encoding
        self._files_by_encoding: Counter[str] = Counter()

    def texts(self) -> Iterator[str]:
        """Yield the text of each file, in the order of `files`."""
        return (self.read(self.root / file) for file in self.files)

    def labels(self) -> list[str]:
        """Return the name of each file's top folder, or "" for a file that lies in the root.

        Top folders such as `train`, with further folders in them, are refused as classes.
        """
        nested = {file.parts[:2] for file in self.files if len(file.parts) > 2}
        tops = {top.lower() for top, _ in nested}
        if tops & {"train", "training"} or tops == {"test"}:
            example = self.root / min(nested)[0]
            raise InputError(f"{self.root}: the class folders lie deeper; name one like {example}")
        return [file.parts[0] if len(file.parts) > 1 else "" for file in self.files]

    def description(self) -> str:
        """Return words for the user that count the files read so far by their encoding."""
        counts = self._files_by_encoding.most_common()
        encodings = ", ".join(f"{count:,} in {name}" for name, count in counts)
        return f"a folder of files, {encodings}"

    def read(self, path: Path) -> str:
        """Return the text of one of the files."""
        with open_source(str(path)) as source:
            if not source.is_text:
                raise InputError(f"{path}: not a text file")
            # A character takes at most four bytes, so a longer file is refused undecoded.
            content = source.start(4 * limits.FIELD_CHARACTERS + 1)
            limits.check_length(str(path), (len(content) + 3) // 4)
            encoding = source.encoding(self._encoding)
        text = content.decode(encoding)
        limits.check_length(str(path), len(text))
        self._files_by_encoding[encoding] += 1
        return text.removeprefix("\ufeff")


def _walk(folder: Path, above: set[Path]) -> Iterator[Path]:
    """Yield the visible files below the folder. `above` holds the real paths that led to it."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise InputError(f"{folder}: cannot read: {error.strerror}") from error
    for entry in entries:
        path = Path(entry.path)
        if entry.name.startswith(".") or entry.name.lower() in _SYSTEM_FILES:
            continue
        if not entry.is_dir():
            yield path
        elif path.resolve() not in above:  # a link may lead back up
            yield from _walk(path, above | {path.resolve()})
