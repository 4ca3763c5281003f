"""Which spellings of a label mean one class."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

# 1.0, 1,00 and +1 are 1, but 1,000 may be a thousand.
_WHOLE_NUMBER = re.compile(r"\+?(-?\d+)(?:[.,](?!000$)0+)?")
# Between digits it counts: 1_12 is not 11_2.
_IDLE_SPACE = re.compile(r"(?<!\d) | (?!\d)")


def trimmed(label: str) -> str:
    """Return the label without padding, with single spaces and in Unicode's composed form."""
    return unicodedata.normalize("NFC", " ".join(label.strip("\0\x1a\u200b").split()))


@lru_cache(maxsize=4096)
def label_key(label: str) -> str:
    """Return a key that ignores case, spaces, underscores, a last full stop, and .0 in 1.0."""
    folded = unicodedata.normalize("NFKC", trimmed(label)).casefold().replace("\u200b", "")
    key = _IDLE_SPACE.sub("", " ".join(folded.replace("_", " ").split())).removesuffix(".")
    number = _WHOLE_NUMBER.fullmatch(key)
    return number[1] if number else key or trimmed(label)


def class_names(labels: Iterable[str], classes: Iterable[str] = ()) -> dict[str, str]:
    """Return the class of each of the labels, and of each of the known `classes`.

    A class is named by the first of `classes` that spells it, or else by its commonest spelling.
    """
    classes = list(classes)
    counts = Counter(labels)
    spellings = Counter[str]()
    for label, count in counts.items():
        spellings[trimmed(label)] += count
    commonest = sorted(spellings, key=lambda name: (-spellings[name], len(name), name))
    name_of_key: dict[str, str] = {}
    for name in (*classes, *commonest):
        name_of_key.setdefault(label_key(name), name)
    return {label: name_of_key[label_key(label)] for label in (*classes, *counts)}
