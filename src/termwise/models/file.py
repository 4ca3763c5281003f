"""Model files: one zip of JSON and `.npy` arrays. docs/your-data.md describes the format."""

from typing import Any

from termwise import __version__
from termwise.core.errors import InputError
from termwise.core.files import PathLike, check_replaceable, load_arrays, save_arrays
from termwise.core.privacy import Sources
from termwise.models.linear import LinearScorer
from termwise.models.neighbors import NeighborsScorer
from termwise.models.stored import Content
from termwise.models.text_model import TextModel
from termwise.models.wordsum import WordsumScorer
from termwise.text.tokenizers import TOKENIZERS

_FORMAT = ("model", 2)
_KINDS: dict[str, Any] = {cls.kind: cls for cls in (LinearScorer, NeighborsScorer, WordsumScorer)}
# Files of release 0.1.0 name only their method.
_KIND_OF = {
    "wordsum": WordsumScorer.kind,
    **dict.fromkeys(("bow", "lsa", "elsa"), LinearScorer.kind),
    **dict.fromkeys(("scm", "wmd"), NeighborsScorer.kind),
}


def save_model(path: PathLike, model: TextModel, sources: Sources = ()) -> None:
    """Write `model` as a file that is no more readable than the `sources` it was made from."""
    check_replaceable(path, _FORMAT[0])
    scorer = model._scorer
    own, arrays = scorer.stored()
    header = {
        "termwise": __version__,
        "method": model.method,
        "kind": scorer.kind,
        "tokenizer": model._tokenizer,
        "info": model.info,
        "classes": model.classes_.tolist(),
        "terms": scorer.terms,
    }
    save_arrays(path, *_FORMAT, header | own, arrays, sources)


def load_model(path: PathLike) -> TextModel:
    """Load what `termwise fit` or `TextClassifier.save` saved. Nothing is ever unpickled.

    The model has `predict`, `predict_proba`, `explain` and `word_scores`, which each take a list of
    raw texts.
    """
    header, arrays = load_arrays(path, *_FORMAT)
    try:
        return _assemble(Content(header, arrays))
    except InputError as error:
        raise InputError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from error
    except (KeyError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: damaged: {cause}") from error


def _assemble(content: Content) -> TextModel:
    method, tokenizer, info = (content.header[key] for key in ("method", "tokenizer", "info"))
    kind = content.header.get("kind", _KIND_OF.get(method, method))
    for name, known in (kind, _KINDS), (tokenizer, TOKENIZERS):
        if name not in known:
            raise InputError(f"needs {name!r}, which this termwise lacks. Upgrade termwise.")
    if not isinstance(method, str) or not isinstance(info, dict):
        raise ValueError("the method must be a name, and the info a mapping")
    for key in ("text_column", "label_column"):
        names = info.get(key) or []
        if not isinstance(names, str | list) or not all(isinstance(name, str) for name in names):
            raise ValueError(f"the info's {key} must be a name, or a list of names")
    if not isinstance(info.get("label_separator", ""), str):
        raise ValueError("the info's label_separator must be text")
    threshold = info.get("threshold", 0)
    if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
        raise ValueError("the info's threshold must be a number from 0 to 1")
    return TextModel(method, tokenizer, content.classes, _KINDS[kind].from_stored(content), info)
