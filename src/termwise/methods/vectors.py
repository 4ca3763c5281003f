"""The user's word vectors, as a model of raw text looks them up."""

from collections.abc import Callable, Sequence
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, TypeAlias, Union

from termwise.algorithms.embeddings.encoded_words import EncodedWords, encoded_words
from termwise.algorithms.embeddings.encoder import is_encoder
from termwise.algorithms.embeddings.loading import read_embedding
from termwise.algorithms.embeddings.store import Embedding
from termwise.core.errors import InputError
from termwise.methods.contract import Method, Retriever
from termwise.text.folding import folded_word, respelt, respelt_alike

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

# How a user gives word vectors: a path, the name of pretrained ones or of an encoder, or an object.
VectorSource: TypeAlias = Union[str, PathLike[str], Embedding, "KeyedVectors"]

# For a method that can use words outside its training texts. Files list the common ones first.
# Fewer cost accuracy: see benchmarks/model_sizes.py.
_MOST_UNSEEN_WORDS = 200_000


def vectors_for(
    method: Method | Retriever, source: VectorSource | None, terms: Sequence[str], threads: int = 1
) -> Embedding | None:
    """Return the source's vectors of the `terms`, with its words spelt as the tokenizers do.

    A method that needs unseen words also gets the vectors of the source's commonest words.
    """
    if source is None:
        return None
    if is_encoder(source):
        source = encoded_words(str(source), threads)
    if isinstance(source, EncodedWords):
        return source.including(terms)
    wanted = set(terms)
    most_general = _MOST_UNSEEN_WORDS if method.needs.unseen_words else 0
    # A search index keeps the dotless i, which its Turkish stemmer needs.
    term_of = partial(_as_term, respelt_alike if isinstance(method, Method) else respelt)
    embedding = _as_embedding(source, None if most_general else _Spellings(wanted, term_of))
    row_of: dict[str, int] = {}
    for row, word in enumerate(embedding.words):
        term = term_of(word)
        if term in row_of:
            # Of several spellings, the term's own wins, and else the first.
            if word == term:
                row_of[term] = row
        elif term in wanted or (term and len(row_of) < most_general):
            row_of[term] = row
    if wanted.isdisjoint(row_of):
        name = source if isinstance(source, str | PathLike) else "vectors"
        raise InputError(f"{name}: has a vector for none of the words")
    vectors = embedding.vectors[list(row_of.values())]
    return Embedding(list(row_of), vectors, embedding.bits, general=most_general)


class _Spellings:
    """This container holds every word that is a spelling of one of the terms."""

    def __init__(self, terms: set[str], term_of: Callable[[str], str]) -> None:
        self._terms = terms
        self._term_of = term_of

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._term_of(word) in self._terms


def _as_embedding(source: VectorSource, only: _Spellings | None) -> Embedding:
    """Return the source's vectors. Of a file, `only` these words are read, or else all."""
    if isinstance(source, str | PathLike):
        return read_embedding(source, only=only)
    if isinstance(source, Embedding):
        return source
    if hasattr(source, "index_to_key"):
        return Embedding(list(source.index_to_key), source.vectors.astype("float32"))
    raise InputError(f"vectors must be a path or gensim's KeyedVectors, not {type(source)}")


def _as_term(respell: Callable[[str], str], word: str) -> str:
    """Return the word as the tokenizer would give it, or "" if it would give no single term."""
    if word.isascii() and word.isalnum():
        return word.lower()
    return folded_word(word, respell) or ""
