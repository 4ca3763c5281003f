"""What any fitted model is asked, and the checks on its answers."""

from typing import Protocol

import numpy as np

from termwise.core.errors import InputError
from termwise.text.corpus import Corpus, Texts


class Model(Protocol):
    """What a method fits. It may also have `predict_proba(texts)`, giving texts × classes."""

    def predict(self, texts: Texts) -> np.ndarray:
        """Return for each text an index into the training corpus's `classes`."""


def predictions(model: Model, texts: Texts, classes: int) -> np.ndarray:
    """Return the model's class index for each text, checked against the number of `classes`."""
    predicted = np.asarray(model.predict(texts))
    is_index = predicted.dtype.kind in "iub" and np.all((predicted >= 0) & (predicted < classes))
    if predicted.shape != (len(texts),) or not is_index:
        raise InputError(
            f"{type(model).__name__}.predict must give each of {len(texts)} texts a class index "
            f"from 0 to {classes - 1}, but gave {np.array2string(predicted, threshold=6)}"
        )
    return predicted.astype(np.intp)


def answers(model: Model, texts: Texts, like: Corpus) -> np.ndarray:
    """Return a class index for each text or, where `like` has label sets, texts × labels."""
    if like.label_sets is None:
        return predictions(model, texts, len(like.classes))
    return model.predict(texts)


def known_texts(model: Model, texts: Texts) -> np.ndarray:
    """Return for each text whether the model knows a word of it. One that cannot say knows all."""
    return model.knows(texts) if hasattr(model, "knows") else texts.has_word()


def probabilities(model: Model, texts: Texts, classes: int) -> np.ndarray:
    """Return texts × classes. A model without probabilities puts 1 on the class it predicts."""
    if hasattr(model, "predict_proba"):
        return model.predict_proba(texts)
    return np.equal.outer(predictions(model, texts, classes), range(classes)).astype(float)
