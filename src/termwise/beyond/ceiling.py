"""Logistic regression on documents that a transformer encoded beforehand."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from termwise.beyond.contender import Contender, Predictor, Setting, Training
from termwise.beyond.softmax import DENSE_GRID, predictor, softmax_margins
from termwise.data.corpus import Corpus


def on_encoded(dataset: Corpus, rows: np.ndarray) -> Contender:
    """A document's row depends on its own tokens alone, so a fit learns nothing of the others."""
    row_of = {text: row for row, text in enumerate(_texts(dataset))}

    def encoded(corpus: Corpus) -> np.ndarray:
        return rows[[row_of[text] for text in _texts(corpus)]]

    def prepare(training: Training) -> Callable[[Setting], Predictor]:
        margins = softmax_margins(encoded, training.corpus)
        return lambda setting: predictor(training, margins(setting["C"]))

    return Contender(DENSE_GRID, prepare)


def _texts(corpus: Corpus) -> list[bytes]:
    return [corpus.tokens[start:end].tobytes() for start, end in pairwise(corpus.offsets)]
