"""Which Snowball stemmer suits some texts."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import Stemmer

from termwise.text.stems import ENGLISH, NO_LANGUAGE

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_SAMPLED_TEXTS, _CHARACTERS_OF_EACH = 100, 300
# A few words say too little, and English is then the best guess.
_LEAST_CONFIDENCE = 0.6
_NO_ANSWERS = ("und", "zxx")  # undetermined, and no language
_STEMMERS = {
    **{"ar": "arabic", "ary": "arabic", "arz": "arabic", "ca": "catalan", "cs": "czech"},
    **{"da": "danish", "de": "german", "el": "greek", "en": "english", "eo": "esperanto"},
    **{"es": "spanish", "et": "estonian", "eu": "basque", "fa": "persian", "fi": "finnish"},
    **{"fr": "french", "ga": "irish", "hi": "hindi", "hu": "hungarian", "hy": "armenian"},
    **{"id": "indonesian", "it": "italian", "lt": "lithuanian", "ne": "nepali", "nl": "dutch"},
    **{"nn": "norwegian", "no": "norwegian", "pcm": "english", "pl": "polish", "pt": "portuguese"},
    **{"ro": "romanian", "ru": "russian", "sr": "serbian", "st": "sesotho", "sv": "swedish"},
    **{"ta": "tamil", "tr": "turkish"},
}


def language_of(texts: Sequence[str]) -> str:
    """Return the name of the stemmer for the texts' language, or `none` if it has no stemmer."""
    sample = texts[:: max(1, len(texts) // _SAMPLED_TEXTS)]
    # A page's middle is prose more often than its start is.
    starts = (max(0, len(text) - _CHARACTERS_OF_EACH) // 2 for text in sample)
    parts = (text[at : at + _CHARACTERS_OF_EACH] for text, at in zip(sample, starts, strict=True))
    code, _ = _identifier().classify("\n".join(parts).encode(errors="ignore").decode())
    name = ENGLISH if code in _NO_ANSWERS else _STEMMERS.get(code, NO_LANGUAGE)
    return name if name in Stemmer.algorithms() else NO_LANGUAGE


@cache
def _identifier() -> "LanguageIdentifier":
    """Return py3langid's model, which is loaded on first use."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(
        MODEL_FILE, norm_probs=True, min_confidence=_LEAST_CONFIDENCE
    )
