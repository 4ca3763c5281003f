"""What a tokenizer makes of each character, learned by asking it, for compiled code to look up."""

import sys
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

import numpy as np

from termwise.core.lazy import unicode_pattern
from termwise.text.words import SPACED_LETTER, SYMBOL, UNSPACED, normalized

# A character's kind. What becomes of a `HARD` one depends on its neighbours. Marks that stack are
# sorted by Unicode, so two in a row are hard too.
UNKNOWN, HARD, DROPPED, PLAIN, IDEOGRAPH, MARK, STACKING_MARK = range(7)
LONGEST_SPELLING = 8

# What can merge with the character before it, and Greek with its final sigma.
_DEPENDENT = unicode_pattern(r"[\p{NFC_Quick_Check=Maybe}\p{Greek}]")
_KIND = unicode_pattern(rf"({UNSPACED})|(\p{{M}})")
_SYMBOL = unicode_pattern(rf"[{SYMBOL}--\p{{ASCII}}]")
_GAP = unicode_pattern(rf"[^{SPACED_LETTER}{SYMBOL}!-~]")


class Characters:
    """A table that gives, by code point, each character's kind and what it is folded into.

    An entry of `spellings` is UTF-8, with its first byte lowest. `is_local` says that no character
    changes how the other words of its text are folded.
    """

    def __init__(self, respell: Callable[[str], str], punctuation: bool) -> None:
        self._respell = respell
        self._punctuation = punctuation
        # Pages that stay untouched cost nothing.
        self.kinds = np.zeros(sys.maxunicode + 1, np.uint8)
        self.spellings = np.zeros(sys.maxunicode + 1, np.uint64)
        for code in range(128):
            self.spellings[code] = ord(respell(chr(code)).lower())
        self.kinds[:128] = PLAIN
        self.is_local = not self._reaches_other_words("\u011f")

    def learn(self, characters: Iterable[str]) -> None:
        """Fill in the entries of those characters that are still unknown."""
        for character in characters:
            code = ord(character)
            if self.kinds[code] == UNKNOWN:
                kind, spelling = self._entry(character)
                # The kind comes last, as another thread may be reading.
                self.spellings[code] = int.from_bytes(spelling, "little")
                self.kinds[code] = kind

    def _reaches_other_words(self, character: str) -> bool:
        """Return whether it makes a text Turkish, which changes the small form of I."""
        return not self._respell(f"{character} II").lower().endswith("ii")

    def _entry(self, character: str) -> tuple[int, bytes]:
        """Return a character's kind, and the bytes that it is folded into."""
        plain = normalized(self._respell(character), self._punctuation)
        first = unicodedata.normalize("NFKD", character)[0]
        if _DEPENDENT.search(character + first + plain) or self._reaches_other_words(character):
            return HARD, b""
        if not plain:
            return DROPPED, b""
        if special := _KIND.search(plain):
            if len(plain) > 1:
                return HARD, b""
            if special[1]:
                return IDEOGRAPH, plain.encode()
            return STACKING_MARK if unicodedata.combining(plain) else MARK, plain.encode()
        spelling = _SYMBOL.sub(r" \g<0> ", _GAP.sub(" ", plain)).encode()
        return (PLAIN, spelling) if len(spelling) <= LONGEST_SPELLING else (HARD, b"")


# One table serves all models and indexes that spell alike.
characters_of = cache(Characters)
