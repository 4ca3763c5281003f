"""Number the pairs of neighbouring words in many texts."""

import numpy as np

from termwise.core.jit import kernel
from termwise.core.simd import prefetch
from termwise.text.corpus import Texts

# What lies at a place is fetched from memory this many steps before it is needed.
_AHEAD = 32


def numbered_pairs(texts: Texts) -> tuple[np.ndarray, np.ndarray]:
    """Return the number of the pair that each token starts, and pairs × their two terms.

    Pairs are numbered as they first come. A text's last token starts none, and gets -1.
    """
    tokens = texts.tokens.astype(np.int32, copy=False)
    place_type: type[np.integer] = np.int32 if len(tokens) < 2**31 else np.int64
    pair_of = np.zeros(len(tokens), place_type)
    pair_of[texts.offsets[texts.offsets > 0] - 1] = -1
    places = np.empty(len(tokens), place_type)
    ends = np.zeros(len(texts.terms) + 1, np.int64)
    _sort_by_term(tokens, pair_of, ends, places)
    count = _number_pairs(tokens, places, ends, np.full(len(texts.terms), -1, place_type), pair_of)
    first_places = places[:count]
    pairs = np.column_stack([tokens[first_places], tokens[first_places + 1]])
    return pair_of.astype(np.int32, copy=False), pairs


@kernel()
def _sort_by_term(
    tokens: np.ndarray, pair_of: np.ndarray, ends: np.ndarray, places: np.ndarray
) -> None:
    """List the `places` where a pair starts, term by term, and where each term's list `ends`."""
    for place in range(len(tokens)):
        ends[tokens[place] + 1] += pair_of[place] >= 0
    for term in range(1, len(ends)):
        ends[term] += ends[term - 1]
    for place in range(len(tokens)):
        if pair_of[place] >= 0:
            places[ends[tokens[place]]] = place
            ends[tokens[place]] += 1


@kernel()
def _number_pairs(
    tokens: np.ndarray, places: np.ndarray, ends: np.ndarray, seen: np.ndarray, pair_of: np.ndarray
) -> int:
    """Fill `pair_of`, and return the number of pairs. `places` then starts with each one's first.

    The pairs that start with one term differ only by their second, so an entry of `seen` for each
    term does the work of a hash table, which would not fit into the processor's cache.
    """
    start = 0
    for term in range(len(seen)):
        for at in range(start, ends[term]):
            soon = places[min(at + _AHEAD, ends[-1] - 1)]
            prefetch(tokens, soon)
            prefetch(pair_of, soon)
            second = tokens[places[at] + 1]
            if seen[second] < start:
                seen[second] = at
            pair_of[places[at]] = places[seen[second]]
        start = ends[term]
    # So far, each token knows the place where its pair first comes.
    count = 0
    for place in range(len(tokens)):
        if pair_of[place] == place:
            places[count] = place
            pair_of[place] = count
            count += 1
        elif pair_of[place] >= 0:
            pair_of[place] = pair_of[pair_of[place]]
    return count
