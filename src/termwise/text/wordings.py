"""What a text says, apart from its addresses and serial numbers.

Models know their training texts by `Wordings.hashes`, so their files depend on its exact output.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from termwise.text.address_scanning import without_addresses
from termwise.text.addresses import STAND_INS
from termwise.text.corpus import Texts
from termwise.text.folding import respelt_alike
from termwise.text.hashes import text_hashes, word_hash
from termwise.text.scanning import scanned, stretches
from termwise.text.tokenizers import OF_RAW_TEXT
from termwise.text.words import words

_NO_WORDS = frozenset({*STAND_INS, "!", "?", "rt", "fwd", "via", "cc"})
_DIGIT = re.compile("[0-9]")
_SERIAL = re.compile(
    # A number after #, one such as TKT-123, a date, a phone number, a time,
    r"#\d+\b|\b[a-z]{2,}-\d{3,}\b|\b\d+(?:[-/.]\d+){2,5}\b|\b\d\d?(?::\d\d){1,2}\b"
    # four digits in a row, or a code in which letters and digits take turns.
    r"|\b(?=\w*\d{4}|(?:[a-z]*\d+[a-z]+){2})\w+",
    re.ASCII,
)
_BEFORE_SERIAL = frozenset({"ticket", "order", "case", "issue", "invoice", "ref", "id", "number"})
# Such as 1045, ERR-404 or 0x8007, but no date, time or number after #.
_CODE = re.compile(r"[(\[]?((?:[a-z]+-)?\w*\d{3}\w*)[)\].,:;!?]*", re.ASCII)
_LONGEST_CODE = 40


@dataclass(frozen=True, eq=False)
class Wordings:
    """Texts, and their `words` without addresses and serial numbers.

    `addresses` and `codes` hold the hashes of what was left out, by row.
    """

    raw: Sequence[str]
    words: Texts
    addresses: dict[int, set[int]]  # their parts, such as a handle or a host
    codes: dict[int, set[int]]  # those that no word such as "ticket" announces

    def wordless(self) -> tuple[np.ndarray, Texts]:
        """Return the rows of which no word is left, and those texts as they were written."""
        rows = np.flatnonzero(np.diff(self.words.offsets) == 0)
        return rows, Texts.of([words(self.raw[row]) for row in rows.tolist()])

    def marks(self, shared: frozenset[int]) -> np.ndarray:
        """Return a hash for each text of the `shared` addresses and codes that it holds."""
        marks = np.zeros(len(self.raw), np.uint64)
        for hashes_by_row in (self.addresses, self.codes):
            sums = [sum(hashes & shared) % 2**64 for hashes in hashes_by_row.values()]
            marks[list(hashes_by_row)] += np.array(sums, np.uint64)
        return marks

    def hashes(self, shared: frozenset[int]) -> np.ndarray:
        """Return a hash for each text, equal for those with the same words and `marks`."""
        hashes = text_hashes(self.words)
        rows, wordless = self.wordless()
        hashes[rows] = text_hashes(wordless)
        return hashes + self.marks(shared)


def read_wordings(texts: Sequence[str]) -> Wordings:
    """Return the texts' wordings. Most stretches between spaces recur, so each is read once."""
    addresses: dict[int, set[int]] = {}

    def with_addresses_noted() -> Iterator[str]:
        for row, (text, hashes) in enumerate(without_addresses(map(respelt_alike, texts))):
            if hashes:
                addresses[row] = hashes
            yield text

    parts = stretches(with_addresses_noted())
    has_digit = np.fromiter(map(bool, map(_DIGIT.search, parts.terms)), bool, len(parts.terms))
    numbered = np.flatnonzero(has_digit[parts.tokens])
    announced = _announced(parts, numbered)
    codes = _codes_at(np.setdiff1d(numbered, announced, assume_unique=True), parts)
    return Wordings(texts, _without_serials(parts, has_digit, announced), addresses, codes)


def _announced(parts: Texts, places: np.ndarray) -> np.ndarray:
    """Return those of these places among the stretches that follow a word such as "ticket"."""
    places = places[~np.isin(places, parts.offsets)]
    terms, term_of_place = np.unique(parts.tokens[places - 1], return_inverse=True)
    announces = [parts.terms[term].strip("([:.") in _BEFORE_SERIAL for term in terms.tolist()]
    return places[np.array(announces, bool)[term_of_place]]


def _codes_at(places: np.ndarray, parts: Texts) -> dict[int, set[int]]:
    """Return the hashes of the codes at these places among the stretches, by row."""
    hash_of_term = {}
    for term in np.unique(parts.tokens[places]).tolist():
        stretch = parts.terms[term]
        code = _CODE.fullmatch(stretch) if len(stretch) <= _LONGEST_CODE else None
        if code and _SERIAL.search(stretch):
            hash_of_term[term] = word_hash(code[1])
    places = places[np.isin(parts.tokens[places], list(hash_of_term))]
    rows = np.searchsorted(parts.offsets, places, side="right") - 1
    codes: dict[int, set[int]] = {}
    for row, term in zip(rows.tolist(), parts.tokens[places].tolist(), strict=True):
        codes.setdefault(row, set()).add(hash_of_term[term])
    return codes


def _without_serials(parts: Texts, has_digit: np.ndarray, announced: np.ndarray) -> Texts:
    """Return the words of the texts' stretches, without serials and the `announced` places.

    `has_digit` has an entry for each distinct stretch.
    """
    bare = [_SERIAL.sub(" ", parts.terms[term]) for term in np.flatnonzero(has_digit).tolist()]
    # A stretch is read as one of these: as it stands, without its serials, or as nothing.
    readings = scanned([*parts.terms, *bare, ""], OF_RAW_TEXT["words"])
    is_word = np.array([term not in _NO_WORDS for term in readings.terms], np.int8)
    # The rows of a sparse matrix serve as lists of words, which SciPy gathers quickly.
    entries = is_word[readings.tokens], readings.tokens, readings.offsets.astype(np.int32)
    words_of = sparse.csr_array(entries, (len(readings), len(readings.terms) + 1))
    words_of.eliminate_zeros()

    reading_of_term = np.arange(len(parts.terms), dtype=np.int32)
    reading_of_term[has_digit] = len(parts.terms) + np.arange(len(bare))
    chosen = reading_of_term[parts.tokens]
    chosen[announced] = len(readings) - 1
    running = words_of[chosen]
    # Beside a single word, as in "error 1045", the number is what the text says.
    is_terse = np.diff(running.indptr[parts.offsets]) < 2
    if is_terse.any():
        np.copyto(chosen, parts.tokens, where=np.repeat(is_terse, np.diff(parts.offsets)))
        running = words_of[chosen]
    tokens = running.indices.astype(np.int32, copy=False)
    return Texts(readings.terms, tokens, running.indptr[parts.offsets].astype(np.int64))
