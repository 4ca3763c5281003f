"""The SGML files of Reuters-21578."""

import html
import re
from collections.abc import Sequence
from pathlib import Path

from termwise.datasets.catalog import Entry
from termwise.text.documents import Documents

# The usual split, "ModApte", takes the stories that were indexed and belong to one of its parts.
_STORY = re.compile(
    r'<REUTERS TOPICS="YES" LEWISSPLIT="(?P<part>TRAIN|TEST)"'
    r".*?<TOPICS>(?P<topics>.*?)</TOPICS>"
    r".*?<TEXT[^>]*>(?P<text>.*?)</TEXT>",
    re.DOTALL,
)
_TOPIC = re.compile(r"<D>(.*?)</D>")
_TITLE_OR_BODY = re.compile(r"<(?:TITLE|BODY)>(.*?)</(?:TITLE|BODY)>", re.DOTALL)
_SIGN_OFF = re.compile(r"\sreuter$", re.IGNORECASE)


def read_reuters(paths: Sequence[Path], entry: Entry) -> Documents:
    """Return the stories whose only topic is one of the entry's classes."""
    documents = Documents()
    for path in paths:
        for story in _STORY.finditer(path.read_text(encoding="latin-1")):
            topics = _TOPIC.findall(story["topics"])
            if len(topics) == 1 and topics[0] in entry["classes"]:
                documents.add(_plain_text(story["text"]), topics[0], story["part"] == "TEST")
    return documents


def _plain_text(markup: str) -> str:
    """Return a story's title and body, without the dateline, the author and the sign-off.

    The soft cosine paper reads NLTK's edition, which has only these two parts.
    """
    # A story that the makers could not take apart has no tags.
    parts = _TITLE_OR_BODY.findall(markup) or [markup]
    text = html.unescape("\n".join(parts)).strip()
    return _SIGN_OFF.sub("", text).strip()
