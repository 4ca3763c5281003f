"""The tokenizer for raw text in any script. Model files depend on its exact output."""

import re
import unicodedata

from termwise.core.lazy import unicode_pattern

# The same as \w+(?:'\w+)*, but a word without an apostrophe is spared setting up the repeat.
_ASCII_TOKEN = r"\w+(?:'\w+(?:'\w+)*|)|[!?$]"
PUNCTUATION = '"#%&()*+,-./:;<=>@[]^|~'
_SIGNS = f"{PUNCTUATION}!?$"
# Of a run of one mark, the last two are a token.
_RUNS = "|".join(rf"{mark}{mark}?(?!{mark})" for mark in map(re.escape, PUNCTUATION))
_MARKS = f"(?=[{re.escape(PUNCTUATION)}])(?:{_RUNS})"
# Without and with punctuation. Taking in the space before a token spares a failed match there.
_ASCII_PATTERNS = [re.compile(f" ?({_ASCII_TOKEN}{more})", re.ASCII) for more in ("", f"|{_RUNS}")]

UNSPACED = (
    r"[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&\p{L}]"
)
SPACED_LETTER = rf"[[\p{{L}}\p{{N}}_]--{UNSPACED}]"
_WORD = rf"{SPACED_LETTER}[{SPACED_LETTER}\p{{M}}]*"
SYMBOL = r"[!?\p{Sc}\p{So}]"
_PATTERNS = [
    unicode_pattern(rf"({_WORD}(?:'{_WORD})*|{SYMBOL}{more})|((?:{UNSPACED}\p{{M}}*)+)")
    for more in ("", f"|{_MARKS}")
]
# Quotation marks and dashes, and the full stops, commas and question marks of other scripts.
_LIKE = {
    '"': "\u201c\u201d\u201e\u00ab\u00bb\u300c\u300d",
    "-": "\u2010\u2012\u2013\u2014\u2212",
    ".": "\u3002\u0964\u06d4",
    ",": "\u3001\u060c",
    "?": "\u061f",
}
_PLAIN_MARK = {variant: mark for mark, variants in _LIKE.items() for variant in variants}
_OTHER_MARK = re.compile(f"[{''.join(_PLAIN_MARK)}]")
_CHARACTER = unicode_pattern(r"\P{M}\p{M}*")
# Soft hyphens, joiners, direction marks and the like. The zero-width space does part words.
INVISIBLE = unicode_pattern(r"[\p{Default_Ignorable_Code_Point}--\u200b]")
_APOSTROPHE = re.compile("[\u2019\u02bc\u00b4]")


def is_word(token: str) -> bool:
    """Return whether a token is more than ASCII punctuation or a sign."""
    return token[:1] not in _SIGNS


def normalized(text: str, punctuation: bool) -> str:
    """Return the text in NFKC and lower case, with plain apostrophes and any `punctuation`."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _APOSTROPHE.sub("'", INVISIBLE.sub("", text)))
        if punctuation:
            text = _OTHER_MARK.sub(lambda match: _PLAIN_MARK[match[0]], text)
    # Lower-casing the Turkish dotted capital I leaves a second dot.
    return text.lower().replace("i\u0307", "i")


def words(text: str, punctuation: bool = False) -> list[str]:
    """Return the lower-cased NFKC words, plus `!`, `?`, currency signs, emoji and other symbols.

    Scripts written without spaces give each character and each pair of neighbours.
    """
    text = normalized(text, punctuation)
    if text.isascii():
        return _ASCII_PATTERNS[punctuation].findall(text)
    tokens = []
    for word, unspaced in _PATTERNS[punctuation].findall(text):
        if word:
            tokens.append(word)
        else:
            characters = _CHARACTER.findall(unspaced)
            tokens += [*characters, *map(str.__add__, characters, characters[1:])]
    return tokens
