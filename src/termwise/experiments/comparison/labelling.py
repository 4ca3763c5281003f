"""Which labels a comparison leaves a method: those of a few texts, or only the classes' names."""

from collections.abc import Mapping, Sequence

import numpy as np

from termwise.algorithms.embeddings.encoder import MINILM, remembering
from termwise.core.errors import InputError, unknown_choice
from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.datasets.splits import few_of_each
from termwise.datasets.user_files.class_list import class_text
from termwise.experiments.comparison.settings import Settings
from termwise.methods.contract import Encode
from termwise.text.corpus import Corpus

_FORMAT = ("suggested", 1)


def drawn_rows(training: Corpus, settings: Settings, seed: int) -> np.ndarray | None:
    """Return the rows that chance gives a label, or None if all keep theirs.

    With the same seed, a greater budget includes the rows of a smaller one.
    """
    if per_class := settings.get("per_class"):
        return np.flatnonzero(few_of_each(training, per_class, seed))
    if (budget := settings.get("budget")) is None:
        return None
    return np.sort(np.random.default_rng(seed).permutation(len(training))[:budget])


def class_texts_of(training: Corpus, settings: Settings) -> dict[str, str]:
    """Return what `fit --classes` would read from a list of the training texts' classes."""
    if not settings.get("class_names"):
        return {}
    descriptions = settings.get("descriptions", {})
    for name in descriptions:
        if name not in training.classes:
            raise InputError(f"descriptions: {unknown_choice('class', name, training.classes)}")
    names = [training.classes[label] for label in np.unique(training.labels)]
    class_texts = {name: class_text(name, descriptions.get(name, "")) for name in names}
    for name, text in class_texts.items():
        if not text:
            raise InputError(
                f"class_names: {name!r} does not say what the class is about; "
                "describe it under `descriptions`"
            )
    return class_texts


def also_encoding(class_texts: Mapping[str, str], look_up: Encode | None) -> Encode | None:
    """Return `look_up`, which has the vectors of a dataset's texts, with those of its classes."""
    if not look_up or not class_texts:
        return look_up
    described = list(class_texts.values())
    vector_of = dict(zip(described, remembering(MINILM)(described), strict=True))

    def encode(texts: Sequence[str]) -> np.ndarray:
        return np.array([vector_of[t] if t in vector_of else look_up([t])[0] for t in texts])

    return encode


def save_suggested(path: PathLike, rows_by_seed: Mapping[int, np.ndarray]) -> None:
    """Write, for each split, the rows that `suggest` picked among its training texts."""
    save_arrays(path, *_FORMAT, {}, {str(seed): rows for seed, rows in rows_by_seed.items()})


def load_suggested(path: PathLike) -> dict[int, np.ndarray]:
    """Return the rows that `save_suggested` wrote, by seed."""
    _, arrays = load_arrays(path, *_FORMAT)
    return {int(seed): rows for seed, rows in arrays.items()}
