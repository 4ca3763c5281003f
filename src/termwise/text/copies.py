"""Find texts that are copies of one another, so that a split can keep them on one side."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import count, repeat

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from termwise.text.corpus import Corpus
from termwise.text.folding import STAND_INS, folded_text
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
_PAIRS_AT_ONCE = 20_000


def near_copies(texts: Sequence[str]) -> np.ndarray:
    """For each text, the index of the first one in its group of copies.

    Copies have the same words but for addresses and serial numbers or, if long, but for a word
    or two.
    """
    terms: dict[str, int] = defaultdict(count().__next__)
    wordings: dict[bytes, int] = defaultdict(count().__next__)

    def packed(tokens: list[str]) -> bytes:
        return array("i", map(terms.__getitem__, tokens)).tobytes()

    # Most stretches between spaces recur, so each is split into words only once.
    whole = cache(lambda part: packed(_words_of(part)))
    bare = cache(lambda part: packed(_words_of(_SERIAL.sub(" ", part))))

    def wording(text: str) -> bytes:
        parts = (plain := folded_text(text)).split()
        # Beside a single word, as in "error 1045", the number is what the text says.
        if _DIGIT.search(plain) and len(found := b"".join(map(bare, _unannounced(parts)))) > 4:
            return found
        return b"".join(map(whole, parts)) or packed(words(text))

    wording_of = np.array([wordings[wording(text)] for text in texts], np.intp)
    groups = _groups(list(wordings))[wording_of] if terms else wording_of
    _, first, group_of = np.unique(groups, return_index=True, return_inverse=True)
    return first[group_of]


def _words_of(plain: str) -> list[str]:
    return [token for token in words(plain) if token not in _NO_WORDS]


def _unannounced(parts: list[str]) -> list[str]:
    """Without the numbers that follow a word such as "ticket"."""
    before = ["", *map(str.strip, parts[:-1], repeat("([:."))]
    if _BEFORE_SERIAL.isdisjoint(before):
        return parts
    pairs = zip(before, parts, strict=True)
    return [part for word, part in pairs if not (word in _BEFORE_SERIAL and _DIGIT.search(part))]


def _groups(wordings: list[bytes]) -> np.ndarray:
    """A number for each wording, equal for those that a chain of near-copies links."""
    size = len(wordings)
    tokens = np.frombuffer(b"".join(wordings), np.int32).astype(np.int64)
    lengths = np.array([len(wording) // 4 for wording in wordings])
    owners = np.repeat(np.arange(size), lengths)
    inner = owners[1:] == owners[:-1]
    singles = _occurrences(owners, tokens, size)
    neighbours = (tokens[:-1] << 32 | tokens[1:])[inner]
    pairs = _occurrences(owners[1:][inner], _rarest_first(neighbours), size)

    links = [np.empty((2, 0), np.intp)]
    for met in _candidates(pairs, lengths):
        allowed = np.searchsorted(_LENGTHS, lengths[met].min(axis=0), side="right")
        close = np.ptp(lengths[met], axis=0) <= allowed
        met, allowed = met[:, close], allowed[close]
        close = (_unshared(singles, met) <= allowed) & (_unshared(pairs, met) <= 2 * allowed)
        links.append(met[:, close])
    ones, others = np.concatenate(links, axis=1)
    graph = sparse.coo_array((np.ones(len(ones)), (ones, others)), shape=(size, size))
    groups = connected_components(graph, directed=False)[1]
    is_template = np.bincount(groups)[groups] > max(_FEW_WORDINGS, size / 10)
    return np.where(is_template, size + np.arange(size), groups)


def _rarest_first(items: np.ndarray) -> np.ndarray:
    """The items, numbered anew from the rarest on."""
    _, kinds, counts = np.unique(items, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(counts, kind="stable"))[kinds]


def _occurrences(owners: np.ndarray, items: np.ndarray, size: int) -> sparse.csr_array:
    """Wordings × items, as counts. Each row lists its items in order."""
    entries = (np.ones(len(items), np.int32), (owners, items))
    return sparse.csr_array(entries, shape=(size, items.max(initial=0) + 1))


def _candidates(pairs: sparse.csr_array, lengths: np.ndarray) -> Iterator[np.ndarray]:
    """Batches of long wordings that share a rare pair, as two rows of indices."""
    rows = np.repeat(np.flatnonzero(lengths >= _LENGTHS[0]), _RAREST)
    places = pairs.indptr[rows] + np.arange(len(rows)) % _RAREST
    inside = places < pairs.indptr[rows + 1]
    rows, keys = rows[inside], pairs.indices[places[inside]]
    order = np.lexsort((rows, lengths[rows], keys))
    rows, keys = rows[order], keys[order]
    for step in range(1, _MET + 1):
        met = np.stack([rows[:-step], rows[step:]])[:, keys[:-step] == keys[step:]]
        for start in range(0, met.shape[1], _PAIRS_AT_ONCE):
            yield met[:, start : start + _PAIRS_AT_ONCE]


def _unshared(counts: sparse.csr_array, met: np.ndarray) -> np.ndarray:
    """How many items the one or the other of two wordings has to itself, whichever is more."""
    difference = counts[met[0]] - counts[met[1]]
    return (abs(difference).sum(axis=1) + abs(difference.sum(axis=1))) // 2


def with_groups(corpus: Corpus) -> Corpus:
    """With the groups of copies among its raw texts, if there are any."""
    groups = near_copies(corpus.raw)
    return replace(corpus, groups=groups) if len(np.unique(groups)) < len(groups) else corpus
