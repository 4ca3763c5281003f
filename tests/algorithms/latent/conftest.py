import numpy as np
import pytest

from termwise.text.corpus import Corpus


@pytest.fixture(scope="session")
def topics():
    """Makes documents of Zipfian filler, plus a few words that mostly belong to their class."""

    def make(n_documents, n_classes=2, seed=0, n_terms=120):
        rng = np.random.default_rng(seed)
        labels = np.arange(n_documents, dtype=np.int32) % n_classes
        odds = 1 / np.arange(1, n_terms + 1)
        filler = rng.choice(n_terms, (n_documents, 8), p=odds / odds.sum())
        stray = rng.random((n_documents, 4)) < 0.2
        owners = np.where(stray, rng.integers(n_classes, size=stray.shape), labels[:, None])
        cues = 20 + 10 * owners + rng.integers(10, size=stray.shape)
        tokens = np.hstack([filler, cues]).astype(np.int32)
        terms = [f"w{i}" for i in range(n_terms + 1)]  # the last is in no document
        offsets = np.arange(n_documents + 1) * tokens.shape[1]
        classes = list("abcdef"[:n_classes])
        return Corpus(terms, tokens.ravel(), offsets, classes, labels, np.zeros(n_documents, bool))

    return make
