"""Bring the content of an older model file up to the present format."""

from typing import Any

import numpy as np

from termwise.models.stored import ModelContent
from termwise.text.columns import NO_PAIRS
from termwise.text.hashes import column_hashes, word_hashes

_KIND_OF_METHOD = {
    **dict.fromkeys(("bow", "lsa", "elsa"), "linear"),
    **dict.fromkeys(("scm", "wmd"), "neighbors"),
}
_FIRST_READING = {"shortest_piece": 4, "longest_piece": 4, "edges": False, "least_length": 0.0}


def migrate(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    """Change the header and the arrays in place. The model answers as it did."""
    if header["version"] < 2:
        header.setdefault("kind", _KIND_OF_METHOD.get(header["method"], header["method"]))
        header.setdefault("measure", "cosine" if "similarity_data" in arrays else "wmd")
        header.setdefault("reading", _FIRST_READING)
    if header["version"] < 3:
        # These files spell out their words, and hold no record of their training texts.
        content = ModelContent(header, arrays)
        terms = content.names("terms")
        header["pairs"] = "pairs" in arrays
        pairs = content.indices("pairs", len(terms), None, 2) if header["pairs"] else NO_PAIRS
        arrays["columns"] = column_hashes(terms, pairs)
        arrays["addresses"] = np.empty(0, np.uint64)
        if header["kind"] == "wordsum":
            arrays["pieces"] = word_hashes(content.names("pieces"))
