"""The tokenizer for raw text in any script. Model files depend on its exact output."""

import re
import unicodedata

from termwise.core.lazy import unicode_pattern

_ASCII_TOKEN = re.compile(r"\w+(?:'\w+)*|[!?$]", re.ASCII)

_UNSPACED = (
    r"[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&\p{L}]"
)
_START = rf"[[\p{{L}}\p{{N}}_]--{_UNSPACED}]"
_WORD = rf"{_START}[{_START}\p{{M}}]*"
_SYMBOL = r"[!?\p{Sc}\p{So}]"
_TOKEN = unicode_pattern(rf"({_WORD}(?:'{_WORD})*|{_SYMBOL})|((?:{_UNSPACED}\p{{M}}*)+)")
_CHARACTER = unicode_pattern(r"\P{M}\p{M}*")
# Soft hyphens, joiners, direction marks and the like. The zero-width space does part words.
INVISIBLE = unicode_pattern(r"[\p{Default_Ignorable_Code_Point}--\u200b]")
_APOSTROPHE = re.compile("[\u2019\u02bc\u00b4]")


def words(text: str) -> list[str]:
    """Lower-cased NFKC words, plus `!`, `?`, currency signs, emoji and other symbols.

    Scripts written without spaces give each character and each pair of neighbours.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _APOSTROPHE.sub("'", INVISIBLE.sub("", text)))
    # Lower-casing the Turkish dotted capital I leaves a second dot.
    text = text.lower().replace("i\u0307", "i")
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    tokens = []
    for word, unspaced in _TOKEN.findall(text):
        if word:
            tokens.append(word)
        else:
            characters = _CHARACTER.findall(unspaced)
            tokens += [*characters, *map(str.__add__, characters, characters[1:])]
    return tokens
