"""Model files: one zip of JSON and `.npy` arrays. docs/your-data.md describes the format."""

from typing import Any

import numpy as np

from termwise import __version__
from termwise.data.tokens import TOKENIZERS
from termwise.errors import InputError
from termwise.files import PathLike, load_arrays, save_arrays
from termwise.model.linear import LinearClassifier
from termwise.model.names import LINEAR_METHODS, METHODS
from termwise.model.neighbors import NeighborsClassifier
from termwise.model.text_model import TextModel
from termwise.weighting.names import SCHEMES
from termwise.weighting.schemes import Weighting

_FORMAT = ("model", 1)
_WEIGHTING_SETTINGS = ("scheme", "mean_length", "slope", "k1", "normalize")


def save_model(path: PathLike, model: TextModel) -> None:
    weighting = model._weighting
    header = {
        "termwise": __version__,
        "method": model.method,
        "tokenizer": model._tokenizer,
        "weighting": {name: getattr(weighting, name) for name in _WEIGHTING_SETTINGS},
        "info": model.info,
        "classes": model.classes_.tolist(),
        "terms": model._terms,
    }
    arrays = {"term_weights": weighting.weights, **model._classifier.arrays()}
    save_arrays(path, *_FORMAT, header, arrays)


def load_model(path: PathLike) -> TextModel:
    """Load what `termwise fit` saved. Nothing is ever unpickled.

    The model has `predict`, `predict_proba` and `explain`, which each take a list of raw texts.
    """
    try:
        return _assemble(path, *load_arrays(path, *_FORMAT))
    except InputError:
        raise
    except Exception as error:  # zipfile and NumPy raise a wide range of errors on damaged bytes
        raise InputError(f"{path}: damaged, or not a model file ({error!r})") from error


def _assemble(path: PathLike, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> TextModel:
    method, tokenizer, settings = header["method"], header["tokenizer"], header["weighting"]
    for name, known in ((method, METHODS), (tokenizer, TOKENIZERS), (settings["scheme"], SCHEMES)):
        if name not in known:
            raise InputError(
                f"{path}: needs {name!r}, which this termwise lacks. Upgrade termwise."
            )
    terms, classes, weights = header["terms"], header["classes"], arrays["term_weights"]
    if not all(isinstance(name, str) for name in terms + classes) or len(classes) < 2:
        raise ValueError("the terms and classes must be text")
    if weights.shape != (len(terms),) or not all(np.isfinite(a).all() for a in arrays.values()):
        raise ValueError("the weights must be finite, and match the terms")
    weighting = Weighting(weights=weights, term_lengths=np.ones(len(terms)), **settings)
    kind = LinearClassifier if method in LINEAR_METHODS else NeighborsClassifier
    classifier = kind.from_arrays(arrays, len(terms), len(classes))
    return TextModel(method, tokenizer, terms, classes, weighting, classifier, dict(header["info"]))
