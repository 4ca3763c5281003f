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

# Of the encoder's own whole words. Tokenizers list the common ones first.
_MOST_WORDS = 30_000
_SPACE, _SPACE_AS_BYTE = "\u2581", "\u0120"
# Indic and other scripts write vowels as marks.
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*")


@dataclass(frozen=True, eq=False)
class EncodedWords(Embedding):
    """It lists the encoder's own whole words, and `aligned` encodes any other."""

    reader: Encoder = field(kw_only=True)

    def aligned(self, terms: Iterable[str]) -> np.ndarray:
        words, listed = list(terms), set(self.words)
        rows = super().aligned(words)
        if others := [at for at, word in enumerate(words) if word not in listed]:
            rows[others] = cached_vectors(self.reader, [words[at] for at in others], "words")
        return rows

    def including(self, terms: Iterable[str]) -> "EncodedWords":
        words = list(dict.fromkeys([*self.words, *terms]))
        return replace(self, words=words, vectors=self.aligned(words), general=len(self.words))


def encoded_words(name: str | Path, threads: int = 1) -> EncodedWords:
    encoder = load_encoder(name, threads)
    words = _whole_words(encoder)[:_MOST_WORDS]
    vectors = cached_vectors(encoder, words, "words").astype(np.float32)
    return EncodedWords(words, vectors, encoder=str(name), reader=encoder)


def _whole_words(encoder: Encoder) -> list[str]:
    """Return, folded, the encoder's pieces that can be a word by themselves."""
    tokenizer = encoder.tokenizer.compiled
    ids = tokenizer.get_vocab()
    pieces = sorted(ids, key=ids.get)
    # Some tokenizers mark a word's start, and others the pieces that continue one.
    for mark in (_SPACE, _SPACE_AS_BYTE):
        starts = [piece for piece in pieces if piece.startswith(mark)]
        if len(starts) > len(pieces) / 10:
            spells_bytes = mark == _SPACE_AS_BYTE
            pieces = [tokenizer.decode([ids[p]]).strip() if spells_bytes else p[1:] for p in starts]
            break
    words = (folded_word(piece) for piece in pieces if _WORD.fullmatch(piece))
    return list(dict.fromkeys(filter(None, words)))
