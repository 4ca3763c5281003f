"""Tokenizers by name. Stored files record the name, so none may change."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from termwise.text.addresses import shared_parts, with_stand_ins
from termwise.text.folding import respelt, respelt_alike
from termwise.text.hashes import word_hash
from termwise.text.words import words

_LETTERS = re.compile(r"[^\W\d]+")
_LATIN_OR_DIGIT = re.compile(r"[a-z]+|[0-9]")
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_DIGIT_NAMES = {str(digit): name for digit, name in enumerate(_DIGITS)}


def letters(text: str) -> list[str]:
    """Return the lower-cased runs of word characters other than digits."""
    return _LETTERS.findall(text.lower())


def spelt(text: str) -> list[str]:
    """Return the lower-cased runs of a to z, with each digit spelt out."""
    return [_DIGIT_NAMES.get(token, token) for token in _LATIN_OR_DIGIT.findall(text.lower())]


@dataclass(frozen=True)
class OfRawText:
    """A tokenizer for users' texts. `scanning.py` gives the same words from compiled code."""

    respell: Callable[[str], str]  # the first step, which gives one form to a word's spellings
    name: str = ""
    punctuation: bool = False  # whether marks such as the comma are words
    stand_ins: bool = False  # whether words such as `_url_` replace addresses and long numbers
    shared: frozenset[int] = frozenset()  # the hashes of the parts of addresses that stay words

    def __call__(self, text: str) -> list[str]:
        """Return the text's words."""
        return words(self.fold(text), self.punctuation)

    def fold(self, text: str) -> str:
        """Return the text as it is to be split into words."""
        text = self.respell(text)
        if not self.stand_ins:
            return text
        remainder = partial(shared_parts, self._is_shared) if self.shared else None
        return with_stand_ins(text, remainder)

    def _is_shared(self, part: str) -> bool:
        return word_hash(part) in self.shared


# What new models use: the second if their method asks for punctuation.
NEWEST, NEWEST_PUNCTUATED = "folded-2", "punctuated-2"
OF_RAW_TEXT = {
    tokenizer.name: tokenizer
    for tokenizer in (
        OfRawText(str, "words"),
        OfRawText(respelt, "folded", stand_ins=True),
        OfRawText(respelt, "punctuated", punctuation=True, stand_ins=True),
        OfRawText(respelt_alike, NEWEST, stand_ins=True),
        OfRawText(respelt_alike, NEWEST_PUNCTUATED, punctuation=True, stand_ins=True),
    )
}
TOKENIZERS: dict[str, Callable[[str], list[str]]] = {
    "whitespace": str.split,
    "letters": letters,
    "spelt": spelt,
    **OF_RAW_TEXT,
}
