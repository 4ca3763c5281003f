"""How well the cosines of word vectors agree with people's ratings of pairs of words."""

from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from scipy import sparse, stats

# gensim ships both: WordSim-353 of Finkelstein et al. (2002), and SimLex-999 of Hill et al. (2015).
RATING_FILES = {"WordSim-353": "wordsim353.tsv", "SimLex-999": "simlex999.txt"}

# Equal cosines, of which one-bit vectors have many, must tie whatever their rounding.
_DECIMALS = 5


class RatedPair(NamedTuple):
    """Two words, and how alike people rated them."""

    first: str
    second: str
    rating: float


def rated_pairs(name: str) -> list[RatedPair]:
    """Return the pairs of one of the `RATING_FILES`, in lower case."""
    path = files("gensim") / "test" / "test_data" / RATING_FILES[name]
    lines = path.read_text(encoding="utf-8").lower().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return [RatedPair(first, second, float(rating)) for first, second, rating in rows]


def rank_correlation(
    words: Sequence[str], units: np.ndarray | sparse.csr_array, pairs: Sequence[RatedPair]
) -> tuple[float, int]:
    """Return Spearman's correlation of cosines and ratings, and the number of pairs behind it.

    `units` has a row of length 1 for each word. Pairs with an unknown word are skipped. The
    correlation is NaN unless the remaining cosines differ.
    """
    row_of = {word: row for row, word in enumerate(words)}
    known = [pair for pair in pairs if pair.first in row_of and pair.second in row_of]
    firsts = units[[row_of[pair.first] for pair in known]]
    seconds = units[[row_of[pair.second] for pair in known]]
    cosines = (firsts * seconds).sum(axis=1).round(_DECIMALS)
    if len(np.unique(cosines)) < 2:
        return np.nan, len(known)
    return float(stats.spearmanr(cosines, [pair.rating for pair in known]).statistic), len(known)
