"""TREC's topics and documents. They look like XML, but few of them are well formed."""

import html
import re
from collections.abc import Iterable, Iterator

from termwise.core.errors import InputError
from termwise.datasets.user_files import limits

_DECLARATION = r"<\?xml[^<>]*>"
_START = re.compile(
    rf"\ufeff?\s*(?:{_DECLARATION}\s*)?(?:<\w[^<>]*>\s*)?"
    r"(?:<top>\s*<(?:num|head)>|<topic\s[^<>]*number=|<doc>\s*<doc(?:no|id)>)",
    re.IGNORECASE,
)
_OPENING = re.compile(r"<(doc|top|topic)(?:\s[^<>]*)?>", re.IGNORECASE)
# A field runs to the next tag, as the older topics close none.
_FIELD = re.compile(r"<(\w+)[^<>]*>([^<]*)")
_CAPTION = re.compile(r"^(Number|Topic|Description|Narrative) ?: ?", re.IGNORECASE)
_NUMBER = re.compile(r"""number=["']([^"']*)""")
_DOCNO = re.compile(r"<docno>([^<]*)", re.IGNORECASE)
_NO_TEXT = re.compile(
    r"<dochdr>.*?(?:</dochdr>|\Z)|<(?:docno|docid|docoldno)>[^<]*|</?[a-z!][^<>]*>",
    re.IGNORECASE | re.DOTALL,
)
# Its name, and how a file in it starts.
_UNREAD_FORMATS = {
    "XML": re.compile(rf"\ufeff?\s*{_DECLARATION}"),
    "SMART's format": re.compile(r"\ufeff?\s*\.I \d+\s+\.[A-Z]\s"),
}


def starts_trec(start: str) -> bool:
    """Return whether a file that starts so holds TREC's topics or documents."""
    return bool(_START.match(start))


def unread_format(start: str) -> str | None:
    """Return the name of the format that starts so, if termwise knows it but cannot read it."""
    return next((name for name, mark in _UNREAD_FORMATS.items() if mark.match(start)), None)


def trec_records(name: str, lines: Iterable[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the first line and the fields of each topic or document in the file `name`."""
    for line, tag, content in _elements(name, lines):
        fields = _document(content) if tag == "doc" else _topic(content)
        if not fields["id"]:
            raise InputError(f"{name}, line {line}: this <{tag}> has no number")
        yield line, fields


def _elements(name: str, lines: Iterable[str]) -> Iterator[tuple[int, str, str]]:
    """Yield the first line, the tag and the content of each <doc>, <top> or <topic>."""
    # Of the element that is open. Between two elements, the tag is empty.
    tag = ""
    first_line = 0
    parts: list[str] = []
    characters = 0
    for number, line in enumerate(lines, 1):
        at = 0
        while True:
            if not tag:
                if not (opening := _OPENING.search(line, at)):
                    break
                tag = opening[1].lower()
                first_line = number
                at = opening.start()
                closing = re.compile(f"</{tag}>", re.IGNORECASE)
            if not (end := closing.search(line, at)):
                parts.append(line[at:])
                characters += len(parts[-1])
                limits.check_length(f"{name}, line {first_line}", characters)
                break
            content = "".join([*parts, line[at : end.start()]])
            if content.lower().count(f"<{tag}>") > 1:
                raise InputError(f"{name}, line {first_line}: this <{tag}> is never closed")
            yield first_line, tag, content
            tag, parts, characters = "", [], 0
            at = end.end()
    if tag:
        raise InputError(f"{name}, line {first_line}: this <{tag}> is never closed")


def _document(content: str) -> dict[str, str]:
    """Return a <doc>'s `id`, and its `text` without tags and headers."""
    number = _DOCNO.search(content)
    return {"id": _plain(number[1]) if number else "", "text": _plain(_NO_TEXT.sub(" ", content))}


def _topic(content: str) -> dict[str, str]:
    """Return a topic's `id`, and by their tags its fields, without captions such as "Topic:"."""
    # The first tag is the topic's own.
    fields = {
        tag.lower(): _CAPTION.sub("", _plain(text)) for tag, text in _FIELD.findall(content)[1:]
    }
    attribute = _NUMBER.search(content.partition(">")[0])
    number = attribute[1] if attribute else fields.pop("num", "")
    # The judgements of topic 051 call it 51.
    return {"id": re.sub(r"^0+(?=\d+$)", "", number), **fields}


def _plain(text: str) -> str:
    return " ".join(html.unescape(text).split())
