"""Read word vectors from any supported file or folder, recognized by content."""

import gzip
import os
from collections.abc import Container
from pathlib import Path
from typing import TYPE_CHECKING

from termwise.algorithms.embeddings.encoded_words import encoded_words
from termwise.algorithms.embeddings.encoder import is_encoder
from termwise.algorithms.embeddings.spacy_folder import read_spacy_folder
from termwise.algorithms.embeddings.store import Embedding, load_embedding
from termwise.algorithms.embeddings.word2vec_files import read_vector_stream
from termwise.core.errors import InputError
from termwise.core.files import PathLike, reading
from termwise.datasets.pretrained import located

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

_GZIP = b"\x1f\x8b"
_ZIP = b"PK\x03\x04"
_ZIP_NAME_OFFSET = 30  # where a zip archive has the name of its first member


def load_vectors(path: PathLike) -> "KeyedVectors":
    """Load word vectors as gensim `KeyedVectors`. Nothing is ever unpickled.

    `path` is a word2vec text or binary file, a GloVe or fastText `.vec` file (each may be
    gzipped), an embedding that the workflow stored, a spaCy model folder, or the name
    `en_core_web_lg`, which is downloaded once. An encoder, such as `minilm`, gives the vectors of
    its own whole words.
    """
    return read_embedding(path).to_keyed_vectors()


def read_embedding(path: PathLike, *, only: Container[str] | None = None) -> Embedding:
    """Return the word vectors of a file, a spaCy folder, a pretrained name or an encoder.

    A file's format is recognized by its content. Words outside `only` are dropped, which saves
    memory.
    """
    wanted = set(only) if isinstance(only, list) else only
    if is_encoder(path):
        embedding: Embedding = encoded_words(os.fspath(path))
        return embedding if wanted is None else embedding.restricted_to(wanted)
    path = located(path)
    with reading(path, "word vector"):
        if Path(path).is_dir():
            return read_spacy_folder(Path(path), wanted)
        with Path(path).open("rb") as file:
            first_bytes = file.peek()
            if first_bytes.startswith(_GZIP):
                with gzip.GzipFile(fileobj=file) as unpacked:
                    return read_vector_stream(f"{path} (unpacked)", unpacked, wanted)
            if not first_bytes.startswith(_ZIP):
                return read_vector_stream(str(path), file, wanted)
    if not first_bytes.startswith(b"header.json", _ZIP_NAME_OFFSET):
        raise InputError(f"{path}: a zip archive; unpack it and name the vectors inside")
    embedding = load_embedding(path)
    return embedding if wanted is None else embedding.restricted_to(wanted)
