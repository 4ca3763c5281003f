"""Word vectors from a sentence encoder, which reads one word at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import regex

from termwise.algorithms.embeddings.encoder import Encoder, load_encoder
from termwise.algorithms.embeddings.encoder_cache import cached_vectors
from termwise.algorithms.embeddings.store import Embedding
from termwise.text.folding import folded_word

# So many of the encoder's own whole words are listed. Tokenizers put the common ones first.
_MOST_WORDS = 30_000
# How SentencePiece and byte-level tokenizers write the space before a word.
_SPACE, _SPACE_AS_BYTE = "\u2581", "\u0120"
# Indic and other scripts write vowels as marks.
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*")


@dataclass(frozen=True, eq=False)
class EncodedWords(Embedding):
    """An embedding that lists an encoder's own whole words, and encodes any other on demand."""

    reader: Encoder = field(kw_only=True)

    def aligned(self, terms: Iterable[str]) -> np.ndarray:
        """Return the terms × dimensions vectors, encoding the terms that are not listed."""
        words = list(terms)
        vectors = super().aligned(words)
        listed = set(self.words)
        if new_rows := [row for row, word in enumerate(words) if word not in listed]:
            new_words = [words[row] for row in new_rows]
            vectors[new_rows] = cached_vectors(self.reader, new_words, "words")
        return vectors

    def including(self, terms: Iterable[str]) -> "EncodedWords":
        """Return a copy that also lists these terms, after the words that are listed now."""
        words = list(dict.fromkeys([*self.words, *terms]))
        return replace(self, words=words, vectors=self.aligned(words), general=len(self.words))


def encoded_words(name: str | Path, threads: int = 1) -> EncodedWords:
    """Return the vectors of the whole words in the vocabulary of the encoder `name`."""
    encoder = load_encoder(name, threads)
    words = _whole_words(encoder)[:_MOST_WORDS]
    vectors = cached_vectors(encoder, words, "words").astype(np.float32)
    return EncodedWords(words, vectors, encoder=str(name), reader=encoder)


def _whole_words(encoder: Encoder) -> list[str]:
    """Return, folded, the encoder's pieces that can be a word by themselves."""
    tokenizer = encoder.tokenizer.compiled
    id_of = tokenizer.get_vocab()
    pieces = sorted(id_of, key=id_of.get)
    # Some tokenizers mark a word's start, and others the pieces that continue one.
    for mark in (_SPACE, _SPACE_AS_BYTE):
        word_starts = [piece for piece in pieces if piece.startswith(mark)]
        if len(word_starts) > len(pieces) / 10:
            if mark == _SPACE_AS_BYTE:
                pieces = [tokenizer.decode([id_of[piece]]).strip() for piece in word_starts]
            else:
                pieces = [piece.removeprefix(mark) for piece in word_starts]
            break
    words = (folded_word(piece) for piece in pieces if _WORD.fullmatch(piece))
    return list(dict.fromkeys(filter(None, words)))
