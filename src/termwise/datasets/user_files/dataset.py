"""A user's file as a study's dataset."""

from collections.abc import Sequence
from dataclasses import replace

from termwise.core.errors import InputError
from termwise.core.files import PathLike
from termwise.datasets.catalog import Entry
from termwise.datasets.user_files.labelled import Labelled, read_labelled
from termwise.datasets.user_files.options import ReadOptions
from termwise.text.copies import with_groups
from termwise.text.corpus import Corpus, tokenize
from termwise.text.tokenizers import TOKENIZERS


def read_dataset(paths: Sequence[PathLike], options: ReadOptions) -> Labelled:
    """The rows of the first file, then those of any test file, marked as such."""
    data = read_labelled(paths[0], options)
    for path in paths[1:]:
        # The columns that were learned from come first, if the test file names them too.
        alike = replace(options, text=data.text_column, label=data.label_column)
        try:
            test = read_labelled(path, alike if data.label_column else options, learning=False)
        except InputError:
            test = read_labelled(path, options, learning=False)
        own, other = data.documents, test.documents
        data.notes += [test.description, *test.notes]
        unseen = sorted(set(other.labels) - set(own.labels))
        if len(unseen) == len(set(other.labels)):
            raise InputError(
                f"{test.description}\n{path}: none of its labels, such as {unseen[0][:60]!r}, "
                f"occurs in {paths[0]}. Is another --label meant?"
            )
        if unseen:
            data.notes.append(
                f"{path}: no training row has the label {unseen[0]!r} ({len(unseen)} such)"
            )
        for text, label in zip(other.texts, other.labels, strict=True):
            own.add(text, label, is_test=True)
    return data


def read_own_corpus(entry: Entry, paths: Sequence[PathLike]) -> Corpus:
    data = read_dataset(paths, ReadOptions(**entry["options"]))
    print(data.description, *data.notes, sep="\n")  # into the job's log
    return with_groups(tokenize(data.documents, TOKENIZERS[entry["tokenizer"]]))
