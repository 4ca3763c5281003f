"""Tokenizers by name. Stored files record the name, so none may change."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from termwise.text.folding import folded_text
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


@dataclass(frozen=True)
class OfRawText:
    """A tokenizer for users' texts. `scanning.py` gives the same words from compiled code."""

    fold: Callable[[str], str]
    punctuation: bool = False

    def __call__(self, text: str) -> list[str]:
        return words(self.fold(text), self.punctuation)


OF_RAW_TEXT = {
    "words": OfRawText(str),
    "folded": OfRawText(folded_text),
    "punctuated": OfRawText(folded_text, punctuation=True),
}
TOKENIZERS: dict[str, Callable[[str], list[str]]] = {
    "whitespace": str.split,
    "letters": letters,
    "spelt": spelt,
    **OF_RAW_TEXT,
}
# What new models use, unless their method asks for punctuation.
NEWEST = "folded"
