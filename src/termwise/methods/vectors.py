"""The user's word vectors, as a model of raw text looks them up."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

from termwise.algorithms.embeddings.loading import read_embedding
from termwise.algorithms.embeddings.store import Embedding
from termwise.core.errors import InputError
from termwise.methods.contract import Method
from termwise.text.tokenizers import NEWEST, TOKENIZERS


def vectors_for(method: Method, source: Any, terms: Sequence[str]) -> Embedding | None:
    """From a path, gensim's `KeyedVectors` or an `Embedding`: the words that a text can hold."""
    if source is None:
        return None
    is_path = isinstance(source, str | PathLike)
    if is_path:
        embedding = read_embedding(source, only=None if method.needs.unseen_words else terms)
    elif hasattr(source, "index_to_key"):
        embedding = Embedding(list(source.index_to_key), source.vectors.astype("float32"))
    elif isinstance(source, Embedding):
        embedding = source
    else:
        raise InputError(f"vectors must be a path or gensim's KeyedVectors, not {type(source)}")
    own, tokenize = set(terms), TOKENIZERS[NEWEST]
    if own.isdisjoint(embedding.words):
        name = source if is_path else "vectors"
        raise InputError(f"{name}: has a vector for none of the (lower-cased) words")
    if method.needs.unseen_words:
        own.update(word for word in embedding.words if word in own or word in tokenize(word))
    return embedding.restricted_to(own)
