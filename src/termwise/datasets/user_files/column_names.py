"""The names that people give their columns."""

import re
import unicodedata
from collections.abc import Iterable

TEXT_NAMES = frozenset(
    {"text", "texts", "body", "content", "message", "review", "comment", "comments", "tweet"}
    | {"sentence", "document", "description", "abstract", "question", "feedback", "sms"}
    | {"texte", "texto", "testo", "tekst", "текст", "文本", "テキスト"}
)
LABEL_NAMES = frozenset(
    {"label", "labels", "class", "category", "target", "sentiment", "topic", "tag", "intent"}
    | {"polarity", "kategorie", "klasse", "classe", "etiqueta", "метка", "标签", "ラベル"}
)
_OTHER_NAMES = frozenset({"id", "index", "date", "title", "author"})
# Columns of labelling tools that are neither text nor label, whatever they hold.
_BOOKKEEPING = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid)|qid|docid|docno|index|annotator)|.*[a-z]I[Dd]"
)


def fold(name: str) -> str:
    """Return a key that ignores a name's case, spaces, underscores and Unicode form."""
    plain = unicodedata.normalize("NFKC", name).replace("_", " ").replace("\u200b", "")
    return "".join(plain.casefold().split())


def is_bookkeeping(name: str) -> bool:
    """Return whether a column so named holds ids or annotators, and so neither text nor label."""
    return bool(_BOOKKEEPING.fullmatch(name.strip()))


def is_text_name(name: str) -> bool:
    """Return whether this is a usual name for text, or ends in one, as `email_text` does."""
    return fold(name) in TEXT_NAMES or fold(re.split(r"[_.]", name)[-1]) in TEXT_NAMES


def known_names(further: Iterable[str | None]) -> frozenset[str]:
    """Return the folded names that mark a row as a header: the usual ones and these `further` ones.

    A number among them is left out, as it gives a column's position and not its name.
    """
    folded = {fold(name) for name in further if name and not name.isdecimal()}
    return TEXT_NAMES | LABEL_NAMES | _OTHER_NAMES | folded
