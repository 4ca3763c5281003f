"""Model files: one zip of JSON and `.npy` arrays. docs/formats.md describes the format."""

from dataclasses import replace

import numpy as np

from termwise import __version__
from termwise.core.errors import InputError
from termwise.core.files import PathLike, check_replaceable, load_arrays, save_arrays
from termwise.core.privacy import Sources
from termwise.models.linear import LinearScorer
from termwise.models.migration import migrate
from termwise.models.neighbors import NeighborsScorer
from termwise.models.scorer import Scorer
from termwise.models.stored import ModelContent
from termwise.models.text_model import TextModel
from termwise.models.wordsum import WordsumScorer
from termwise.text.tokenizers import OF_RAW_TEXT

_FORMAT = ("model", 3)
_KINDS: dict[str, type[Scorer]] = {
    scorer.kind: scorer for scorer in (LinearScorer, NeighborsScorer, WordsumScorer)
}


def save_model(path: PathLike, model: TextModel, sources: Sources = ()) -> None:
    """Write `model` as a file that is no more readable than the `sources` it was made from."""
    check_replaceable(path, _FORMAT[0])
    scorer = model._scorer
    entries, arrays = scorer.stored()
    arrays["addresses"] = np.array(sorted(model._tokenizer.shared), np.uint64)
    if model._training_texts is not None:
        arrays["texts"] = model._training_texts
    header = {
        "termwise": __version__,
        "method": model.method,
        "kind": scorer.kind,
        "tokenizer": model._tokenizer.name,
        "info": model.info,
        "classes": model.classes_.tolist(),
    }
    save_arrays(path, *_FORMAT, header | entries, arrays, sources)


def load_model(path: PathLike) -> TextModel:
    """Load what `termwise fit` or `TextClassifier.save` saved. Nothing is ever unpickled.

    The model has `predict`, `predict_proba`, `explain` and `word_scores`, which each take a list of
    raw texts.
    """
    header, arrays = load_arrays(path, *_FORMAT)
    try:
        migrate(header, arrays)
        return _assemble(ModelContent(header, arrays))
    except InputError as error:
        raise InputError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from error
    except (KeyError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: damaged: {cause}") from error


def _assemble(content: ModelContent) -> TextModel:
    """Return the model that a file's content describes, after checking its header."""
    method = content.header["method"]
    kind = content.header["kind"]
    tokenizer = content.header["tokenizer"]
    info = content.header["info"]
    for name, known in (kind, _KINDS), (tokenizer, OF_RAW_TEXT):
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
    shared = frozenset(content.hashes("addresses").tolist())
    return TextModel(
        method,
        replace(OF_RAW_TEXT[tokenizer], shared=shared),
        content.classes,
        _KINDS[kind].from_stored(content),
        info,
        content.hashes("texts") if "texts" in content.arrays else None,
    )
