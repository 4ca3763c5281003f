"""Find texts that are copies of one another, so that a split can keep them on one side."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from termwise.core.jit import kernel
from termwise.text.addresses import STAND_INS, parts_of, with_stand_ins
from termwise.text.corpus import Corpus, Texts
from termwise.text.folding import respelt_alike
from termwise.text.pairs import numbered_pairs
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
# From these lengths on, copies may differ in one word, and in two.
_LENGTHS = (10, 12)
# A changed word changes two pairs of neighbours, so copies share one of their five rarest pairs.
_RAREST = 2 * len(_LENGTHS) + 1
# Each text meets this many of those that share such a pair. Their own links lead to the rest.
_MET = 8
# More different wordings than this, and than a tenth of all, are a template that was filled in.
_FEW_WORDINGS = 10
_NO_PAIR = np.iinfo(np.int64).max
# What so many texts hold, copies counted once, is no longer one text's own.
FEWEST_HOLDERS = 3
# Texts that have only an address to tell them apart share it from this many on.
_FEWEST_COPIES = 10


@dataclass(frozen=True, eq=False)
class Copies:
    """`wordings` and `groups` give, for each text, the index of the first one that is like it."""

    wordings: np.ndarray  # whatever their addresses
    groups: np.ndarray  # with the same shared parts in their addresses, too
    shared: frozenset[str]  # the handles, hosts and the like that many texts hold


def find_copies(texts: Sequence[str]) -> Copies:
    """Return which texts are copies of one another, and which parts of addresses they share.

    Copies have the same words but for serial numbers and addresses that few texts hold or, if
    long, but for a word or two.
    """
    held: dict[int, set[str]] = {}

    def note(row: int, address: str) -> str:
        held.setdefault(row, set()).update(*parts_of(address))
        return ""

    folded = (
        with_stand_ins(respelt_alike(text), partial(note, row)) for row, text in enumerate(texts)
    )
    wordings = _first_of_wording(_wordings(folded), texts)
    wording_of = wordings.tolist()
    in_wordings = {(part, wording_of[row]) for row, parts in held.items() for part in parts}
    holders = Counter(part for part, _ in in_wordings)
    shared = frozenset(
        part
        for part, rows in Counter(chain.from_iterable(held.values())).items()
        if holders[part] >= FEWEST_HOLDERS or rows >= _FEWEST_COPIES
    )
    first: dict[tuple[int, frozenset[str]], int] = {}
    groups = [
        first.setdefault((wording, shared.intersection(held.get(row, ()))), row)
        for row, wording in enumerate(wording_of)
    ]
    return Copies(wordings, np.array(groups, np.intp), shared)


def near_copies(texts: Sequence[str]) -> np.ndarray:
    """Return, for each text, the index of the first one in its group of copies."""
    return find_copies(texts).groups


def are_common(texts: Texts, wordings: np.ndarray) -> np.ndarray:
    """Return for each term whether texts of `FEWEST_HOLDERS` different `wordings` hold it."""
    tokens, holders = texts.tokens, np.repeat(wordings.astype(np.int32), np.diff(texts.offsets))
    for _ in range(FEWEST_HOLDERS - 1):
        # Each round takes one of every term's holders away.
        one_holder = np.zeros(len(texts.terms), np.int32)
        one_holder[tokens] = holders
        remains = holders != one_holder[tokens]
        tokens, holders = tokens[remains], holders[remains]
    return np.bincount(tokens, minlength=len(texts.terms)) > 0


def _first_of_wording(wordings: Texts, texts: Sequence[str]) -> np.ndarray:
    originals, wordless = wordings.originals(), np.flatnonzero(np.diff(wordings.offsets) == 0)
    originals[wordless] = wordless[
        Texts.of([words(texts[row]) for row in wordless.tolist()]).originals()
    ]
    distinct, wording_of = np.unique(originals, return_inverse=True)
    wordings = wordings.subset(distinct)
    _, first, group_of = np.unique(
        _groups(wordings)[wording_of], return_index=True, return_inverse=True
    )
    return first[group_of]


def _wordings(folded: Iterable[str]) -> Texts:
    """Most stretches between spaces recur, so each is split into words only once."""
    parts = stretches(folded)
    has_digit = np.fromiter(map(bool, map(_DIGIT.search, parts.terms)), bool, len(parts.terms))
    announces = np.array([part.strip("([:.") in _BEFORE_SERIAL for part in parts.terms], bool)
    bare = [_SERIAL.sub(" ", parts.terms[part]) for part in np.flatnonzero(has_digit).tolist()]
    found = scanned([*parts.terms, *bare, ""], OF_RAW_TEXT["words"])
    is_word = np.array([term not in _NO_WORDS for term in found.terms], np.int8)[found.tokens]
    entries = is_word, found.tokens, found.offsets.astype(np.int32)
    words_of = sparse.csr_array(entries, (len(found), len(found.terms) + 1))
    words_of.eliminate_zeros()

    bare_of = np.arange(len(parts.terms), dtype=np.int32)
    bare_of[has_digit] = len(parts.terms) + np.arange(len(bare))
    chosen = bare_of[parts.tokens]
    announced = 1 + np.flatnonzero(announces[parts.tokens[:-1]] & has_digit[parts.tokens[1:]])
    chosen[np.setdiff1d(announced, parts.offsets)] = len(found) - 1
    # Beside a single word, as in "error 1045", the number is what the text says.
    is_terse = np.diff(words_of[chosen].indptr[parts.offsets]) < 2
    np.copyto(chosen, parts.tokens, where=np.repeat(is_terse, np.diff(parts.offsets)))
    running = words_of[chosen]
    tokens = running.indices.astype(np.int32, copy=False)
    return Texts(found.terms, tokens, running.indptr[parts.offsets].astype(np.int64))


def _groups(wordings: Texts) -> np.ndarray:
    """A number for each wording, equal for those that a chain of near-copies links."""
    size, lengths = len(wordings), np.diff(wordings.offsets)
    pair_of, pairs = numbered_pairs(wordings)
    rarest = np.full((size, _RAREST), _NO_PAIR)
    _find_rarest(pair_of, wordings.offsets, np.zeros(len(pairs) + 1, np.int64), rarest)
    tally, links = np.zeros(len(pairs) + len(wordings.terms) + 1, np.int32), [np.empty((2, 0), int)]
    for met in _candidates(rarest, lengths):
        allowed = np.searchsorted(_LENGTHS, lengths[met].min(axis=0), side="right")
        close = np.ptp(lengths[met], axis=0) <= allowed
        _keep_close(wordings.tokens, wordings.offsets, met, allowed, tally, close)
        _keep_close(pair_of, wordings.offsets, met, 2 * allowed, tally, close)
        links.append(met[:, close])
    ones, others = np.concatenate(links, axis=1)
    graph = sparse.coo_array((np.ones(len(ones)), (ones, others)), shape=(size, size))
    groups = connected_components(graph, directed=False)[1]
    is_template = np.bincount(groups)[groups] > max(_FEW_WORDINGS, size / 10)
    return np.where(is_template, size + np.arange(size), groups)


def _candidates(rarest: np.ndarray, lengths: np.ndarray) -> Iterator[np.ndarray]:
    """Batches of long wordings that share a rare pair, as two rows of indices."""
    rows, places = np.nonzero((rarest != _NO_PAIR) & (lengths >= _LENGTHS[0])[:, None])
    keys = rarest[rows, places]
    order = np.lexsort((rows, lengths[rows], keys))
    rows, keys = rows[order], keys[order]
    for step in range(1, _MET + 1):
        shared = np.flatnonzero(keys[:-step] == keys[step:])
        yield np.stack([rows[shared], rows[shared + step]])


@kernel()
def _find_rarest(pair_of: Any, offsets: Any, counts: Any, rarest: Any) -> None:
    """Each text's distinct pairs with the least count, then number, as one key of both."""
    for pair in pair_of:
        counts[pair] += 1
    for row in range(len(rarest)):
        for at in range(offsets[row], offsets[row + 1] - 1):
            key = counts[pair_of[at]] << 32 | pair_of[at]
            for place in range(_RAREST if key < rarest[row, _RAREST - 1] else 0):
                if key == rarest[row, place]:
                    break
                if key < rarest[row, place]:
                    key, rarest[row, place] = rarest[row, place], key


@kernel()
def _keep_close(items: Any, offsets: Any, met: Any, allowed: Any, tally: Any, close: Any) -> None:
    """Two texts stay `close` if neither has more than the `allowed` items to itself."""
    for pair in range(len(close)):
        if close[pair]:
            one, other, shared = met[0, pair], met[1, pair], 0
            for at in range(offsets[one], offsets[one + 1]):
                tally[items[at]] += 1
            for at in range(offsets[other], offsets[other + 1]):
                if tally[items[at]]:
                    tally[items[at]] -= 1
                    shared += 1
            for at in range(offsets[one], offsets[one + 1]):
                tally[items[at]] = 0
            for row in (one, other):
                close[pair] &= offsets[row + 1] - offsets[row] - shared <= allowed[pair]


def with_groups(corpus: Corpus) -> Corpus:
    """With the groups of copies among its raw texts, if there are any."""
    groups = near_copies(corpus.raw)
    return replace(corpus, groups=groups) if len(np.unique(groups)) < len(groups) else corpus
