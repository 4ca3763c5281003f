"""Tokenizers by name. Stored files record the name, so none may change."""

import re
from collections.abc import Callable

from termwise.text.folding import folded
from termwise.text.words import words

_LETTERS = re.compile(r"[^\W\d]+")
_LATIN_OR_DIGIT = re.compile(r"[a-z]+|[0-9]")
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_DIGIT_NAMES = {str(digit): name for digit, name in enumerate(_DIGITS)}


def letters(text: str) -> list[str]:
    """Lower-cased runs of word characters other than digits."""
    return _LETTERS.findall(text.lower())


def spelt(text: str) -> list[str]:
    """Lower-cased runs of a to z, with each digit spelt out."""
    return [_DIGIT_NAMES.get(token, token) for token in _LATIN_OR_DIGIT.findall(text.lower())]


TOKENIZERS: dict[str, Callable[[str], list[str]]] = {
    "whitespace": str.split,
    "letters": letters,
    "spelt": spelt,
    "words": words,
    "folded": folded,
}
# What new models use.
NEWEST = "folded"
