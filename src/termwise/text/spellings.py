"""The forms under which a written word is indexed and searched, so that its spellings meet.

`Wi-Fi` gives `wi`, `fi`, `wifi` and `=wi-fi`. A form that starts with `=` is the word as it was
written, by which that spelling ranks first. Index files depend on the exact forms.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from termwise.core.lazy import unicode_pattern
from termwise.text.folding import respelt, without_markup
from termwise.text.words import SPACED_LETTER, UNSPACED, words

EXACT = "="
# How much a word counts in a text where it was written otherwise.
_RESPELT = 0.8
# How much the forms of a query's word count.
_PIECE, _JOINED, _PART, _AS_WRITTEN = 0.75, 0.5, 0.25, 0.25
_PIECES_REMEMBERED = 1 << 14

_JOINERS = "-._\u2010\u2011"
_LETTERS = rf"{SPACED_LETTER}[{SPACED_LETTER}\p{{M}}\xad\u200c\u200d\u2060]*"
_PIECE_PATTERN = rf"{_LETTERS}(?:['`\u2019\xb4]{_LETTERS})*(?:(?<=\p{{L}})(?:\+\+|#)(?!\p{{L}}))?"
_WRITTEN_WORD = unicode_pattern(
    rf"{_PIECE_PATTERN}(?:[{_JOINERS}]{_PIECE_PATTERN})*|(?:{UNSPACED}\p{{M}}*)+|[\p{{Sc}}\p{{So}}]"
)
_IS_SPACED = unicode_pattern(SPACED_LETTER)
_JOINER = re.compile(f"[{_JOINERS}]+")
# As in getUserName, HTTPServer and XK200. A plural such as "PDFs" stays whole.
_PARTS = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
# French, Italian and Catalan join these short words to the next.
_ELISION = re.compile(r"^(?:[cdjlmnst]|(?:jus|lors|puis)?qu|un|(?:a|da|de|ne|que|su)ll)'(?=..)")
_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae"})


class Form(NamedTuple):
    """One form of a word, and how much it counts in a text and in a query."""

    word: str
    in_text: float
    in_query: float
    is_main: bool = False  # it adds to the text's length, and may have a vector


class PlacedForm(NamedTuple):
    """A form, and where its word stands in a text."""

    folded: str  # the word as an explanation names it
    span: tuple[int, int]
    form: Form


def forms_of(text: str, common: frozenset[str]) -> list[Form]:
    """Return the forms of all words of a text. The `common` words have only exact forms."""
    bare = text.strip('.,;:()"?!')
    # Nearly always, it is a plain word or a number.
    if bare.isascii() and (bare.isdigit() or (bare.isalpha() and bare[1:].islower())):
        word = bare.lower()
        return [Form(EXACT + word, 1, 0) if word in common else Form(word, 1, 1, True)]
    as_written = _WRITTEN_WORD.findall(without_markup(text))
    return [form for written in as_written for form in _word_forms(written, common)]


def written_words(text: str, common: frozenset[str], all_forms: bool) -> list[PlacedForm]:
    """Return each form of each word with its place. Without `all_forms`, they are plain words."""
    placed = []
    for match in _WRITTEN_WORD.finditer(text):
        folded = respelt(match[0])
        is_spaced = _is_spaced(match[0])
        plain_forms = (Form(word, 1, 1, True) for word in words(folded))
        for form in _word_forms(match[0], common) if all_forms else plain_forms:
            if is_spaced and all_forms:
                placed.append(PlacedForm(folded, match.span(), form))
            else:
                start = match.start() + max(folded.find(form.word), 0)
                end = min(start + len(form.word), match.end())
                placed.append(PlacedForm(form.word, (start, end), form))
    return placed


def plain(word: str) -> str:
    """Return a folded word `unaccented`, and without an elided article."""
    return _ELISION.sub("", unaccented(word)) if "'" in word else unaccented(word)


def unaccented(text: str) -> str:
    """Return a folded text without the accents on its Latin letters."""
    if text.isascii():
        return text
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", text.translate(_STROKED)))
    return unicodedata.normalize("NFC", bare)


def _is_spaced(written: str) -> bool:
    """Return whether it is a word, and no symbol or run of a script without spaces."""
    return written[0] != "$" and (written[0].isascii() or bool(_IS_SPACED.match(written)))


def _word_forms(written: str, common: frozenset[str]) -> list[Form]:
    """Return the forms of one written word: of its pieces, of their parts, and of the whole."""
    if not _is_spaced(written):
        return [Form(word, 1, 1, True) for word in words(respelt(written)) if word not in common]
    pieces = list(filter(None, _JOINER.split(written)))
    weight = 1 if len(pieces) == 1 else _PIECE
    forms = [form for piece in pieces for form in _piece_forms(piece, weight, common)]
    parts = [part for piece in pieces for part in _parts(piece) if part not in common]
    forms += [Form(part, _RESPELT, _PART) for part in parts]
    if len(pieces) > 1:
        forms.append(Form(plain(respelt("".join(pieces))), _RESPELT, _JOINED))
    if len(pieces) > 1 or parts:
        forms.append(Form(EXACT + respelt(written), 1, _AS_WRITTEN))
    return forms


@lru_cache(_PIECES_REMEMBERED)
def _piece_forms(piece: str, weight: float, common: frozenset[str]) -> list[Form]:
    """Return the forms of a piece, such as the Wi of Wi-Fi. In a query it counts by `weight`."""
    word = respelt(piece)
    if not word:
        return []
    if word in common:
        forms = [Form(EXACT + word, 1, 0)]
        if len(piece) > 1 and piece.isupper():  # a name, such as WHO or IT
            forms.append(Form(EXACT + piece, 1, weight))
        return forms
    bare = plain(word)
    if bare == word:
        return [Form(word, 1, weight, True)]
    if bare in common:
        return [Form(EXACT + bare, _RESPELT, 0), Form(word, 1, weight, True)]
    return [Form(bare, _RESPELT, weight, True), Form(EXACT + word, 1, weight * _AS_WRITTEN)]


@lru_cache(_PIECES_REMEMBERED)
def _parts(piece: str) -> list[str]:
    """Return the words inside an identifier. Single letters, as the C of C++, say too little."""
    parts = _PARTS.findall(piece) if piece.isascii() and "'" not in piece else []
    return [part.lower() for part in parts if 1 < len(part) < len(piece)]
