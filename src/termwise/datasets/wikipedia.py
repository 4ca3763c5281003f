"""Articles out of Wikipedia text, without markup."""

import gzip
import html
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

# text8 has lost its article boundaries, and idf needs some: this is a typical article's length.
_WORDS_PER_PIECE = 2500

_EXTRACTED = re.compile(r"^<doc id=[^\n]*\n(.*?)^</doc>$", re.DOTALL | re.MULTILINE)
_LEFT_BY_EXTRACTOR = re.compile(r"\b(?:formula|codice)_\d+|</?[a-z]+ ?/?>")

_PAGE_TEXT = re.compile(r"<text[^>]*(?<!/)>(.*?)(?:</text>|\Z)", re.DOTALL)
# What a reader would not see, in the order of removal. Link labels and captions stay.
_HIDDEN = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"<ref[^<]*</ref>",
        r"<[^>]*>",
        r"\[https?:[^\] ]*",
        r"\|(?:thumb|left|right|\d+px)",
        r"\[\[image:[^\[\]]*\|",
        r"(?<=\[\[)category:",
        r"\[\[[a-z-]*:[^\]]*\]\]",
        r"(?<=\[\[)[^|\]]*\|",
        r"\{\{[^}]*\}\}|\{[^}]*\}",
        r"[\[\]]",
    )
]


def wikiextractor_articles(path: Path) -> Iterator[str]:
    """Yield the articles in a file that WikiExtractor wrote, without its placeholders and tags."""
    for article in _EXTRACTED.findall(path.read_text(encoding="utf-8")):
        yield _LEFT_BY_EXTRACTOR.sub(" ", article)


def enwik_articles(path: Path) -> Iterator[str]:
    """Yield the articles of enwik8, of text8 or of any text with an article per line.

    The file may be zipped or gzipped. A single line, as text8 is, comes in pieces of equal length.
    """
    text = _unpacked(path).decode(errors="replace")
    if text.lstrip().startswith("<mediawiki"):
        yield from _dump_articles(text)
        return
    lines = [line for line in text.split("\n") if line.strip()]
    if len(lines) != 1:
        yield from lines
        return
    words = lines[0].split()
    for start in range(0, len(words), _WORDS_PER_PIECE):
        yield " ".join(words[start : start + _WORDS_PER_PIECE])


def _unpacked(path: Path) -> bytes:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return b"".join(archive.read(name) for name in archive.namelist())
    content = path.read_bytes()
    return gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content


def _dump_articles(dump: str) -> Iterator[str]:
    """Yield the visible text of each page in MediaWiki's XML that is no redirect."""
    for escaped in _PAGE_TEXT.findall(dump):
        if escaped.lstrip().lower().startswith("#redirect"):
            continue
        article = html.unescape(escaped)
        for hidden in _HIDDEN:
            article = hidden.sub("", article)
        yield re.sub(r"&#?\w+;", " ", article)
