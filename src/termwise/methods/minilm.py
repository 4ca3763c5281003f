"""Logistic regression on a frozen transformer."""

from functools import partial

import numpy as np

from termwise.algorithms.embeddings.encoder import MINILM, PACKAGES, remembering
from termwise.methods.contract import Context, Info, Needs
from termwise.methods.dense import Features, OnFeatures
from termwise.text.corpus import Corpus, Texts


def encoded(texts: Texts, context: Context) -> np.ndarray:
    """A text's row depends on nothing else, so a fit learns nothing of the others."""
    rows = context.encode or remembering(MINILM)
    return rows(texts.raw_or_joined())


class MiniLM(OnFeatures):
    info = Info("MiniLM + LR", "Logistic regression on a frozen transformer, all-MiniLM-L6-v2.")
    needs = Needs(encoder=True, packages=PACKAGES)

    def features(self, train: Corpus, context: Context) -> Features:
        return partial(encoded, context=context)
