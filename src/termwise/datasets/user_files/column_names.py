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
    """Equal for names that differ only in case, spaces, underscores or Unicode form."""
    plain = unicodedata.normalize("NFKC", name).replace("_", " ").replace("\u200b", "")
    return "".join(plain.casefold().split())


def is_bookkeeping(name: str) -> bool:
    return bool(_BOOKKEEPING.fullmatch(name.strip()))


def is_text_name(name: str) -> bool:
    """A usual name, alone or as the end of one such as `email_text`."""
    return fold(name) in TEXT_NAMES or fold(re.split(r"[_.]", name)[-1]) in TEXT_NAMES


def known_names(given: Iterable[str | None]) -> frozenset[str]:
    """The usual names and the `given` ones, folded. A number gives a position, not a name."""
    own = {fold(name) for name in given if name and not name.isdecimal()}
    return TEXT_NAMES | LABEL_NAMES | _OTHER_NAMES | own
