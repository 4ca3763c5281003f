"""The user's word vectors, as a model of raw text looks them up."""

from collections.abc import Callable, Sequence
from functools import partial
from os import PathLike
from typing import Any

from termwise.algorithms.embeddings.encoded_words import EncodedWords, encoded_words
from termwise.algorithms.embeddings.encoder import is_encoder
from termwise.algorithms.embeddings.loading import read_embedding
from termwise.algorithms.embeddings.store import Embedding
from termwise.core.errors import InputError
from termwise.methods.contract import Method
from termwise.text.folding import folded_word, respelt, respelt_alike

# For a method that can use words outside its training texts. Files list the common ones first.
# Fewer cost accuracy: see benchmarks/model_sizes.py.
_MOST_UNSEEN_WORDS = 200_000


def vectors_for(
    method: Method, source: Any, terms: Sequence[str], threads: int = 1
) -> Embedding | None:
    """From a path, an encoder, gensim's `KeyedVectors` or an `Embedding`, by our spellings."""
    if source is None:
        return None
    source = encoded_words(source, threads) if is_encoder(source) else source
    if isinstance(source, EncodedWords):
        return source.including(terms)
    own, room = set(terms), _MOST_UNSEEN_WORDS * method.needs.unseen_words
    # A search index keeps the dotless i, which its Turkish stemmer needs.
    token_of = partial(_token, respelt_alike if isinstance(method, Method) else respelt)
    if is_path := isinstance(source, str | PathLike):
        embedding = read_embedding(source, only=None if room else _Spellings(own, token_of))
    elif hasattr(source, "index_to_key"):
        embedding = Embedding(list(source.index_to_key), source.vectors.astype("float32"))
    elif isinstance(source, Embedding):
        embedding = source
    else:
        raise InputError(f"vectors must be a path or gensim's KeyedVectors, not {type(source)}")
    row_of: dict[str, int] = {}
    for row, word in enumerate(embedding.words):
        if (token := token_of(word)) in row_of:
            # Of several spellings, the token's own wins, and else the first.
            row_of[token] = row if word == token else row_of[token]
        elif token in own or (token and len(row_of) < room):
            row_of[token] = row
    if own.isdisjoint(row_of):
        raise InputError(f"{source if is_path else 'vectors'}: has a vector for none of the words")
    return Embedding(
        list(row_of), embedding.vectors[list(row_of.values())], embedding.bits, general=room
    )


def _token(respell: Callable[[str], str], word: str) -> str:
    return word.lower() if word.isascii() and word.isalnum() else folded_word(word, respell) or ""


class _Spellings:
    def __init__(self, tokens: set[str], token_of: Callable[[str], str]) -> None:
        self._tokens, self._token_of = tokens, token_of

    def __contains__(self, word: Any) -> bool:
        return self._token_of(word) in self._tokens
