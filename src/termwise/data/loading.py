"""From a catalog entry to its corpus."""

from collections.abc import Sequence
from pathlib import Path

from termwise.data.catalog import Entry
from termwise.data.corpus import Corpus, tokenize
from termwise.data.readers import read_documents
from termwise.data.tokens import TOKENIZERS
from termwise.userdata.labelled import read_labelled
from termwise.userdata.options import ReadOptions


def read_corpus(entry: Entry, paths: Sequence[str | Path]) -> Corpus:
    if entry["reader"] == "table":
        own = read_labelled(paths[0], ReadOptions(**entry["options"]))
        print(own.description, *own.notes, sep="\n")  # into the job's log
        documents = own.documents
    else:
        documents = read_documents(entry, [Path(path) for path in paths])
    return tokenize(documents, TOKENIZERS[entry["tokenizer"]], entry.get("classes"))
