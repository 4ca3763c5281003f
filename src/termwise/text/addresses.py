"""Links, emails, handles and long numbers, and the parts of them that texts may share.

Model files depend on the exact output, and `address_scanning.py` must give the same.
"""

import re
from collections.abc import Callable

URL, EMAIL, USER, NUMBER = STAND_INS = ("_url_", "_email_", "_user_", "_number_")
# With a slash after it, a host that ends in one of these is a link. Each has two or three letters.
TOP_DOMAINS = ("com", "org", "net", "edu", "gov", "io", "co", "ly")

# The patterns look behind, so that a long run of letters is tried once, and not from each letter.
_URL = re.compile(
    rf"(?:(?:https?|ftp)://|(?<![\w.-])(?:www\.(?=\w)|[\w.-]+\.(?:{'|'.join(TOP_DOMAINS)})/))"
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
_SCHEME = re.compile(r"(?:\w+://)?(?:www\.)?")
_QUERY = re.compile("[?#]")
_FOLDER = re.compile(r"\b[a-z]{3,}\b")
# A host is known by its last two labels, or three, or four.
_DOMAIN_LABELS = (4, 3, 2)

# From an address to the text that is to follow its stand-in.
Remainder = Callable[[str], str]


def with_stand_ins(text: str, remainder: Remainder | None = None) -> str:
    """Return a lower-case text with a stand-in, and its `remainder`, in place of each address."""
    # Each test is many times as fast as the search that it spares.
    if _may_hold_address(text):
        text = _replaced_between("\n ", text, remainder)
    if _may_hold_number(text):
        text = "\n".join(
            _replaced(_NUMBER, NUMBER, line, remainder) if _may_hold_number(line) else line
            for line in text.split("\n")
        )
    return text


def parts_of(address: str) -> tuple[list[str], list[str]]:
    """Return an address's names, from the whole one to its bare domain, and its path's words."""
    if "." not in address and "/" not in address:  # a handle or a number
        return [address], []
    whole = _SCHEME.sub("", address, count=1)
    name, _, path = _QUERY.split(whole, maxsplit=1)[0].partition("/")
    labels = name.rpartition("@")[2].split(".")
    domains = [".".join(labels[-count:]) for count in _DOMAIN_LABELS if count <= len(labels)]
    return list(dict.fromkeys([whole, name, *domains])), _FOLDER.findall(path)


def shared_parts(is_shared: Callable[[str], bool], address: str) -> str:
    """Return the address's fullest name that is shared, and the shared words of its path."""
    names, path_words = parts_of(address)
    fullest = next(filter(is_shared, names), "")
    if fullest == names[0]:
        return fullest
    return " ".join([fullest, *filter(is_shared, path_words)])


def _may_hold_address(text: str) -> bool:
    return "/" in text or "@" in text or "www." in text


def _may_hold_number(text: str) -> bool:
    """Return whether the text holds seven hexadecimal digits in a row."""
    return b"0000000" in text.encode("ascii", "replace").translate(_HEX_AS_ZERO)


def _replaced_between(separators: str, text: str, remainder: Remainder | None) -> str:
    """Return the text with stand-ins for its links, emails and handles.

    Each separator in turn narrows the text down to the parts that may hold one.
    """
    if separators:
        return separators[0].join(
            [
                _replaced_between(separators[1:], part, remainder)
                # This is `_may_hold_address`, without a call for every word.
                if "/" in part or "@" in part or "www." in part
                else part
                for part in text.split(separators[0])
            ]
        )
    if "/" in text or "www." in text:
        text = _replaced(_URL, URL, text, remainder)
    if "@" in text:
        text = _replaced(_USER, USER, _replaced(_EMAIL, EMAIL, text, remainder), remainder)
    return text


def _replaced(
    pattern: re.Pattern[str], stand_in: str, text: str, remainder: Remainder | None
) -> str:
    """Return the text with the stand-in, and its `remainder`, in place of each match."""
    if remainder is None:
        return pattern.sub(f" {stand_in} ", text)
    return pattern.sub(lambda address: f" {stand_in} {remainder(address[0])} ", text)
