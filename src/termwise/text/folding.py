"""One form for the spellings that readers take for one word.

Model files depend on its exact output.
"""

import html
import re
import unicodedata
from collections.abc import Callable
from html.entities import html5

from termwise.core.lazy import unicode_pattern
from termwise.text.words import INVISIBLE, words

_TAG = re.compile(
    r"</?(?:a|b|blockquote|body|br|code|div|em|font|h[1-6]|hr|html|i|img|li|ol|p|pre|span|strong"
    r"|table|tbody|td|th|tr|u|ul)(?:\s[^<>=]*=[^<>]*|\s*/?)>",
    re.IGNORECASE,
)
_TARGET = re.compile(r"""href\s*=\s*["']?(?:mailto:|(?=https?://))([^\s"'>]+)""", re.IGNORECASE)
# The semicolon is required, or "this&nothing" would hold `&not`.
_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z][a-zA-Z0-9]*;)")

# Before NFKC, which would turn the last two into letters and the acute accent into a space.
_SIGNS = re.compile("([\u2018\u2019\u02bc\u00b4\u2032\u05f3\x92])|[\u2122\u2120]")
_OPTIONAL = unicode_pattern(
    # Vowel and chant marks of the Arabic, Hebrew and Syriac scripts, and the stretching stroke.
    r"[[\u0591-\u05c7\u0610-\u061a\u064b-\u0652\u0670\u06d6-\u06ed\u0730-\u074a]&&\p{Mn}]|\u0640"
    # Lines under, over, through and around letters.
    r"|[\u0305\u0332-\u0338\u033f\p{Me}]"
    # Stress marks. Letters of their own, such as the Macedonian gje, are composed by now.
    r"|(?<=\p{Cyrillic})[\u0300\u0301]",
)
_GREEK = unicode_pattern(r"\p{Greek}[\p{Greek}\p{M}]*")
_MARK = unicode_pattern(r"\p{M}")
_SAME_LETTER = {
    "\u0153": "oe",
    "\u0451": "\u0435",  # Russian is mostly written without the dots
    **{"\u0219": "\u015f", "\u021b": "\u0163"},  # Romanian, with a comma or a cedilla
    **dict.fromkeys("\u0622\u0623\u0625\u0671", "\u0627"),  # alef, with or without its sign
    **{"\u06cc": "\u064a", "\u06a9": "\u0643"},  # yeh and kaf of Persian and Arabic keyboards
}
_VARIANT = re.compile(rf"[{''.join(_SAME_LETTER)}]|(?![0-9])\d")
_TURKISH = re.compile("[ğĞşŞ\u0131İ]")
_ROMANIAN = re.compile("[ăĂţŢțȚ]")
_WORD = re.compile(r"\w+")


def without_markup(text: str) -> str:
    """Return the text with spaces for HTML's common tags, and characters for its entities."""
    if "<" in text:
        text = _TAG.sub(" ", text)
    return _ENTITY.sub(_character, text) if "&" in text else text


def respelt(text: str) -> str:
    """Return the text in lower case, without HTML and without marks that writers may leave out."""
    text = without_markup(text).replace("`", "'")
    if text.isascii():
        return text.lower()
    text = _SIGNS.sub(lambda match: "'" if match[1] else " ", INVISIBLE.sub("", text))
    text = unicodedata.normalize("NFKC", text)
    if _TURKISH.search(text) and not _ROMANIAN.search(text):
        text = _WORD.sub(_with_dotless_i, text)
    text = unicodedata.normalize("NFC", text.replace("İ", "i").casefold())
    text = _GREEK.sub(_plain_greek, _OPTIONAL.sub("", text))
    return _VARIANT.sub(lambda match: _SAME_LETTER.get(match[0]) or str(int(match[0])), text)


def respelt_alike(text: str) -> str:
    """Return the text `respelt`, but with the targets of HTML links, and one Turkish i for both.

    Both can be the small form of I, and a text need not show which language it is in.
    """
    if "<" in text:
        text = _TAG.sub(lambda tag: f" {' '.join(_TARGET.findall(tag[0]))} ", text)
    return respelt(text).replace("\u0131", "i")


def folded_word(word: str, respell: Callable[[str], str] = respelt) -> str | None:
    """Return the token that an entry of a vector file spells, or None if it is several words.

    Several entries may give one token. Prefer the one that equals it, and else the first.
    """
    spelling = respell(word)
    return spelling if spelling in words(spelling) else None


def _character(entity: re.Match[str]) -> str:
    """Return what an HTML entity stands for. An unknown one stays as it is."""
    name = entity[1]
    return html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, f"&{name}")


def _with_dotless_i(match: re.Match[str]) -> str:
    """Return a word of a Turkish text with the dotless i, whose capital is I, in place of each I.

    A word such as "It" or "Intel" may be foreign, and stays.
    """
    word = match[0]
    is_turkish = (len(word) > 1 and word.isupper()) or _TURKISH.search(word)
    return word.replace("I", "\u0131") if is_turkish else word


def _plain_greek(match: re.Match[str]) -> str:
    """Return a Greek word without its accents, as capitals are written without them."""
    word = _MARK.sub("", unicodedata.normalize("NFD", match[0]))
    ends_in_sigma = len(word) > 1 and word[-1] == "\u03c3"
    return word[:-1] + "\u03c2" if ends_in_sigma else word
