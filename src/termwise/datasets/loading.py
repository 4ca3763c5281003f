"""From a built-in dataset's files to its corpus."""

from collections.abc import Sequence
from pathlib import Path

from termwise.datasets.catalog import Entry
from termwise.datasets.readers import read_documents
from termwise.text.corpus import Corpus, tokenize
from termwise.text.tokenizers import TOKENIZERS


def read_corpus(entry: Entry, paths: Sequence[str | Path]) -> Corpus:
    """Return the tokenized texts and the labels in an entry's files, given in its order."""
    documents = read_documents(entry, [Path(path) for path in paths])
    return tokenize(documents, TOKENIZERS[entry["tokenizer"]], entry.get("classes"))
