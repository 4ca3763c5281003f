"""The tokenizer for raw text."""

import re

_WORD = re.compile(r"\w+(?:'\w+)*|[!?]")


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())
