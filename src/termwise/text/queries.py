"""What a typed query asks for beside its words: `"a phrase"`, `-word` and `-"a phrase"`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from termwise.core.lazy import unicode_pattern
from termwise.text.folding import respelt
from termwise.text.spellings import unaccented
from termwise.text.words import SPACED_LETTER

_QUOTES = '"\u201c\u201d\u201e\u00ab\u00bb'
# An inch sign opens no phrase, and -5 and --force leave nothing out.
_OPERATOR = re.compile(
    rf"(?<![^\s(])(?:(-?)[{_QUOTES}](?=[^{_QUOTES}\w]*\w)([^{_QUOTES}]+)[{_QUOTES}]"
    r"|-([^\W\d_]\S*))"
)
_WORD = unicode_pattern(r"\w+(?:\+\+|#)?")


class Query(NamedTuple):
    """A query's words, the phrases that a hit must hold, and what it must not."""

    text: str  # what is scored
    phrases: tuple[str, ...] = ()
    unwanted_phrases: tuple[str, ...] = ()
    unwanted_words: tuple[str, ...] = ()


def parse_query(query: str) -> Query:
    """Return a typed query taken apart. What it leaves out is no part of the text to score."""
    operators = _OPERATOR.findall(query)
    if not operators:
        return Query(query)
    return Query(
        _OPERATOR.sub(_wanted_words, query),
        tuple(phrase for minus, phrase, _ in operators if phrase and not minus),
        tuple(phrase for minus, phrase, _ in operators if minus),
        tuple(word for _, _, word in operators if word),
    )


def _wanted_words(operator: re.Match[str]) -> str:
    """Return a wanted phrase without its quotes, and nothing for what a minus leaves out."""
    minus, phrase, unwanted_word = operator.groups()
    return "" if minus or unwanted_word else phrase


def phrase_test(phrase: str) -> Callable[[str], bool]:
    """Return a test of whether a text holds these words in a row, in any case and punctuation."""
    words = r"\W+".join(map(re.escape, _WORD.findall(_comparable(phrase))))
    pattern = unicode_pattern(rf"(?<!{SPACED_LETTER}){words}(?!{SPACED_LETTER})")
    return lambda text: bool(pattern.search(_comparable(text)))


def _comparable(text: str) -> str:
    """Return the text folded and without accents, as phrases are compared."""
    return unaccented(respelt(text)).replace("_", " ")
