"""A user's file as a study's dataset."""

from termwise.core.files import PathLike
from termwise.datasets.catalog import Entry
from termwise.datasets.user_files.labelled import read_labelled
from termwise.datasets.user_files.options import ReadOptions
from termwise.text.corpus import Corpus, tokenize
from termwise.text.tokenizers import TOKENIZERS


def read_own_corpus(entry: Entry, path: PathLike) -> Corpus:
    table = read_labelled(path, ReadOptions(**entry["options"]))
    print(table.description, *table.notes, sep="\n")  # into the job's log
    return tokenize(table.documents, TOKENIZERS[entry["tokenizer"]])
