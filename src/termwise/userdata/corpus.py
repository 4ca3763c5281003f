"""A user's file as a study's dataset."""

from termwise.data.catalog import Entry
from termwise.data.corpus import Corpus, tokenize
from termwise.data.tokens import TOKENIZERS
from termwise.files import PathLike
from termwise.userdata.labelled import read_labelled
from termwise.userdata.options import ReadOptions


def read_own_corpus(entry: Entry, path: PathLike) -> Corpus:
    table = read_labelled(path, ReadOptions(**entry["options"]))
    print(table.description, *table.notes, sep="\n")  # into the job's log
    return tokenize(table.documents, TOKENIZERS[entry["tokenizer"]])
