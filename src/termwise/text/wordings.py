"""What a text says, apart from its addresses and serial numbers.

Models know their training texts by `Wordings.hashes`, so their files depend on its exact output.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from termwise.text.addresses import STAND_INS, parts_of, with_stand_ins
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
    """`addresses` and `codes` hold, by row, the hashes of what was left out of the `words`."""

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
        for held in (self.addresses, self.codes):
            sums = [sum(hashes & shared) % 2**64 for hashes in held.values()]
            marks[list(held)] += np.array(sums, np.uint64)
        return marks

    def hashes(self, shared: frozenset[int]) -> np.ndarray:
        """Return a hash for each text, equal for those with the same words and `marks`."""
        hashes, (rows, wordless) = text_hashes(self.words), self.wordless()
        hashes[rows] = text_hashes(wordless)
        return hashes + self.marks(shared)


def read_wordings(texts: Sequence[str]) -> Wordings:
    """Return the texts' wordings. Most stretches between spaces recur, so each is read once."""
    addresses: dict[int, set[int]] = defaultdict(set)

    def note(row: int, address: str) -> str:
        for parts in parts_of(address):
            addresses[row].update(map(word_hash, parts))
        return ""

    parts = stretches(
        with_stand_ins(respelt_alike(text), partial(note, row)) for row, text in enumerate(texts)
    )
    has_digit = np.fromiter(map(bool, map(_DIGIT.search, parts.terms)), bool, len(parts.terms))
    bare_words, announced = _without_serials(parts, has_digit)
    places = np.setdiff1d(np.flatnonzero(has_digit[parts.tokens]), announced, assume_unique=True)
    return Wordings(texts, bare_words, dict(addresses), _codes_at(places, parts))


def _codes_at(places: np.ndarray, parts: Texts) -> dict[int, set[int]]:
    """Return the hashes of the codes at these places, by row."""
    codes: dict[int, set[int]] = {}
    rows = np.searchsorted(parts.offsets, places, side="right") - 1
    for row, part in zip(rows.tolist(), parts.tokens[places].tolist(), strict=True):
        stretch = parts.terms[part]
        if (
            len(stretch) <= _LONGEST_CODE
            and (code := _CODE.fullmatch(stretch))
            and _SERIAL.search(stretch)
        ):
            codes.setdefault(row, set()).add(word_hash(code[1]))
    return codes


def _without_serials(parts: Texts, has_digit: np.ndarray) -> tuple[Texts, np.ndarray]:
    """Return the stretches' words, and the places of the serials that a word announces."""
    announces = np.array([part.strip("([:.") in _BEFORE_SERIAL for part in parts.terms], bool)
    bare = [_SERIAL.sub(" ", parts.terms[part]) for part in np.flatnonzero(has_digit).tolist()]
    split = scanned([*parts.terms, *bare, ""], OF_RAW_TEXT["words"])
    is_word = np.array([term not in _NO_WORDS for term in split.terms], np.int8)[split.tokens]
    entries = is_word, split.tokens, split.offsets.astype(np.int32)
    words_of = sparse.csr_array(entries, (len(split), len(split.terms) + 1))
    words_of.eliminate_zeros()

    bare_of = np.arange(len(parts.terms), dtype=np.int32)
    bare_of[has_digit] = len(parts.terms) + np.arange(len(bare))
    chosen = bare_of[parts.tokens]
    announced = 1 + np.flatnonzero(announces[parts.tokens[:-1]] & has_digit[parts.tokens[1:]])
    announced = np.setdiff1d(announced, parts.offsets)
    chosen[announced] = len(split) - 1
    # Beside a single word, as in "error 1045", the number is what the text says.
    is_terse = np.diff(words_of[chosen].indptr[parts.offsets]) < 2
    np.copyto(chosen, parts.tokens, where=np.repeat(is_terse, np.diff(parts.offsets)))
    running = words_of[chosen]
    tokens = running.indices.astype(np.int32, copy=False)
    return Texts(split.terms, tokens, running.indptr[parts.offsets].astype(np.int64)), announced
