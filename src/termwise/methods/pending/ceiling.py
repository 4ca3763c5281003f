"""Logistic regression on documents that a transformer encoded beforehand."""

from collections.abc import Callable

import numpy as np

from termwise.methods.pending.contender import Contender, Predictor, Setting, Training
from termwise.methods.pending.softmax import DENSE_GRID, predictor, softmax_margins
from termwise.text.corpus import Corpus


def on_encoded(dataset: Corpus, rows: np.ndarray) -> Contender:
    """A document's row depends on its own tokens alone, so a fit learns nothing of the others."""
    row_of = {text: row for row, text in enumerate(dataset.packed())}

    def encoded(corpus: Corpus) -> np.ndarray:
        return rows[[row_of[text] for text in corpus.packed()]]

    def prepare(training: Training) -> Callable[[Setting], Predictor]:
        margins = softmax_margins(encoded, training.corpus)
        return lambda setting: predictor(training, margins(setting["C"]))

    return Contender(DENSE_GRID, prepare)
