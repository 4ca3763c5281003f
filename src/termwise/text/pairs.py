"""Number the pairs of neighbouring words in many texts."""

import numpy as np

from termwise.text.columns import pair_keys
from termwise.text.corpus import Texts
from termwise.text.key_table import KeyTable

_AT_ONCE = 1 << 18


def numbered_pairs(texts: Texts) -> tuple[np.ndarray, np.ndarray]:
    """The number of the pair that each token starts, or -1; and each number's two terms."""
    table, tokens = KeyTable(), texts.tokens
    pair_of = np.zeros(len(tokens), np.int32)
    pair_of[texts.offsets[texts.offsets > 0] - 1] = -1
    for start in range(0, len(tokens), _AT_ONCE):
        places = start + np.flatnonzero(pair_of[start : start + _AT_ONCE] == 0)
        keys = pair_keys(tokens[places], tokens[places + 1])
        pair_of[places] = table.number(keys.view(np.uint64))
    keys = table.keys()
    return pair_of, np.column_stack([keys >> 32, keys & 0xFFFFFFFF]).astype(np.int32)
