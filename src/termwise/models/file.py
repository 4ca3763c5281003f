"""Model files: one zip of JSON and `.npy` arrays. docs/your-data.md describes the format."""

from typing import Any

import numpy as np

from termwise import __version__
from termwise.algorithms.weighting.scheme_names import SCHEMES
from termwise.core.errors import InputError
from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.models.names import METHODS, WORDSUM
from termwise.models.text_model import TextModel
from termwise.models.weighted_scorer import WeightedScorer
from termwise.models.wordsum_scorer import WordsumScorer
from termwise.text.tokenizers import TOKENIZERS

_FORMAT = ("model", 1)


def save_model(path: PathLike, model: TextModel) -> None:
    own, arrays = model._scorer.stored()
    header = {
        "termwise": __version__,
        "method": model.method,
        "tokenizer": model._tokenizer,
        "info": model.info,
        "classes": model.classes_.tolist(),
        "terms": model._scorer.terms,
    }
    save_arrays(path, *_FORMAT, header | own, arrays)


def load_model(path: PathLike) -> TextModel:
    """Load what `termwise fit` saved. Nothing is ever unpickled.

    The model has `predict`, `predict_proba`, `explain` and `word_scores`, which each take a list of
    raw texts.
    """
    try:
        return _assemble(path, *load_arrays(path, *_FORMAT))
    except InputError:
        raise
    except Exception as error:  # zipfile and NumPy raise a wide range of errors on damaged bytes
        raise InputError(f"{path}: damaged, or not a model file ({error!r})") from error


def _assemble(path: PathLike, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> TextModel:
    method, tokenizer, classes = header["method"], header["tokenizer"], header["classes"]
    needs = [(method, METHODS), (tokenizer, tuple(TOKENIZERS))]
    if "weighting" in header:
        needs.append((header["weighting"]["scheme"], tuple(SCHEMES)))
    for name, known in needs:
        if name not in known:
            raise InputError(
                f"{path}: needs {name!r}, which this termwise lacks. Upgrade termwise."
            )
    if not all(isinstance(name, str) for name in header["terms"] + classes) or len(classes) < 2:
        raise ValueError("the terms and classes must be text")
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise ValueError("the weights must be finite")
    scorer = (WordsumScorer if method == WORDSUM else WeightedScorer).from_stored(header, arrays)
    return TextModel(method, tokenizer, classes, scorer, dict(header["info"]))
