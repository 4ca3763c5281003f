"""The tokenizer of new models: one token for the spellings that readers take for one word.

Model files depend on its exact output.
"""

import html
import re
import unicodedata
from html.entities import html5

from termwise.core.lazy import unicode_pattern
from termwise.text.words import INVISIBLE, words

URL, EMAIL, USER, NUMBER = STAND_INS = ("_url_", "_email_", "_user_", "_number_")

_TAG = re.compile(
    r"</?(?:a|b|blockquote|body|br|code|div|em|font|h[1-6]|hr|html|i|img|li|ol|p|pre|span|strong"
    r"|table|tbody|td|th|tr|u|ul)(?:\s[^<>=]*=[^<>]*|\s*/?)>",
    re.IGNORECASE,
)
# The semicolon is required, or "this&nothing" would hold `&not`.
_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z][a-zA-Z0-9]*;)")
# The patterns look behind, so that a long run of letters is tried once, and not from each letter.
_URL = re.compile(
    r"(?:(?:https?|ftp)://|(?<![\w.-])(?:www\.(?=\w)|[\w.-]+\.(?:com|org|net|edu|gov|io|co|ly)/))"
    r"(?:[!#-;=?-~]*[\w/=#])?",
    re.ASCII,
)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+", re.ASCII)
_USER = re.compile(r"(?<!\w)@\w*[a-z]\w*", re.ASCII)
_NUMBER = re.compile(
    r"\b(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=[a-f]*\d)[0-9a-f]{16,}|\d{7,})\b",
    re.ASCII,
)
_HEX_AS_ZERO = bytes.maketrans(b"123456789abcdef", b"0" * 15)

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


def folded_word(word: str) -> str | None:
    """The token that an entry of a vector file spells, or None if it is more than one word.

    Several entries may give one token. Prefer the one that equals it, and else the first.
    """
    spelling = respelt(word)
    return spelling if spelling in words(spelling) else None


def folded_text(text: str) -> str:
    """Blind to case, HTML and optional marks, and with stand-ins for addresses."""
    text = respelt(text)
    # Each test is many times as fast as the search that it spares.
    if "/" in text or "@" in text or "www." in text:
        text = _with_addresses(text, "\n ")
    if _may_hold_number(text):
        lines = text.split("\n")
        text = "\n".join(
            [_NUMBER.sub(f" {NUMBER} ", x) if _may_hold_number(x) else x for x in lines]
        )
    return text


def _may_hold_number(text: str) -> bool:
    return b"0000000" in text.encode("ascii", "replace").translate(_HEX_AS_ZERO)


def _with_addresses(text: str, separators: str) -> str:
    """Narrowed down by each separator in turn to the parts that may hold one."""
    if not separators:
        return _address(text)
    finer, parts = separators[1:], text.split(separators[0])
    return separators[0].join(
        [_with_addresses(p, finer) if "/" in p or "@" in p or "www." in p else p for p in parts]
    )


def _address(part: str) -> str:
    part = _URL.sub(f" {URL} ", part) if "/" in part or "www." in part else part
    return _USER.sub(f" {USER} ", _EMAIL.sub(f" {EMAIL} ", part)) if "@" in part else part


def respelt(text: str) -> str:
    """Blind to case, HTML and optional marks."""
    if "<" in text:
        text = _TAG.sub(" ", text)
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    text = text.replace("`", "'")
    if text.isascii():
        return text.lower()
    text = _SIGNS.sub(lambda match: "'" if match[1] else " ", INVISIBLE.sub("", text))
    text = unicodedata.normalize("NFKC", text)
    if _TURKISH.search(text) and not _ROMANIAN.search(text):
        text = _WORD.sub(_with_dotless_i, text)
    text = unicodedata.normalize("NFC", text.replace("İ", "i").casefold())
    text = _GREEK.sub(_plain_greek, _OPTIONAL.sub("", text))
    return _VARIANT.sub(lambda match: _SAME_LETTER.get(match[0]) or str(int(match[0])), text)


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    return html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, f"&{name}")


def _with_dotless_i(match: re.Match[str]) -> str:
    """In Turkish, I is the capital of another letter than i. "It" or "Intel" may be foreign."""
    word = match[0]
    is_turkish = (len(word) > 1 and word.isupper()) or _TURKISH.search(word)
    return word.replace("I", "\u0131") if is_turkish else word


def _plain_greek(match: re.Match[str]) -> str:
    """Greek capitals are written without accents, so no word can keep them."""
    word = _MARK.sub("", unicodedata.normalize("NFD", match[0]))
    return word[:-1] + "\u03c2" if len(word) > 1 and word[-1] == "\u03c3" else word
