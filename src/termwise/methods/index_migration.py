"""Bring the content of an older index file up to today's format."""

import logging
from itertools import takewhile
from operator import eq
from typing import Any

import numpy as np

from termwise.algorithms.search.ranking import NO_VECTORS
from termwise.core.lazy import sparse
from termwise.methods.former_names import ANYWHERE, REPLACEMENTS
from termwise.models.inverted import InvertedIndex
from termwise.models.text_column import TextColumn
from termwise.text.corpus import Texts
from termwise.text.scanning import scanned
from termwise.text.stems import TOKENIZER, UNKNOWN, commonest_first

_TEXTS_WORTH_A_NOTICE = 100_000


def migrate(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    """Update `header` and `arrays` in place. A fault in them is a ValueError."""
    if header["version"] == 1:
        names = REPLACEMENTS[ANYWHERE] | REPLACEMENTS["search"]
        header["method"] = names.get(str(header["method"]), header["method"])
        # Version 1 lists stems, but not the words that its stemmer cut to them.
        header["words"] = []
        arrays["word_terms"] = np.empty(0, np.int32)
        # Nor has it titles, further forms of words, passages or an encoder's vectors.
        header |= {"has_forms": False, "passage_share": 0, "meaning": 0}
        arrays["owners"] = np.empty(0, np.int32)
        arrays["titles_data"] = np.empty(0, np.uint8)
        arrays["titles_starts"] = np.zeros(len(arrays["units_starts"]), np.int64)
        for name in ("word_vectors", "row_vectors"):
            arrays[f"{name}_codes"], arrays[f"{name}_scales"] = NO_VECTORS
        index = InvertedIndex.from_stored(header, arrays)
        texts = TextColumn.from_stored(arrays, "column_0", len(index))
        if len(texts) >= _TEXTS_WORTH_A_NOTICE:
            logging.getLogger(__name__).info(
                "reading the words of an index of release 0.1.0; a new index opens faster"
            )
        term_of = _terms_of_words(index, scanned(texts, TOKENIZER))
        header["words"] = list(term_of)
        arrays["word_terms"] = np.fromiter(term_of.values(), np.int32)


def _terms_of_words(index: InvertedIndex, texts: Texts) -> dict[str, int]:
    """Return the term under which each word of `texts` was indexed, the commonest word first.

    Today's stemmer is believed wherever it gives a term just as many texts as the index does.
    """
    stems = index.stems
    starts, documents, _ = index.tables.postings
    words = [word for word in commonest_first(texts) if word not in stems.ignored]
    term_of = dict(zip(words, stems.ids(words).tolist(), strict=True))
    texts_by_term = np.bincount(stems.counts(texts).indices, minlength=len(stems.terms))
    agrees = texts_by_term == np.diff(starts)
    doubtful = {word for word, term in term_of.items() if term == UNKNOWN or not agrees[term]}
    if doubtful:
        shape = len(stems.terms), len(index)
        postings = sparse.csr_array((np.ones(len(documents), bool), documents, starts), shape)
        terms_of_text = postings.T.tocsr()
        texts_of_word = texts.counts().T.tocsr()
        for number, word in enumerate(texts.terms):
            if word in doubtful:
                rows = texts_of_word[[number]].indices
                terms, counts = np.unique(terms_of_text[rows].indices, return_counts=True)
                candidates = {stems.terms[term]: int(term) for term in terms[counts == len(rows)]}
                term_of[word] = _likeliest_term(word, candidates)
    return {word: term for word, term in term_of.items() if term != UNKNOWN}


def _likeliest_term(word: str, term_of_stem: dict[str, int]) -> int:
    """Return the term whose stem shares the longest start with the word, or `UNKNOWN`."""

    def shared_start(stem: str) -> int:
        return sum(takewhile(bool, map(eq, word, stem)))

    ranked = sorted(term_of_stem, key=lambda stem: (-shared_start(stem), len(stem)))
    return term_of_stem[ranked[0]] if ranked else UNKNOWN
