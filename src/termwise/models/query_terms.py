"""From raw queries to the weighted terms of an index, with typos mended."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from termwise.algorithms.search.ranking import Rows
from termwise.text.folding import without_markup
from termwise.text.spellings import Form, forms_of
from termwise.text.stems import UNKNOWN, Stems
from termwise.text.typos import LONGEST_WITH_TYPO, SHORTEST_WITH_TYPO, one_edit_away

_TYPO_WEIGHT = 0.7
# In a longer query that is all in capitals, IT and WHO are no names.
_MOST_WORDS_OF_A_NAME = 3
_WORDS_FOR_ALPHABET, _MOST_LETTERS = 2000, 50


class Asked(NamedTuple):
    """What one form of a query's word stands for. The term is negative if the index lacks it."""

    term: int
    weight: float
    is_typo: bool = False


@dataclass(frozen=True, eq=False)
class QueryTerms:
    """The reader of raw queries, for an index that holds every form of its words."""

    stems: Stems
    idf: np.ndarray
    postings: Rows

    def weigh(self, queries: Sequence[str]) -> Rows:
        """Return queries × terms. Each distinct word is looked up once."""
        split = [self.prepared(query).split() for query in queries]
        distinct = dict.fromkeys(chain.from_iterable(split))
        forms = {word: self._searched_forms(word) for word in distinct}
        asked = iter(self.look_up([*chain.from_iterable(forms.values())]))
        asked_by_word = {word: list(islice(asked, len(forms[word]))) for word in forms}
        ends = [0]
        terms: list[int] = []
        weights: list[float] = []
        for query, words in zip(queries, split, strict=True):
            weight_of: dict[int, float] = {}
            entries = [entry for word in words for entry in asked_by_word[word]]
            for term, weight, _ in entries or self._common_words(query):
                if term >= 0:
                    weight_of[term] = weight_of.get(term, 0) + weight
            terms += weight_of
            weights += weight_of.values()
            ends.append(len(terms))
        return Rows.of(ends, terms, self.idf[terms] * np.array(weights, np.float32))

    def prepared(self, query: str) -> str:
        """Return the query as its words are read."""
        is_shouted = query.isupper() and len(query.split()) > _MOST_WORDS_OF_A_NAME
        return without_markup(query.lower() if is_shouted else query)

    def has_only_common_words(self, query: str) -> bool:
        """Return whether all the query's words are so common that they would not be searched."""
        return not any(map(self._searched_forms, self.prepared(query).split()))

    def is_common_phrase(self, query: str) -> bool:
        """Return whether the query has several words, all common, and so means them in a row."""
        words = query.lower().split()
        return len(words) > 1 and all(word in self.stems.ignored for word in words)

    def look_up(self, forms: Sequence[Form]) -> list[Asked]:
        """Return each form's term and weight. An unknown word is taken for a typo."""
        terms = self.stems.ids([form.word for form in forms]).tolist()
        return [
            Asked(self._meant(form.word), form.in_query * _TYPO_WEIGHT, True)
            if term == UNKNOWN and form.is_main
            else Asked(term, form.in_query)
            for form, term in zip(forms, terms, strict=True)
        ]

    def _searched_forms(self, word: str) -> list[Form]:
        """Return those forms of a word that count in a query."""
        return [form for form in forms_of(word, self.stems.ignored) if form.in_query]

    def _common_words(self, query: str) -> list[Asked]:
        """Return the terms of a query of only common words, read as a name: "who" finds WHO."""
        forms = forms_of(query.upper(), self.stems.ignored)
        return [Asked(term, 1) for term in self.stems.ids([form.word for form in forms]).tolist()]

    def _meant(self, word: str) -> int:
        """Return the commonest term that is one slip away from a word, or else `UNKNOWN`."""
        if not (SHORTEST_WITH_TYPO <= len(word) <= LONGEST_WITH_TYPO and word.isalpha()):
            return UNKNOWN
        stems = self.stems
        stem = stems.stemmed([word])[0]
        for spelling, term_of in (word, stems.term_of_word), (stem, stems.term_of_stem):
            if len(spelling) < SHORTEST_WITH_TYPO:
                continue
            edits = one_edit_away(spelling, self._alphabet)
            terms = [term_of[edit] for edit in edits if edit in term_of]
            if held := [term for term in terms if len(self.postings.row(term)[0])]:
                return min(held, key=self.idf.__getitem__)
        return UNKNOWN

    @cached_property
    def _alphabet(self) -> str:
        """The commonest letters of the index's commonest words."""
        letters = filter(str.isalpha, "".join(islice(self.stems.term_of_word, _WORDS_FOR_ALPHABET)))
        return "".join(letter for letter, _ in Counter(letters).most_common(_MOST_LETTERS))
