"""Word vectors from a sentence encoder, which reads one word at a time."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from termwise.algorithms.embeddings.encoder import Encoder, load_encoder
from termwise.algorithms.embeddings.store import Embedding
from termwise.core.errors import InputError
from termwise.core.files import load_arrays, save_arrays
from termwise.text.folding import folded_word

_FORMAT = ("encoded words", 1)
# Of the encoder's own whole words. Tokenizers list the common ones first.
_MOST_WORDS = 30_000
_WORTH_A_NOTICE = 2000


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
    ids = encoder.tokenizer.compiled.get_vocab()
    # Some tokenizers mark a word's start, and others the pieces that continue one.
    marks = [
        mark for mark in "\u2581\u0120" if sum(p.startswith(mark) for p in ids) > len(ids) / 10
    ]
    whole = (p[len(marks[:1]) :] for p in sorted(ids, key=ids.get) if p.startswith("".join(marks)))
    words = list(dict.fromkeys(filter(None, (folded_word(p) for p in whole if p.isalnum()))))
    store, words = _Store(encoder), words[:_MOST_WORDS]
    return EncodedWords(words, store.vectors(words), encoder=str(name), store=store)


class _Store:
    """In the user's cache, by the encoder's checksum. Fresh vectors are rounded as stored ones."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._row_of = encoder, dict[str, int]()
        self._rows: np.ndarray = np.empty((0, 0))
        self._path = user_cache_path("termwise") / "words" / f"{encoder.checksum()}.npz"

    def vectors(self, words: list[str]) -> np.ndarray:
        if not self._row_of.keys() >= set(words):
            self._path.parent.mkdir(parents=True, exist_ok=True)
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
