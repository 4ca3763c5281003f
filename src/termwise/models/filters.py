"""Which documents a search may find: by the values of their columns, by phrases, and by words."""

from collections.abc import Collection, Mapping
from functools import reduce

import numpy as np

from termwise.core.errors import InputError, unknown_choice
from termwise.models.inverted import InvertedIndex
from termwise.models.text_column import TextColumn
from termwise.text.queries import Query, phrase_test
from termwise.text.spellings import EXACT, written_words
from termwise.text.stems import IGNORED


def having_values(
    columns: Mapping[str, TextColumn], wanted: Mapping[str, Collection[str]]
) -> np.ndarray:
    """Return for each document whether it has one of the `wanted` values in each such column."""
    for name in wanted:
        if name not in columns:
            raise InputError(f"where: {unknown_choice('column', str(name), list(columns))}")
    return np.all([columns[name].is_among(values) for name, values in wanted.items()], axis=0)


def satisfying(query: Query, index: InvertedIndex, texts: TextColumn) -> np.ndarray:
    """Return for each document whether it has the query's phrases, and nothing unwanted."""
    is_allowed = np.ones(len(texts), bool)
    for phrase in query.phrases:
        is_allowed &= np.isin(np.arange(len(texts)), _with_phrase(phrase, index, texts))
    for phrase in query.unwanted_phrases:
        is_allowed[_with_phrase(phrase, index, texts)] = False
    for word in query.unwanted_words:
        terms = _terms(word, index)
        if len(terms) == 1:
            is_allowed[index.holders(terms[0])] = False
        elif any(map(str.isalnum, word)):
            is_allowed[_with_phrase(word, index, texts)] = False
    return is_allowed


def _with_phrase(phrase: str, index: InvertedIndex, texts: TextColumn) -> list[int]:
    """Return the documents that hold the phrase. Only those with all its words are read."""
    holders = map(index.holders, _terms(phrase, index))
    candidates = reduce(np.intersect1d, holders, np.arange(len(texts))).tolist()
    holds_phrase = phrase_test(phrase)
    return [document for document in candidates if holds_phrase(texts[document])]


def _terms(text: str, index: InvertedIndex) -> list[int]:
    """Return a term for each word of the text that an index of this kind would hold."""
    stems = index.stems
    forms = [word.form for word in written_words(text, stems.ignored, stems.has_forms)]
    words = [
        form.word
        for form in forms
        if form.is_main or form.word.removeprefix(EXACT) in stems.ignored
    ]
    return [term for term in stems.ids(words).tolist() if term != IGNORED]
