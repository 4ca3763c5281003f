"""What `fit` and `suggest` learn from: labelled files, a list of classes, and unlabelled texts."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from termwise.cli.terminal import tell
from termwise.core.errors import InputError, unknown_choice
from termwise.datasets.user_files.class_list import read_class_list
from termwise.datasets.user_files.folders import Folder
from termwise.datasets.user_files.labelled import Labelled
from termwise.datasets.user_files.merged import read_merged
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.unlabelled import TextReader
from termwise.text.documents import Documents


def read_examples(
    paths: Sequence[str], options: ReadOptions, class_list: str | None, has_pool: bool
) -> tuple[Labelled, dict[str, str]]:
    """Return the labelled rows, and the text of each class in the list. Either may be empty."""
    if class_list and options.multi_label:
        raise InputError("--classes gives a text one label, so it does not go with --multi-label")
    class_texts = read_class_list(class_list) if class_list else {}
    if not paths:
        return Labelled(Documents(), ""), class_texts
    data = read_merged(paths, options, list(class_texts), has_pool)
    if class_list:
        # A mistyped label would become a class, and draw the texts of the one that was meant.
        for place, label in zip(data.places, data.documents.labels, strict=True):
            if label not in class_texts:
                where = place if len(paths) > 1 else f"{paths[0]}, {data.unit} {place}"
                raise InputError(
                    f"{where}: {unknown_choice('class', label, class_texts)} "
                    f"If it is a new one, add it to {class_list}."
                )
    return data, class_texts


def read_unlabelled(name: str, options: ReadOptions, column: str | list[str] | None) -> list[str]:
    """Return the texts of a file or folder. A table's come from `column`, if it has that."""
    path = Path(name)
    reader = TextReader(options, tell, column, skipping="without text, left out")
    if path.is_dir():
        batches = reader.from_folder(Folder(path, options.encoding))
    else:
        batches = reader.from_file(path)
    return list(chain.from_iterable(batches))
