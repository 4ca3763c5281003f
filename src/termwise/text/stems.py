"""The terms of a search: stems, without function words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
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

_DOTLESS_I = "\u0131"
_SIGNS = ("!", "?", "$")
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
    """The stems of an index, as `terms`, and the way from a word to its term.

    `language` names a Snowball stemmer. The `ignored` words have no term.

    Stemmers change between versions. So each included word keeps its term in `term_of_word`, and
    any other word takes the term of the first included one that today's stemmer cuts alike.
    """

    language: str
    ignored: frozenset[str]
    terms: Sequence[str] = ()
    term_of_word: Mapping[str, int] = field(default_factory=dict)
    has_forms: bool = False  # its words are those of text/spellings.py, and not of `TOKENIZER`

    @classmethod
    def for_language(cls, language: str) -> Stems:
        """Return stems without any term yet. Only English has function words to ignore."""
        known = [*Stemmer.algorithms(), NO_LANGUAGE]
        if language not in known:
            raise InputError(unknown_choice("language", language, known))
        function_words = _FUNCTION_WORDS.split() if language == ENGLISH else []
        return cls(language, frozenset([*_SIGNS, *function_words]))

    def stemmed(self, words: Sequence[str]) -> Sequence[str]:
        """Return each word's stem, with one letter for both Turkish i's."""
        # A stemmer may not be shared by threads, and without its cache it is made at once.
        is_plain = self.language == NO_LANGUAGE
        stems = words if is_plain else Stemmer.Stemmer(self.language, 0).stemWords(words)
        return list(map(_dotted, stems))

    def including(self, words: Iterable[str]) -> tuple[Stems, list[str]]:
        """Return these stems with those of `words`, and the first word of each stem that is new."""
        term_of_stem = dict(self.term_of_stem)
        term_of_word = dict(self.term_of_word)
        terms = list(self.terms)
        first_words = []
        term_of_dotted = {_dotted(word): term for word, term in term_of_word.items()}
        kept = [word for word in words if word not in self.ignored]
        for word, stem in zip(kept, self.stemmed(kept), strict=True):
            term = term_of_dotted.get(_dotted(word), term_of_stem.get(stem, len(terms)))
            if term == len(terms):
                terms.append(stem)
                first_words.append(word)
            term_of_stem.setdefault(stem, term)
            term_of_word[word] = term_of_dotted[_dotted(word)] = term
        wider = replace(self, terms=terms, term_of_word=term_of_word)
        vars(wider)["term_of_stem"] = term_of_stem  # spares stemming every word again
        return wider, first_words

    @cached_property
    def term_of_stem(self) -> dict[str, int]:
        """Return the term of each stored stem, and of each that today's stemmer cuts."""
        words = list(self.term_of_word)[::-1]  # so that the first word of a stem wins
        cut_today = zip(self.stemmed(words), map(self.term_of_word.__getitem__, words), strict=True)
        return {_dotted(stem): term for term, stem in enumerate(self.terms)} | dict(cut_today)

    @cached_property
    def first_words(self) -> dict[int, str]:
        """Return each term's first word, which is its commonest."""
        return {term: word for word, term in reversed(list(self.term_of_word.items()))}

    @cached_property
    def _term_of_dotted(self) -> dict[str, int]:
        """The terms of the words with a dotless i, by their dotted spelling."""
        return {
            _dotted(word): term for word, term in self.term_of_word.items() if _DOTLESS_I in word
        }

    def ids(self, words: Sequence[str]) -> np.ndarray:
        """Return each word's term, or else `UNKNOWN` or `IGNORED`."""
        terms = [
            IGNORED if word in self.ignored else self.term_of_word.get(word, UNKNOWN)
            for word in words
        ]
        unlisted = [at for at, term in enumerate(terms) if term == UNKNOWN]
        for at, stem in zip(unlisted, self.stemmed([words[at] for at in unlisted]), strict=True):
            dotted = _dotted(words[at])
            by_stem = self.term_of_stem.get(stem, UNKNOWN)
            terms[at] = self.term_of_word.get(dotted, self._term_of_dotted.get(dotted, by_stem))
        return np.array(terms, np.int32)

    def counts(self, texts: Texts) -> sparse.csr_array:
        """Return how often each term occurs in each text, as texts × terms."""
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


def _dotted(word: str) -> str:
    """Return the word with one letter for both Turkish i's, as capitals may not tell them apart.

    The stemmer still gets the dotless one, by which it knows Turkish endings.
    """
    return word.replace(_DOTLESS_I, "i")


def commonest_first(texts: Texts) -> list[str]:
    """Return the words that occur in the texts, the commonest first."""
    counts = np.bincount(texts.tokens)
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return [texts.terms[word] for word in order.tolist()]
