"""The terms of a search: stems, without function words."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import Stemmer

from termwise.core.errors import InputError, unknown_choice
from termwise.core.lazy import sparse
from termwise.text.corpus import Texts
from termwise.text.folding import respelt
from termwise.text.tokenizers import OfRawText

# Long numbers and addresses stay as they are, as people search for them.
TOKENIZER = OfRawText(respelt)
ENGLISH, NO_LANGUAGE = "english", "none"
UNKNOWN, IGNORED = -1, -2

_SIGNS = "! ? $"
_FUNCTION_WORDS = """
a an the this that these those some any each both all few more most other such no own same
i me my myself we our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves
what which who whom when where why how here there now then once again further
am is are was were be been being have has had having do does did doing can will should
and but or nor if because as until while so than too very just only not
of at by for with about against between into through during before after above below
to from up down in out on off over under s t
it's i'm i've you're don't doesn't didn't isn't aren't wasn't weren't hasn't haven't
"""


@dataclass(frozen=True, eq=False)
class Stems:
    """`language` names a Snowball stemmer. `terms` are stems."""

    language: str
    ignored: Collection[str]
    terms: Sequence[str] = ()

    @classmethod
    def for_language(cls, language: str) -> Stems:
        known = [*Stemmer.algorithms(), NO_LANGUAGE]
        if language not in known:
            raise InputError(unknown_choice("language", language, known))
        return cls(
            language, frozenset(f"{_SIGNS} {_FUNCTION_WORDS * (language == ENGLISH)}".split())
        )

    def stemmed(self, words: Sequence[str]) -> Sequence[str]:
        # A stemmer may not be shared by threads, and without its cache it is made at once.
        is_plain = self.language == NO_LANGUAGE
        return words if is_plain else Stemmer.Stemmer(self.language, 0).stemWords(words)

    def including(self, words: Iterable[str]) -> tuple[Stems, list[str]]:
        """With these words' stems too; and the first word of each stem that is new."""
        kept, first = [word for word in words if word not in self.ignored], dict[str, str]()
        for word, stem in zip(kept, self.stemmed(kept), strict=True):
            if stem not in self._id_of:
                first.setdefault(stem, word)
        return Stems(self.language, self.ignored, [*self.terms, *first]), list(first.values())

    @cached_property
    def _id_of(self) -> dict[str, int]:
        return {term: index for index, term in enumerate(self.terms)}

    def ids(self, words: Sequence[str]) -> np.ndarray:
        """Each word's term, or else `UNKNOWN` or `IGNORED`."""
        find, ignored, pairs = (
            self._id_of.get,
            self.ignored,
            zip(words, self.stemmed(words), strict=True),
        )
        return np.array([IGNORED if w in ignored else find(s, UNKNOWN) for w, s in pairs], np.int32)

    def counts(self, texts: Texts) -> sparse.csr_array:
        """Texts × terms."""
        ids = np.full(len(texts.terms), IGNORED, np.int32)
        # A few texts may come with all the terms of their corpus.
        used = np.flatnonzero(np.bincount(texts.tokens))
        ids[used] = self.ids([texts.terms[word] for word in used.tolist()])
        ids = ids[texts.tokens]
        is_kept = ids >= 0
        ends = np.append(0, is_kept.cumsum())[texts.offsets]
        ends = ends.astype(np.int32 if len(ids) < 2**31 else np.int64)
        entries = np.ones(ends[-1], np.float32), ids[is_kept], ends
        counts = sparse.csr_array(entries, (len(texts), len(self.terms)))
        counts.sum_duplicates()
        return counts


def commonest_first(texts: Texts) -> list[str]:
    """The words that occur."""
    counts = np.bincount(texts.tokens)
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return [texts.terms[word] for word in order.tolist()]
