"""Logistic regression on a frozen transformer."""

from functools import partial

import numpy as np

from termwise.algorithms.embeddings.encoder import MINILM, PACKAGES, remembering
from termwise.methods.contract import Context, Info, Needs
from termwise.methods.dense import Features, OnFeatures
from termwise.text.corpus import Corpus, Texts


def encoded(texts: Texts, context: Context) -> np.ndarray:
    """Return the texts × dimensions vectors of the context's encoder, or else of MiniLM.

    A text's vector depends on no other text, so test texts may be encoded beforehand.
    """
    encode = context.encode or remembering(MINILM)
    return encode(texts.raw_or_joined())


class MiniLM(OnFeatures):
    """Logistic regression on the encoder's vector of each text."""

    info = Info("MiniLM + LR", "Logistic regression on a frozen transformer, all-MiniLM-L6-v2.")
    needs = Needs(encoder=True, packages=PACKAGES)

    def features(self, train: Corpus, context: Context) -> Features:
        """Return the function that encodes texts. It learns nothing from the training texts."""
        return partial(encoded, context=context)
