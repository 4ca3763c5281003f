"""Word vectors from a sentence encoder, which reads one word at a time."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import regex
from filelock import FileLock
from platformdirs import user_cache_path

from termwise.algorithms.embeddings.encoder import Encoder, load_encoder
from termwise.algorithms.embeddings.store import Embedding
from termwise.core.errors import InputError
from termwise.core.files import load_arrays, save_arrays
from termwise.core.privacy import OWNER
from termwise.text.folding import folded_word

_FORMAT = ("encoded words", 1)
# Of the encoder's own whole words. Tokenizers list the common ones first.
_MOST_WORDS = 30_000
_WORTH_A_NOTICE = 2000
_SPACE, _SPACE_AS_BYTE = "\u2581", "\u0120"
# Indic and other scripts write vowels as marks.
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*")


@dataclass(frozen=True, eq=False)
class EncodedWords(Embedding):
    """It lists the encoder's own whole words, and `aligned` encodes any other."""

    store: "_Store" = field(kw_only=True)

    def aligned(self, terms: Iterable[str]) -> np.ndarray:
        return self.store.vectors(list(terms))

    def including(self, terms: Iterable[str]) -> "EncodedWords":
        words = list(dict.fromkeys([*self.words, *terms]))
        return replace(self, words=words, vectors=self.aligned(words), general=len(self.words))


def encoded_words(name: str | Path, threads: int = 1) -> EncodedWords:
    encoder = load_encoder(name, threads)
    store, words = _Store(encoder), _whole_words(encoder)[:_MOST_WORDS]
    return EncodedWords(words, store.vectors(words), encoder=str(name), store=store)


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


class _Store:
    """In the user's cache, by the encoder's checksum. Fresh vectors are rounded as stored ones."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._row_of = encoder, dict[str, int]()
        self._rows: np.ndarray = np.empty((0, 0))
        self._path = user_cache_path("termwise") / "words" / f"{encoder.checksum()}.npz"

    def vectors(self, words: list[str]) -> np.ndarray:
        if not self._row_of.keys() >= set(words):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            # It gathers words from all the user's texts, however private.
            self._path.parent.chmod(OWNER)
            with FileLock(f"{self._path}.lock"):
                self._add(words)
        return self._rows[[self._row_of[word] for word in words]].astype(np.float32)

    def _add(self, words: list[str]) -> None:
        with suppress(InputError):  # missing or damaged: either way they are encoded again
            header, arrays = load_arrays(self._path, *_FORMAT)
            self._row_of = {word: row for row, word in enumerate(header["words"])}
            self._rows = arrays["rows"]
        if new := [word for word in dict.fromkeys(words) if word not in self._row_of]:
            if len(new) >= _WORTH_A_NOTICE:
                logging.getLogger(__name__).info("encoding %s words, once", f"{len(new):,}")
            rows = self._encoder.encode(new).astype(np.float16)
            self._rows = np.vstack([self._rows, rows]) if self._row_of else rows
            self._row_of |= {word: row for row, word in enumerate(new, len(self._row_of))}
            save_arrays(self._path, *_FORMAT, {"words": list(self._row_of)}, {"rows": self._rows})
            self._path.chmod(0o600)
